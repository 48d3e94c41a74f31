package handlers

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/changes"
	"spotwatch/internal/i18n"
	"spotwatch/ratelimit"
)

const (
	// heartbeat stops proxies from closing a quiet stream, and finds clients that have gone.
	heartbeat = 25 * time.Second
	// eventGap gathers a busy map's changes into a few events a second.
	eventGap = 250 * time.Millisecond
)

// events streams the change log. Each stream reads the log at its own pace, so a slow one holds up nobody.
func (s *Server) events(c echo.Context) error {
	cursor, err := s.startingCursor(c)
	if err != nil {
		return err
	}
	if _, err := s.Changes.After(c.Request().Context(), cursor); err != nil {
		return err
	}
	leave, err := s.startDownload(c, &s.gates.streams, ratelimit.Download, s.Changes.Behind(cursor))
	if err != nil {
		return err
	}
	conn, err := hijack(c)
	if err != nil {
		leave()
		return err
	}

	ctx, hungUp := context.WithCancel(context.Background())
	go func() {
		defer hungUp()
		_, _ = conn.Read(make([]byte, 1)) // a client has nothing more to say
	}()
	go func() {
		defer conn.Close()
		defer leave()
		// However the stream ends, the client reconnects with its last id, and a status then tells it what is wrong.
		_ = s.stream(ctx, conn, cursor)
	}()
	return nil
}

// hijack sends the headers and takes the connection from net/http, whose buffers and deep stack would cost an idle
// stream three times what it needs.
func hijack(c echo.Context) (net.Conn, error) {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "text/event-stream")
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Set("X-Accel-Buffering", "no")
	header.Set("Transfer-Encoding", "identity") // the body runs until the connection closes
	c.Response().WriteHeader(http.StatusOK)
	c.Response().Flush()
	conn, _, err := c.Response().Hijack()
	return conn, err
}

func (s *Server) startingCursor(c echo.Context) (changes.Cursor, error) {
	if last := c.Request().Header.Get("Last-Event-ID"); last != "" {
		cursor, err := changes.ParseCursor(last)
		if err != nil {
			return cursor, rest.Invalid("Last-Event-ID", i18n.MessageOf(err))
		}
		return cursor, nil
	}
	query := rest.NewQuery(c)
	cursor, given := rest.Param(query, "cursor", changes.ParseCursor)
	if !given {
		cursor = s.Changes.Head()
	}
	return cursor, query.Err()
}

func (s *Server) stream(ctx context.Context, conn net.Conn, cursor changes.Cursor) error {
	// An id with no data fires no event, but lets a client that drops before the first change resume from here.
	idle := "retry: 3000\nid: " + cursor.String() + "\n\n"
	pause := time.NewTimer(heartbeat)
	defer pause.Stop()
	for {
		changed := s.Changes.Changed()
		page, err := s.Changes.After(ctx, cursor)
		if err != nil {
			return err
		}
		out, wait := newDeadlineWriter(conn, conn.SetWriteDeadline), heartbeat
		if len(page.Spots)+len(page.Removed) == 0 {
			_, err = io.WriteString(out, idle)
		} else {
			err = writeChanges(out, "event: changes\nid: "+page.Cursor.String()+"\ndata: ", page, "\n\n")
			changed, wait = nil, eventGap
		}
		if err != nil {
			return err
		}
		if cursor, idle = page.Cursor, ":\n\n"; page.More {
			wait = 0
		}

		pause.Reset(wait)
		select {
		case <-changed:
		case <-pause.C:
		case <-ctx.Done():
			return nil
		case <-s.Stopping:
			return nil
		}
	}
}
