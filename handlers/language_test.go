package handlers_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

func TestMessagesFollowAcceptLanguageAndCodesDoNot(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=vote=1/hour")
	for language, want := range map[string][3]string{
		"de":                     {"title must have at least 3 characters", "That spot is not on the map.", "You have voted a lot"},
		"sw-TZ":                  {"title lazima iwe na angalau herufi 3", "Eneo hilo halipo kwenye ramani.", "Umepiga kura nyingi"},
		"lg, fr;q=0.9, en;q=0.8": {"title doit contenir au moins 3 caractères", "Ce lieu n’est pas sur la carte.", "Vous avez beaucoup voté"},
	} {
		phone := s.Visitor().With("Accept-Language", language)
		invalid := phone.Post("/api/spots", apitest.NewReport(apitest.JSON{"title": "a"})).Expect(http.StatusBadRequest)
		assert.Equal(t, want[0], invalid.Text("error"))
		assert.Equal(t, []any{apitest.JSON{"code": "too_small", "path": []any{"title"}, "message": want[0]}}, invalid.List("issues"))
		assert.Contains(t, invalid.Header.Get("Vary"), "Accept-Language")

		vote := apitest.JSON{"value": 1}
		assert.Equal(t, want[1], phone.Post("/api/spots/9/vote", vote).Expect(http.StatusNotFound).Text("error"))
		refused := phone.With("Accept", "application/problem+json").Post("/api/spots/9/vote", vote).Expect(http.StatusTooManyRequests)
		assert.Contains(t, refused.Text("detail"), want[2])

		assert.NotContains(t, phone.Get("/api/spots").Header.Get("Vary"), "Accept-Language", "caches keep one copy of the map")
	}
}

func TestAnAddedLanguageFallsBackOnEnglishMessageByMessage(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "lg"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lg", "api.json"), []byte(`{"issue": {"switch": "{{.field}}: 0 oba 1"}}`), 0o600))
	phone := apitest.Start(t, "LOCALES_DIR="+dir).Visitor().With("Accept-Language", "lg-UG")

	reply := phone.OffSpec().Get("/api/spots?active=2&near=here").Expect(http.StatusBadRequest)
	assert.Equal(t, "active: 0 oba 1; near must be lat,lng, as in 0.3476,32.5825", reply.Text("error"))
	assert.Equal(t, "lg", reply.Header.Get("Content-Language"))
}
