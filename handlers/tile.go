package handlers

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

const (
	mimeGeoJSON    = "application/geo+json"
	mimeVectorTile = "application/vnd.mapbox-vector-tile"

	// spotsPerTileHit is how many spots a filter may test for the price of one more tile: about half a millisecond's work.
	spotsPerTileHit = 30_000
)

func (s *Server) tile(c echo.Context) error {
	y, format, _ := strings.Cut(c.Param("y"), ".")
	if format != "mvt" && format != "geojson" {
		return rest.Invalid("y", i18n.M("api.issue.tileFormat"))
	}
	id, err := parseTileID(c.Param("z"), c.Param("x"), y)
	if err != nil {
		return err
	}
	query := rest.NewQuery(c)
	filter := s.readFilter(query, false)
	if err := query.Err(); err != nil {
		return err
	}

	marks, tested := s.Spots.Tile(id, filter)
	if extra := tested / spotsPerTileHit; extra > 0 {
		if err := s.Throttle.ChargeN(c, ratelimit.Tiles, extra); err != nil {
			return err
		}
	}
	var body []byte
	contentType := mimeVectorTile
	if format == "mvt" {
		body, err = marks.MVT()
	} else {
		contentType = mimeGeoJSON
		body, err = marks.GeoJSON(s.Config.DataLicense)
	}
	if err != nil {
		return err
	}
	return sendTagged(c, contentType, body)
}

func parseTileID(z, x, y string) (id tile.ID, err error) {
	read := func(name, text string, limit uint32) uint32 {
		n, fault := strconv.ParseUint(text, 10, 32)
		if err == nil && (fault != nil || n > uint64(limit)) {
			err = rest.Invalid(name, spot.WholeNumber(0, int(limit)))
		}
		return uint32(n)
	}
	id.Z = read("z", z, tile.MaxZoom)
	id.X, id.Y = read("x", x, 1<<id.Z-1), read("y", y, 1<<id.Z-1)
	return id, err
}

func (s *Server) tileJSON(c echo.Context) error {
	return c.JSON(http.StatusOK, echo.Map{
		"tilejson":      "3.0.0",
		"name":          "Spotwatch: " + s.Config.Region.Name,
		"tiles":         []string{s.Config.PublicURL + "/api/tiles/{z}/{x}/{y}.mvt"},
		"minzoom":       0,
		"maxzoom":       tile.MaxZoom,
		"bounds":        s.Config.Region.Bounds.Array(),
		"vector_layers": []echo.Map{{"id": tile.Layer, "fields": tile.Fields}},
	})
}
