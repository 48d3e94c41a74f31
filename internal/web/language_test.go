package web

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPagesFollowTheAddressThenTheCookieThenTheHeader(t *testing.T) {
	for _, test := range []struct{ path, cookie, header, want string }{
		{"/", "", "", "en"},
		{"/", "", "lg, sw-KE;q=0.8, en;q=0.5", "sw"},
		{"/admin", "language=fr", "sw", "fr"},
		{"/embed?lang=sw", "language=fr", "en", "sw"},
		{"/?lang=xx", "language=yy", "fr-CD", "fr"},
		{"/docs", "language=fr", "sw", "en"},
	} {
		page := get(test.path, "Cookie", test.cookie, "Accept-Language", test.header)
		assert.Contains(t, page.Body.String(), `<html lang="`+test.want+`"`, test)
		assert.Contains(t, page.Header().Values("Vary"), "Accept-Language, Cookie")
	}
}

func TestAModuleHoldsOneLanguageWhoeverAsks(t *testing.T) {
	folder := regexp.MustCompile(`/static/[^/]+/`).FindString(get("/?lang=sw").Body.String())
	module := get(folder+"shared/text.js", "Accept-Language", "fr")
	require.Equal(t, http.StatusOK, module.Code)
	assert.Contains(t, module.Header().Get("Cache-Control"), "immutable")
	assert.Contains(t, module.Body.String(), "Lugha")
	assert.NotContains(t, module.Body.String(), "Langue")
}
