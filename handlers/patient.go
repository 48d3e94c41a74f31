package handlers

import (
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// A client may take stallTimeout to accept each write, and longestDownload in all.
const (
	stallTimeout    = 20 * time.Second
	longestDownload = 30 * time.Minute
)

// patientWriter writes a long reply. It puts the write deadline off for as long as the client keeps reading.
type patientWriter struct {
	out         io.Writer
	setDeadline func(time.Time) error
	until       time.Time
}

func newPatientWriter(c echo.Context) patientWriter {
	return patiently(c.Response(), http.NewResponseController(c.Response()).SetWriteDeadline)
}

func patiently(out io.Writer, setDeadline func(time.Time) error) patientWriter {
	return patientWriter{out: out, setDeadline: setDeadline, until: time.Now().Add(longestDownload)}
}

func (w patientWriter) Write(p []byte) (int, error) {
	if err := w.setDeadline(time.Now().Add(min(stallTimeout, time.Until(w.until)))); err != nil {
		return 0, err
	}
	return w.out.Write(p)
}
