package handlers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/route"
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
func (s *Server) sendRouteReply(c echo.Context, contentType string, dangers int, write func(*bufio.Writer) error) error {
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

// scoreJSON is a line's score. It lists either its hotspots or its dangers, which [scoreJSON.writeIn] adds.
type scoreJSON struct {
	Risk     int             `json:"risk"`
	Exposure float64         `json:"exposure"`
	Hotspots []route.Hotspot `json:"hotspots,omitzero"`
	dangers  []route.Danger
}

func (s *Server) newScoreJSON(c echo.Context, score route.Score, group bool) (scoreJSON, error) {
	if !group {
		return scoreJSON{Risk: score.Risk, Exposure: score.Exposure, dangers: score.Dangers}, nil
	}
	leave, err := s.enter(c, &s.gates.routeChecks)
	if err != nil {
		return scoreJSON{}, err
	}
	defer leave()
	return scoreJSON{Risk: score.Risk, Exposure: score.Exposure, Hotspots: score.Hotspots(s.Roads.Current().At)}, nil
}

func (s scoreJSON) length() int { return len(s.dangers) + len(s.Hotspots) }

// writeIn writes object, which embeds s. It copies the JSON that each danger's spot already has.
func (s scoreJSON) writeIn(w *bufio.Writer, object any) error {
	if s.Hotspots != nil {
		return json.NewEncoder(w).Encode(object)
	}
	return writeWithList(w, object, "dangers", s.dangers, func(d route.Danger) error {
		item := d.AppendJSON(append(w.AvailableBuffer(), `{"spot":`...))
		item = strconv.AppendInt(append(item, `,"distance":`...), int64(math.Round(d.Meters)), 10)
		item = strconv.AppendInt(append(item, `,"along":`...), int64(math.Round(d.AlongMeters)), 10)
		item = strconv.AppendFloat(append(item, `,"weight":`...), d.Weight, 'f', -1, 64)
		_, err := w.Write(append(item, '}'))
		return err
	})
}

// writeWithList writes a struct as JSON with one more member, a list that is never in memory whole.
func writeWithList[T any](w *bufio.Writer, object any, name string, items []T, writeItem func(T) error) error {
	encoded, err := json.Marshal(object)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, `%s,%q:[`, encoded[:len(encoded)-1], name)
	for i, item := range items {
		if i > 0 {
			fmt.Fprint(w, ",")
		}
		if err := writeItem(item); err != nil {
			return err
		}
	}
	_, err = w.WriteString("]}")
	return err
}
