package osm

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

const (
	// A public host's block lasts hours, and more calls prolong it. A fault tends to pass quickly.
	firstBlockPause, longestBlockPause = 30 * time.Second, time.Hour
	firstFaultPause, longestFaultPause = 2 * time.Second, 2 * time.Minute
)

// pausedError is ErrBusy or ErrFailed, with the time until the service may be called again.
type pausedError struct {
	error
	wait time.Duration
}

func (e pausedError) Unwrap() error { return e.error }

// RetryAfter is how long the service that caused err is paused for. It is 0 if there is no pause.
func RetryAfter(err error) time.Duration {
	paused, _ := errors.AsType[pausedError](err)
	return paused.wait
}

// backoff is exponential back-off from a server that refuses us or is failing.
type backoff struct {
	now   func() time.Time
	on5xx bool

	mu    sync.Mutex
	last  time.Duration // 0 once the server has answered well
	until time.Time
}

// remaining is what is left of the current pause.
func (b *backoff) remaining() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(0, b.until.Sub(b.now()))
}

// record notes a reply and returns how long to make no calls.
func (b *backoff) record(answer reply) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.now()
	inPause := now.Before(b.until) // then this call was sent before the pause began, and must not double it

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
