package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/i18n"
)

var handler = sync.OnceValue(func() http.Handler { return Handler(Options{Languages: i18n.Builtin()}) })

func get(path string, header ...string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	handler().ServeHTTP(reply, request)
	return reply
}

func TestPagesLinkOnlyToFilesThatAreServedAndKept(t *testing.T) {
	link := regexp.MustCompile(`<(?:link|script)[^>]* (?:href|src)="([^"]+)"`)
	for _, path := range []string{"/", "/embed", "/admin", "/docs"} {
		page := get(path)
		require.Equal(t, http.StatusOK, page.Code, path)
		assert.Contains(t, page.Header().Get("Content-Security-Policy"), "script-src 'self';")
		assert.Equal(t, path != "/embed", strings.HasSuffix(page.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'"), path)
		assert.Equal(t, http.StatusNotModified, get(path, "If-None-Match", page.Header().Get("ETag")).Code)
		assert.Contains(t, page.Body.String(), "/shared/dom.js", "imports are preloaded")

		for _, match := range link.FindAllStringSubmatch(page.Body.String(), -1) {
			file := get(match[1])
			assert.Equal(t, http.StatusOK, file.Code, match[1])
			assert.NotEmpty(t, file.Header().Get("Content-Type"), match[1])
			assert.Contains(t, file.Header().Get("Cache-Control"), "immutable", match[1])
		}
	}
}

func TestEveryFileCanBeMinified(t *testing.T) {
	for name, file := range static().assets {
		assert.NotEmpty(t, file.plain(), name)
	}
	assert.NotContains(t, get("/static/v/map/main.js").Body.String(), "// ")
}

func TestAnotherVersionsFileIsServedButNotKept(t *testing.T) {
	file := get("/static/older/map/main.js")
	assert.Equal(t, http.StatusOK, file.Code)
	assert.Equal(t, "no-cache", file.Header().Get("Cache-Control"))
}

func TestTemplatesAndFoldersAreNotServed(t *testing.T) {
	for _, path := range []string{"/static/v/map/index.html", "/static/v/map/", "/static/v/nothing.js"} {
		assert.Equal(t, http.StatusNotFound, get(path).Code, path)
	}
}

func TestFilesAreCompressedOnlyForThoseWhoAsk(t *testing.T) {
	plain := get("/").Body.String()
	assert.Equal(t, plain, get("/", "Accept-Encoding", "gzip;q=0, br").Body.String())

	packed, err := gzip.NewReader(get("/", "Accept-Encoding", "br, gzip;q=0.5").Body)
	require.NoError(t, err)
	unpacked, err := io.ReadAll(packed)
	require.NoError(t, err)
	assert.Equal(t, plain, string(unpacked))
}

func TestImagesMayComeFromTheBaseMapAlone(t *testing.T) {
	for template, want := range map[string]string{
		"https://tile.example.org/{z}/{x}/{y}.png":          " https://tile.example.org",
		"https://{s}.tile.example.org/{z}/{x}/{y}.png?k=v":  " https://*.tile.example.org",
		"http://127.0.0.1:8080/{z}/{x}/{y}.png":             " http://127.0.0.1:8080",
		"/tiles/{z}/{x}/{y}.png":                            "",
		"https://example.org; script-src */{z}/{x}/{y}.png": "",
	} {
		assert.Contains(t, contentSecurityPolicy(template, false), "; img-src 'self' data:"+want+"; ", template)
	}
}
