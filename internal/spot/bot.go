package spot

import "time"

// A person takes between these two times to fill in the form.
const (
	quickestForm = time.Second
	stalestForm  = 24 * time.Hour
)

// Traps are the fields of the report form that catch bots.
type Traps struct {
	Website    string   `json:"website"`     // hidden from people
	RenderedAt *float64 `json:"rendered_at"` // Unix milliseconds, on the server's clock
}

// Sprung reports whether the form was probably sent by a bot.
func (t Traps) Sprung(now time.Time) bool { return t.Website != "" || t.Mistimed(now) }

// Mistimed reports whether the form was sent too soon or too late for a person to have filled it in.
func (t Traps) Mistimed(now time.Time) bool {
	if t.RenderedAt == nil {
		return false
	}
	ageMillis := float64(now.UnixMilli()) - *t.RenderedAt
	return ageMillis < float64(quickestForm.Milliseconds()) || ageMillis > float64(stalestForm.Milliseconds())
}

// HoldFor says why a new report must wait for a moderator, if it must.
func HoldFor(traps Traps, sourceHeld bool, policy Policy, now time.Time) Hold {
	switch {
	case traps.Sprung(now):
		return HoldBot
	case sourceHeld:
		return HoldSource
	case policy.RequireApproval:
		return HoldApproval
	default:
		return ""
	}
}
