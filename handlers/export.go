package handlers

import (
	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/dataset"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func (s *Server) exportCSV(c echo.Context) error {
	return s.export(c, dataset.CSV, "text/csv; charset=utf-8")
}

func (s *Server) exportGeoJSON(c echo.Context) error {
	return s.export(c, dataset.GeoJSON, mimeGeoJSON)
}

func (s *Server) export(c echo.Context, format dataset.Format, contentType string) error {
	page, err := s.selected(c)
	if err != nil {
		return err
	}
	if err := s.downloads.enter(); err != nil {
		return err
	}
	defer s.downloads.leave()

	header := c.Response().Header()
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentDisposition, `attachment; filename="spots.`+string(format)+`"`)
	header[echo.HeaderCacheControl] = noCache
	out := dataset.NewExporter(newPatientWriter(c), format, s.Config.DataLicense)
	for entry := range page.All() {
		if err := out.WriteEncoded(&entry.Spot, entry.AppendJSON); err != nil {
			return err
		}
	}
	return out.Close()
}

func (s *Server) feed(c echo.Context) error {
	page, err := s.selected(c)
	if err != nil {
		return err
	}
	feed := dataset.Feed{Region: s.Config.Region.Name, PublicURL: s.Config.PublicURL, Self: c.Request().URL.RequestURI(), License: s.Config.DataLicense}
	body, err := feed.Atom(func(yield func(*spot.Spot) bool) {
		for entry := range page.All() {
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

// selected is every spot that the list's filters, read strictly, let through.
func (s *Server) selected(c echo.Context) (live.Page, error) {
	query := rest.NewQuery(c)
	selection := s.readSelection(query, false)
	if err := query.Err(); err != nil {
		return live.Page{}, err
	}
	return s.Spots.List(selection), nil
}
