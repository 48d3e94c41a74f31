package place

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"spotwatch/internal/wait"
)

const (
	// quietPeriod is how long a visitor must send nothing new before their text counts as finished.
	quietPeriod = time.Second
	// typingGap is the longest pause between two keystrokes of one name.
	typingGap = 10 * time.Second
)

// ErrTyping means that the text looks unfinished, and the geocoder bans searching as the user types.
var ErrTyping = errors.New("the visitor is still typing")

// debouncer keeps keystrokes from a geocoder that bans them, whatever the client does. A text goes out only after a
// quiet period. If the visitor then types on, nothing more goes out until they send the same text twice, or another name.
type debouncer struct {
	mu     sync.Mutex
	latest map[string]*keystroke // by visitor, for typingGap
}

type keystroke struct {
	text string
	sent bool // this text went to the geocoder, or an earlier state of it did
}

// record notes the visitor's latest text. The function that it returns waits until the text may go out, or returns ErrTyping.
func (d *debouncer) record(visitor, text string) (await func(context.Context) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	current := &keystroke{text: text}
	if last := d.latest[visitor]; last != nil && last.text != text {
		current.sent = last.sent && (strings.HasPrefix(text, last.text) || strings.HasPrefix(last.text, text))
	}
	d.latest[visitor] = current
	time.AfterFunc(typingGap, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.latest[visitor] == current {
			delete(d.latest, visitor)
		}
	})
	if current.sent {
		return func(context.Context) error { return ErrTyping }
	}
	return func(ctx context.Context) error {
		if err := wait.For(ctx, quietPeriod); err != nil {
			return err
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.latest[visitor] != current {
			return ErrTyping
		}
		current.sent = true
		return nil
	}
}
