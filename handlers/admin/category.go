package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/internal/spot"
)

// maxCategoryBytes allows for 100 categories in several languages.
const maxCategoryBytes = 512 << 10

func (s *server) categories(c echo.Context) error {
	categories, err := s.Store.Categories(c.Request().Context())
	if err != nil {
		return err
	}
	return sendCategories(c, categories)
}

func (s *server) replaceCategories(c echo.Context) error {
	var (
		body struct {
			spot.CategoryFile
			Version string `json:"version"`
		}
		list *spot.CategoryList
	)
	err := s.Spec.BindUpTo(c, maxCategoryBytes, &body, func() (err error) {
		list, err = spot.NewCategoryList(body.Categories)
		return err
	})
	if err != nil {
		return err
	}
	categories, err := s.Store.ReplaceCategories(c.Request().Context(), list, body.Version, s.audit(c))
	if err != nil {
		return err
	}
	s.Changes.Refresh(c.Request().Context())
	return sendCategories(c, categories)
}

func sendCategories(c echo.Context, categories db.Categories) error {
	return c.JSON(http.StatusOK, echo.Map{"categories": categories.All(), "version": categories.Version, "presets": spot.Presets(), "icons": spot.Icons})
}
