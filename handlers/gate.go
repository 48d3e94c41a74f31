package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
)

const (
	mostDownloads = 32
	// gatePatience rides out a burst without letting a queue build up.
	gatePatience = 500 * time.Millisecond
	// A client may take stallTimeout to accept each write, and longestDownload in all.
	stallTimeout    = 20 * time.Second
	longestDownload = 30 * time.Minute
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

// patientWriter writes a long reply. It lifts the server's write timeout for as long as the client keeps reading.
type patientWriter struct {
	response *echo.Response
	until    time.Time
}

func newPatientWriter(c echo.Context) patientWriter {
	return patientWriter{response: c.Response(), until: time.Now().Add(longestDownload)}
}

func (w patientWriter) Write(p []byte) (int, error) {
	deadline := time.Now().Add(min(stallTimeout, time.Until(w.until)))
	if err := http.NewResponseController(w.response).SetWriteDeadline(deadline); err != nil {
		return 0, err
	}
	return w.response.Write(p)
}
