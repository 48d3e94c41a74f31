package handlers

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
)

const (
	staleAfter = time.Minute
	// manyDangers is where a reply, at about half a megabyte, starts to count as a download.
	manyDangers = 1000
)

// scoreContext says how a score was worked out, and how fresh the map was.
type scoreContext struct {
	BufferMeters float64   `json:"bufferMeters"`
	AsOf         time.Time `json:"as_of"`
	Stale        bool      `json:"stale"`
}

// scoreContext must be taken before the scoring, so that as_of is never later than the map that was scored.
func (s *Server) scoreContext() scoreContext {
	asOf := s.Changes.AsOf()
	return scoreContext{BufferMeters: s.Spots.Categories().MaxRadiusMeters(), AsOf: asOf, Stale: s.Now().Sub(asOf) > staleAfter}
}

// sendRouteReply streams a reply that holds that many dangers, so that a slow reader never holds it all in memory.
func (s *Server) sendRouteReply(c echo.Context, contentType string, dangers int, write func(io.Writer) error) error {
	if dangers > manyDangers {
		leave, err := s.enter(c, &s.gates.routeReplies)
		if err != nil {
			return err
		}
		defer leave()
	}
	rest.KeepPrivate(c)
	c.Response().Header().Set(echo.HeaderContentType, contentType)
	out := bufio.NewWriterSize(longReply(c), 32<<10)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// dangerList is what a reply lists of one line: its dangers, or with group=1 its hotspots.
type dangerList struct {
	dangers  []route.Danger
	hotspots []routeHotspotJSON // nil unless they were asked for
}

type routeHotspotJSON struct {
	live.Hotspot
	Along float64      `json:"along"`
	Spot  spot.Summary `json:"spot"`
}

func (s *Server) listDangers(c echo.Context, group bool, scores ...route.Score) ([]dangerList, error) {
	if group {
		leave, err := s.enter(c, &s.gates.routeChecks)
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	lists := make([]dangerList, len(scores))
	for i, score := range scores {
		if !group {
			lists[i].dangers = score.Dangers
			continue
		}
		lists[i].hotspots = []routeHotspotJSON{}
		for _, h := range score.Hotspots(s.Roads.Current().At) {
			lists[i].hotspots = append(lists[i].hotspots, routeHotspotJSON{h.Hotspot, math.Round(h.Gravest.AlongMeters), h.Gravest.Summary()})
		}
	}
	return lists, nil
}

func (s *Server) sendScores(c echo.Context, lists []dangerList, write func(*scoreWriter)) error {
	dangers := 0
	for _, list := range lists {
		dangers += len(list.dangers) + len(list.hotspots)
	}
	return s.sendRouteReply(c, echo.MIMEApplicationJSON, dangers, func(out io.Writer) error {
		w := &scoreWriter{out: out}
		write(w)
		return w.err
	})
}

// scoreWriter writes objects whose last member is a long list. It copies the JSON that each spot already has.
type scoreWriter struct {
	out io.Writer // a bufio.Writer, which keeps its first error for Flush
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

// end ends the open object with its dangers or its hotspots.
func (w *scoreWriter) end(l dangerList) {
	if l.hotspots != nil {
		w.list("hotspots", len(l.hotspots), func(i int) {
			w.begin(l.hotspots[i])
			w.write([]byte{'}'})
		})
		return
	}
	var item []byte
	w.list("dangers", len(l.dangers), func(i int) {
		d := l.dangers[i]
		item = d.AppendJSON(append(item[:0], `{"spot":`...))
		item = strconv.AppendInt(append(item, `,"distance":`...), int64(math.Round(d.Meters)), 10)
		item = strconv.AppendInt(append(item, `,"along":`...), int64(math.Round(d.AlongMeters)), 10)
		item = strconv.AppendFloat(append(item, `,"weight":`...), d.Weight, 'f', -1, 64)
		item = append(item, '}')
		w.write(item)
	})
}

func (w *scoreWriter) write(p []byte) { _, _ = w.out.Write(p) }
