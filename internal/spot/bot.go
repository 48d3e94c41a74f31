package spot

import "time"

// A person takes between these two times to fill in the form.
const (
	quickestForm = time.Second
	stalestForm  = 24 * time.Hour
)

// BotSignals are the fields of the report form that catch bots.
type BotSignals struct {
	Website    string   `json:"website"`     // hidden from people
	RenderedAt *float64 `json:"rendered_at"` // Unix milliseconds, on the server's clock
}

// Triggered reports whether the form was probably sent by a bot.
func (b BotSignals) Triggered(now time.Time) bool { return b.Website != "" || b.Mistimed(now) }

// Mistimed reports whether the form was sent too soon or too late for a person to have filled it in.
func (b BotSignals) Mistimed(now time.Time) bool {
	if b.RenderedAt == nil {
		return false
	}
	ageMillis := float64(now.UnixMilli()) - *b.RenderedAt
	return ageMillis < float64(quickestForm.Milliseconds()) || ageMillis > float64(stalestForm.Milliseconds())
}
