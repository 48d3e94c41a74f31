package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/js"
)

//go:embed static
var embedded embed.FS

// contentTypes is our own, because the system's table differs between machines.
var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".png":         "image/png",
	".webmanifest": "application/manifest+json",
	".svg":         "image/svg+xml",
	"":             "text/plain; charset=utf-8", // licences
}

// asset is one file. It is minified and compressed once, when it is first asked for.
type asset struct {
	name    string
	source  []byte
	digest  string
	plain   func() []byte
	gzipped func() []byte
}

func newAsset(name string, source []byte) *asset {
	a := &asset{name: name, source: source, digest: digest(source)}
	a.plain = sync.OnceValue(a.minify)
	a.gzipped = sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		w := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
		must(w.Write(a.plain()))
		_ = w.Close() // a buffer takes every write
		return packed.Bytes()
	})
	return a
}

// minifiers shorten only local names, so a browser's stack trace can still be read. They write no syntax newer than
// ES2020, which the oldest supported phones can parse.
var minifiers = map[string]minify.Minifier{".css": &css.Minifier{}, ".js": &js.Minifier{Version: 2020}}

// minify drops comments and spaces, which are a quarter of the pages' own files even when compressed. Leaflet is
// served as it was released.
func (a *asset) minify() []byte {
	minifier := minifiers[path.Ext(a.name)]
	if minifier == nil || strings.HasPrefix(a.name, "leaflet") {
		return a.source
	}
	var small bytes.Buffer
	// A minifier may write to its input.
	return must(&small, minifier.Minify(minify.New(), &small, bytes.NewReader(bytes.Clone(a.source)), nil)).Bytes()
}

var acceptsGzip = regexp.MustCompile(`\bgzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))`)

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), a.plain()
	header.Set("Content-Type", contentTypes[path.Ext(a.name)])
	header.Set("X-Content-Type-Options", "nosniff")
	header.Add("Vary", "Accept-Encoding")
	if acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		body = a.gzipped()
	}
	// A first visit fetches about forty files, so an immutable one goes without the headers for revalidation and ranges.
	if strings.Contains(header.Get("Cache-Control"), "immutable") {
		header.Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // It fails only if the visitor has left.
		return
	}
	header.Set("ETag", `W/"`+a.digest+`"`)
	http.ServeContent(w, r, a.name, time.Time{}, bytes.NewReader(body))
}

// site is every static file. Its version changes with any of them and is part of their URLs, so a returning visitor
// asks for the page alone.
type site struct {
	version string
	assets  map[string]*asset // by path below static/
}

var static = sync.OnceValue(func() site {
	assets := make(map[string]*asset)
	for _, file := range must(fs.Glob(embedded, "static/*/*")) {
		if path.Ext(file) == ".html" {
			continue // a template, which only its page's address serves
		}
		a := newAsset(strings.TrimPrefix(file, "static/"), must(embedded.ReadFile(file)))
		assets[a.name] = a
	}
	return site{version: versionOf(assets), assets: assets}
})

func versionOf(assets map[string]*asset) string {
	var contents []byte
	for _, name := range slices.Sorted(maps.Keys(assets)) {
		contents = append(contents, name+assets[name].digest...)
	}
	return digest(contents)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

// must is for work on embedded files, which can fail only in a broken build.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
