package handlers

import (
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/ratelimit"
)

const (
	// maxPage is the most spots in a page. A reply that holds more is a download.
	maxPage = 1000
	// A client may take stallTimeout to accept each write, and downloadTimeout in all.
	stallTimeout    = 20 * time.Second
	downloadTimeout = 30 * time.Minute
)

// startDownload takes a place in g, and charges rule for a reply of that many spots.
func (s *Server) startDownload(c echo.Context, g *gate, rule ratelimit.Rule, spots int) (finish func(), err error) {
	if finish, err = s.enter(c, g); err != nil {
		return nil, err
	}
	if err := s.chargeBySize(c, rule, spots); err != nil {
		finish()
		return nil, err
	}
	return finish, nil
}

// chargeBySize spends one unit of rule for each page of spots after the first, which the request's own limit covers.
func (s *Server) chargeBySize(c echo.Context, rule ratelimit.Rule, spots int) error {
	if spots <= maxPage {
		return nil
	}
	return s.Throttle.ChargeN(c, rule, (spots-1)/maxPage)
}

// deadlineWriter writes a long reply. It puts the write deadline off for as long as the client keeps reading.
type deadlineWriter struct {
	out         io.Writer
	setDeadline func(time.Time) error
	until       time.Time
}

func newDeadlineWriter(out io.Writer, setDeadline func(time.Time) error) deadlineWriter {
	return deadlineWriter{out: out, setDeadline: setDeadline, until: time.Now().Add(downloadTimeout)}
}

func longReply(c echo.Context) io.Writer {
	return newDeadlineWriter(c.Response(), http.NewResponseController(c.Response()).SetWriteDeadline)
}

func (w deadlineWriter) Write(p []byte) (int, error) {
	if err := w.setDeadline(time.Now().Add(min(stallTimeout, time.Until(w.until)))); err != nil {
		return 0, err
	}
	return w.out.Write(p)
}
