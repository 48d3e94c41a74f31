package handlers

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/changes"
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
	leave, err := s.streams.join(s.Throttle.Caller(c))
	if err != nil {
		return err
	}
	defer leave()
	ctx := c.Request().Context()
	if _, err := s.Changes.After(ctx, cursor); err != nil {
		return err
	}

	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "text/event-stream")
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Set("X-Accel-Buffering", "no")
	c.Response().WriteHeader(http.StatusOK)
	// However the stream ends, the client reconnects with its last id, and a status then tells it what is wrong.
	_ = s.stream(ctx, c, cursor)
	return nil
}

func (s *Server) startingCursor(c echo.Context) (changes.Cursor, error) {
	if last := c.Request().Header.Get("Last-Event-ID"); last != "" {
		cursor, err := changes.ParseCursor(last)
		if err != nil {
			return cursor, rest.Invalid("Last-Event-ID", err.Error())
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

func (s *Server) stream(ctx context.Context, c echo.Context, cursor changes.Cursor) error {
	// An id with no data fires no event, but lets a client that drops before the first change resume from here.
	idle := "retry: 3000\nid: " + cursor.String() + "\n\n"
	pause := time.NewTimer(heartbeat)
	defer pause.Stop()
	for {
		moved := s.Changes.Moved()
		page, err := s.Changes.After(ctx, cursor)
		if err != nil {
			return err
		}
		out, wait := newPatientWriter(c), heartbeat
		if len(page.Spots)+len(page.Removed) == 0 {
			_, err = io.WriteString(out, idle)
		} else {
			err = writeChanges(out, "event: changes\nid: "+page.Cursor.String()+"\ndata: ", page, "\n\n")
			moved, wait = nil, eventGap
		}
		if err != nil {
			return err
		}
		if err := http.NewResponseController(c.Response().Writer).Flush(); err != nil {
			return err
		}
		if cursor, idle = page.Cursor, ":\n\n"; page.More {
			wait = 0
		}

		pause.Reset(wait)
		select {
		case <-moved:
		case <-pause.C:
		case <-ctx.Done():
			return nil
		case <-s.Stopping:
			_, err = io.WriteString(newPatientWriter(c), idle) // renews the deadline, so that the reply can end cleanly
			return err
		}
	}
}
