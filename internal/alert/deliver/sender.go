package deliver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"spotwatch/internal/alert"
	"spotwatch/internal/wait"
)

const (
	sendTimeout = 10 * time.Second
	// stalledAfter is how long a receiver may hold all its slots with no answer, before its other jobs stop waiting for one.
	stalledAfter = 500 * time.Millisecond
	longestPause = time.Hour
)

// pauseError puts a job off without counting an attempt.
type pauseError time.Duration

func (p pauseError) Error() string { return "paused for " + time.Duration(p).String() }

// sender makes the calls for one channel. Each receiver has a few slots, so a dead one cannot tie up the workers (a bulkhead).
type sender struct {
	client    *http.Client
	slots     int
	receivers sync.Map // of *receiver
}

type receiver struct {
	slots      chan struct{}
	lastActive atomic.Int64 // Unix nanoseconds at which it last answered, or was idle
}

func newSender(dialer *net.Dialer, slots int) *sender {
	return &sender{slots: slots, client: &http.Client{
		Timeout:       sendTimeout,
		Transport:     &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: slots, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// errUndelivered is a receiver's failure, and not ours.
var errUndelivered = errors.New("not delivered")

// result is how a call went. Its error never holds the URL, which is a secret, since River stores errors.
type result struct {
	outcome alert.Outcome
	status  int
	pause   time.Duration
}

func (r result) err() error {
	switch {
	case r.outcome == alert.Delivered || r.outcome == alert.Gone:
		return nil
	case r.pause > 0:
		return pauseError(r.pause)
	default:
		return fmt.Errorf("%w: %s", errUndelivered, r.outcome)
	}
}

// send runs call in one of a receiver's slots. Its error is a pauseError, and means that no call was made.
func (s *sender) send(ctx context.Context, name string, call func() (*http.Response, error)) (result, error) {
	known, _ := s.receivers.LoadOrStore(name, &receiver{slots: make(chan struct{}, s.slots)})
	to := known.(*receiver)
	if err := to.enter(ctx); err != nil {
		return result{}, err
	}
	defer func() { <-to.slots }()
	r := read(call())
	if r.status != 0 {
		to.lastActive.Store(time.Now().UnixNano())
	}
	return r, nil
}

func (r *receiver) enter(ctx context.Context) error {
	if len(r.slots) == 0 {
		r.lastActive.Store(time.Now().UnixNano())
	}
	for left := time.Millisecond; left > 0 && ctx.Err() == nil; left = time.Until(time.Unix(0, r.lastActive.Load()).Add(stalledAfter)) {
		select {
		case r.slots <- struct{}{}:
			return nil
		case <-time.After(left):
		}
	}
	return pauseError(time.Second + rand.N(sendTimeout))
}

func read(response *http.Response, err error) result {
	if errors.Is(err, alert.ErrBlocked) {
		return result{outcome: alert.Blocked}
	} else if err != nil {
		return result{outcome: alert.Unreachable}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // so that the connection can be used again

	r := result{outcome: alert.Rejected, status: response.StatusCode}
	switch {
	case r.status/100 == 2:
		r.outcome = alert.Delivered
	case r.status == http.StatusGone:
		r.outcome = alert.Gone
	case r.status == http.StatusTooManyRequests:
		r.outcome, r.pause = alert.Throttled, min(wait.RetryAfter(response), longestPause)
	}
	return r
}
