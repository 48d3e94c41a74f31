package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/dataset"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

func (s *Server) exportCSV(c echo.Context) error {
	return s.export(c, dataset.CSV, "text/csv; charset=utf-8")
}

func (s *Server) exportGeoJSON(c echo.Context) error {
	return s.export(c, dataset.GeoJSON, mimeGeoJSON)
}

func (s *Server) export(c echo.Context, format dataset.Format, contentType string) error {
	query := rest.NewQuery(c)
	selection, withBOM := s.readSelection(query, false), false
	if format == dataset.CSV {
		withBOM, _ = rest.Param(query, "bom", parseSwitch)
	}
	if err := query.Err(); err != nil {
		return err
	}
	page, headOnly := s.Spots.List(selection), c.Request().Method == http.MethodHead
	if !headOnly {
		finish, err := s.startDownload(c, &s.gates.downloads, ratelimit.Download, page.Len)
		if err != nil {
			return err
		}
		defer finish()
	}

	header := c.Response().Header()
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentDisposition, `attachment; filename="spots.`+string(format)+`"`)
	header.Set(echo.HeaderCacheControl, noCache)
	if headOnly {
		return c.NoContent(http.StatusOK)
	}
	out := dataset.NewExporter(longReply(c), format, s.Config.DataLicense, withBOM)
	for entry := range page.All() {
		if err := out.WriteEncoded(&entry.Spot, entry.AppendJSON); err != nil {
			return err
		}
	}
	return out.Close()
}

func (s *Server) feed(c echo.Context) error {
	selection, err := s.strictSelection(c)
	if err != nil {
		return err
	}
	feed := dataset.Feed{Region: s.Config.Region.Name, PublicURL: s.Config.PublicURL, Self: c.Request().URL.RequestURI(), License: s.Config.DataLicense}
	body, err := feed.Atom(func(yield func(*spot.Spot) bool) {
		for entry := range s.Spots.Select(selection) {
			if !yield(&entry.Spot) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return sendTagged(c, "application/atom+xml; charset=utf-8", body)
}
