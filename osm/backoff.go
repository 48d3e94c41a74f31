package osm

import (
	"net/http"
	"sync"
	"time"
)

const (
	// A public host's block lasts hours, and knocking prolongs it. A fault tends to pass quickly.
	firstBlockPause, longestBlockPause = 30 * time.Second, time.Hour
	firstFaultPause, longestFaultPause = 2 * time.Second, 2 * time.Minute
)

// backoff leaves alone a server that refuses us or is in trouble, for twice as long each time.
type backoff struct {
	now   func() time.Time
	on5xx bool

	mu    sync.Mutex
	last  time.Duration // 0 once the server has answered well
	until time.Time
}

func (b *backoff) paused() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.now().Before(b.until)
}

// hear takes note of a reply and returns how long to make no calls.
func (b *backoff) hear(answer reply) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.now()
	inPause := now.Before(b.until) // so this call was already on its way

	var first, longest time.Duration
	switch {
	case answer.status == http.StatusForbidden || answer.status == http.StatusTooManyRequests:
		first, longest = firstBlockPause, longestBlockPause
	case answer.status >= http.StatusInternalServerError && b.on5xx:
		first, longest = firstFaultPause, longestFaultPause
	default:
		if answer.status != 0 && !inPause {
			b.last = 0
		}
		return 0
	}
	if !inPause {
		b.last *= 2
	}
	b.last = min(max(b.last, first), longest)
	pause := b.last
	if answer.retryAfter > 0 {
		pause = min(answer.retryAfter, longestBlockPause)
	}
	if until := now.Add(pause); until.After(b.until) {
		b.until = until
	}
	return pause
}
