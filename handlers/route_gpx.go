package handlers

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/internal/i18n"
	"spotwatch/internal/route"
)

// gpxFile is GPX 1.1, whose schema fixes the order of these elements.
type gpxFile struct {
	XMLName     xml.Name      `xml:"http://www.topografix.com/GPX/1/1 gpx"`
	Version     string        `xml:"version,attr"`
	Creator     string        `xml:"creator,attr"`
	Description string        `xml:"metadata>desc"`
	Time        time.Time     `xml:"metadata>time"`
	Waypoints   []gpxWaypoint `xml:"wpt"`
	Tracks      []gpxTrack    `xml:"trk"`
}

// gpxPoint holds text, since GPX forbids the exponent that encoding/xml gives a latitude near the equator.
type gpxPoint struct {
	Lat string `xml:"lat,attr"`
	Lng string `xml:"lon,attr"`
}

type gpxWaypoint struct {
	gpxPoint
	Name        string `xml:"name"`
	Comment     string `xml:"cmt"`
	Description string `xml:"desc,omitempty"`
	Symbol      string `xml:"sym"`
	Type        string `xml:"type"`
}

type gpxTrack struct {
	Name        string     `xml:"name"`
	Description string     `xml:"desc"`
	Points      []gpxPoint `xml:"trkseg>trkpt"`
}

func newGPXPoint(p geo.Point) gpxPoint {
	return gpxPoint{Lat: geo.FormatDegrees(p.Lat), Lng: geo.FormatDegrees(p.Lng)}
}

// sendGPX answers with a track for each route, and one waypoint for each spot on any of them.
func (s *Server) sendGPX(c echo.Context, routes []route.Route, scored scoreContext) error {
	file := gpxFile{Version: "1.1", Creator: "Spotwatch", Description: s.Config.RoadsAttribution, Time: scored.AsOf}
	listed, language := map[int64]bool{}, s.language(c)
	for i, r := range routes {
		track := gpxTrack{
			Name: language.Text(i18n.M("api.gpx.route", "number", i+1)),
			Description: language.Text(i18n.M("api.gpx.summary",
				"km", fmt.Sprintf("%.1f", r.Meters/1000), "minutes", fmt.Sprintf("%.0f", r.Seconds/60), "exposure", fmt.Sprintf("%.1f", r.Exposure))),
		}
		for _, p := range r.Line {
			track.Points = append(track.Points, newGPXPoint(p))
		}
		file.Tracks = append(file.Tracks, track)
		for _, d := range r.Dangers {
			if !listed[d.ID] {
				listed[d.ID] = true
				file.Waypoints = append(file.Waypoints, gpxWaypoint{
					gpxPoint: newGPXPoint(d.Point()), Name: d.TitleIn(language), Comment: language.Text(i18n.M("api.gpx.severity", "severity", d.Severity)),
					Description: d.Description, Symbol: "Danger Area", Type: string(d.Category),
				})
			}
		}
	}
	return s.sendRouteReply(c, "application/gpx+xml", len(listed), func(w *bufio.Writer) error {
		c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="routes.gpx"`)
		fmt.Fprint(w, xml.Header)
		return xml.NewEncoder(w).Encode(file)
	})
}
