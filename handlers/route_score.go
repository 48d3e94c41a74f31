package handlers

import (
	"bufio"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
)

const (
	staleAfter = time.Minute
	// manyDangers is where a reply, at about half a megabyte, starts to count as a download.
	manyDangers = 1000
)

// scoringBasis tells a traveller what a score rests on.
type scoringBasis struct {
	BufferMeters int       `json:"bufferMeters"`
	AsOf         time.Time `json:"as_of"`
	Stale        bool      `json:"stale"`
}

// scoringBasis must be taken before the scoring, so that it never claims more than the score knew.
func (s *Server) scoringBasis() scoringBasis {
	asOf := s.Changes.AsOf()
	return scoringBasis{BufferMeters: route.BufferMeters, AsOf: asOf, Stale: s.Now().Sub(asOf) > staleAfter}
}

// sendScores streams a reply that holds that many dangers, so that a slow reader never holds it all in memory.
func (s *Server) sendScores(c echo.Context, dangers int, write func(*scoreWriter)) error {
	if dangers > manyDangers {
		leave, err := s.enter(c, &s.gates.routeReplies)
		if err != nil {
			return err
		}
		defer leave()
	}
	rest.KeepPrivate(c)
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	w := &scoreWriter{out: bufio.NewWriterSize(longReply(c), 32<<10)}
	write(w)
	if w.err != nil {
		return w.err
	}
	return w.out.Flush()
}

// scoreWriter writes objects whose last member is a long list. It copies the JSON that each spot already has.
type scoreWriter struct {
	out *bufio.Writer // keeps its first error for Flush
	err error
}

// begin writes the members of head, a struct, and leaves the object open for a list.
func (w *scoreWriter) begin(head any) {
	encoded, err := json.Marshal(head)
	if err != nil {
		w.err = err
		return
	}
	w.write(encoded[:len(encoded)-1])
}

// list ends the open object with an array, whose items writeItem writes.
func (w *scoreWriter) list(name string, length int, writeItem func(i int)) {
	w.write([]byte(`,"` + name + `":[`))
	for i := range length {
		if i > 0 {
			w.write([]byte{','})
		}
		writeItem(i)
	}
	w.write([]byte("]}"))
}

func (w *scoreWriter) dangers(dangers []live.Danger) {
	var item []byte
	w.list("dangers", len(dangers), func(i int) {
		d := dangers[i]
		item = d.AppendJSON(append(item[:0], `{"spot":`...))
		item = strconv.AppendInt(append(item, `,"distance":`...), int64(math.Round(d.Meters)), 10)
		item = strconv.AppendInt(append(item, `,"along":`...), int64(math.Round(d.AlongMeters)), 10)
		item = append(item, '}')
		w.write(item)
	})
}

func (w *scoreWriter) write(p []byte) { _, _ = w.out.Write(p) }
