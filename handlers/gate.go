package handlers

import (
	"net/http"
	"time"

	"spotwatch/handlers/rest"
)

const (
	mostDownloads = 32
	// gatePatience rides out a burst without letting a queue build up.
	gatePatience = 500 * time.Millisecond
)

var errBusy = &rest.Error{Status: http.StatusServiceUnavailable, Message: "The server is busy. Please try again shortly.", RetryAfter: 5 * time.Second}

// gate caps how many requests do one kind of heavy work at once.
type gate chan struct{}

func newGate(size int) gate { return make(gate, size) }

// enter returns errBusy, or takes a place that the caller must leave.
func (g gate) enter() error {
	select {
	case g <- struct{}{}:
		return nil
	case <-time.After(gatePatience):
		return errBusy
	}
}

func (g gate) leave() { <-g }
