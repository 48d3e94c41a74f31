// Package wait is about pausing before the next try.
package wait

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// For sleeps for d. If ctx ends first, it returns the reason.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// RetryAfter is the pause that a reply asks for, in seconds or as a date. It is 0 if there is none.
func RetryAfter(response *http.Response) time.Duration {
	header := response.Header.Get("Retry-After")
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // one that is too large gives the largest
	return time.Duration(seconds) * time.Second
}
