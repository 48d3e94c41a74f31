package rest

import (
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/i18n"
)

const acceptLanguage = "Accept-Language"

// Language chooses the language of a reply that holds messages, and says so in its headers. Other replies are the same
// for everyone, so they pay for no negotiation and caches keep one copy.
func Language(c echo.Context, languages *i18n.Catalog) *i18n.Language {
	language, header := languages.Match(c.Request().Header.Get(acceptLanguage)), c.Response().Header()
	header.Set("Content-Language", language.Code)
	if varies := header.Get(echo.HeaderVary); !strings.Contains(varies, acceptLanguage) {
		header.Set(echo.HeaderVary, strings.TrimPrefix(varies+", "+acceptLanguage, ", "))
	}
	return language
}
