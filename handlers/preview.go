package handlers

import (
	"slices"
	"strings"

	"spotwatch/internal/i18n"
	"spotwatch/internal/web"
)

// preview describes a spot for a link to it. It reads the live map, which holds no hidden spot and no withheld text.
func (s *Server) preview(language *i18n.Language, id int64) (web.Preview, bool) {
	entry := s.Spots.Get(id)
	if entry == nil {
		return web.Preview{}, false
	}
	label := s.Spots.Categories().Label(entry.Category, language.Code)
	parts := slices.DeleteFunc([]string{label, entry.Area, entry.Description}, func(part string) bool { return part == "" })
	return web.Preview{Title: entry.TitleIn(language), Description: strings.Join(parts, " · ")}, true
}
