// Package web serves the browser pages: the map, the moderators' panel and the API reference. They are plain clients
// of the API, embedded in the binary.
package web

import (
	"net/http"
	"regexp"
	"strings"
	"sync"

	"spotwatch/internal/i18n"
)

// Options are what the pages need from the rest of the server.
type Options struct {
	BasemapURL string // a tile URL template, as in https://tile.openstreetmap.org/{z}/{x}/{y}.png
	PublicURL  string
	Languages  *i18n.Catalog
	// Preview describes a spot, and reports whether it is public.
	Preview func(language *i18n.Language, spotID int64) (Preview, bool)
}

// Handler serves /, /embed, /admin, /docs and /static/.
func Handler(options Options) http.Handler {
	editions := newEditions(options.Languages)
	page := func(name string, data pageData, choose func(*http.Request) *edition) http.HandlerFunc {
		var rendered sync.Map // by edition
		policy := contentSecurityPolicy(options.BasemapURL, data.Embedded)
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			// Tile servers ask for a Referer. They get our origin, and never the spot that someone is reading.
			w.Header().Set("Referrer-Policy", "strict-origin-when-cross-origin")
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("Vary", "Accept-Language, Cookie")
			edition := choose(r)
			cached, found := rendered.Load(edition)
			if !found {
				cached, _ = rendered.LoadOrStore(edition, newAsset(name, edition.renderPage(name, data)))
			}
			file := cached.(*asset)
			if r.URL.Path == "/" {
				file = options.withPreview(file, edition, r)
			}
			file.ServeHTTP(w, r)
		}
	}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page("map/index.html", pageData{}, editions.forPage))
	mux.Handle("GET /embed", page("map/index.html", pageData{Embedded: true}, editions.forPage))
	mux.Handle("GET /admin", page("admin/index.html", pageData{}, editions.forPage))
	mux.Handle("GET /docs", page("docs/index.html", pageData{}, func(*http.Request) *edition { return editions.forCode("en") }))
	mux.HandleFunc("GET /static/{version}/{name...}", editions.serveStatic)
	return mux
}

// serveStatic answers for any version, so that a page from one replica still loads from another during an upgrade.
// Only the right version may be cached.
func (e editions) serveStatic(w http.ResponseWriter, r *http.Request) {
	_, code, _ := strings.Cut(r.PathValue("version"), ".")
	edition := e.forCode(code)
	file, found := edition.assets[r.PathValue("name")]
	if !found {
		http.NotFound(w, r)
		return
	}
	if r.PathValue("version") == edition.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		w.Header().Set("Cache-Control", "no-cache")
	}
	if file.name == "map/worker.js" {
		w.Header().Set("Service-Worker-Allowed", "/")
	}
	// This drops the API's "Vary: Origin". A browser asks for a module with an Origin and the service worker without,
	// so every file would be fetched twice.
	w.Header().Del("Vary")
	file.ServeHTTP(w, r)
}

// tileOrigin takes a tile URL template apart, which net/url cannot do when the host starts with {s}.
var tileOrigin = regexp.MustCompile(`(?i)^(https?://)([^/]*\{s\}[^./]*)?([a-z0-9.:-]+)(?:/|$)`)

func contentSecurityPolicy(basemapURL string, mayBeFramed bool) string {
	framers := "frame-ancestors 'none'"
	if mayBeFramed {
		framers = "frame-ancestors *"
	}
	images := "img-src 'self' data:" // Leaflet cancels a tile by pointing it at a data: image
	if origin := tileOrigin.FindStringSubmatch(basemapURL); origin != nil {
		scheme, subdomain, host := origin[1], origin[2], origin[3]
		if subdomain != "" {
			host = "*" + host
		}
		images += " " + scheme + host
	}
	return strings.Join([]string{
		"default-src 'none'", "script-src 'self'", "style-src 'self'", "connect-src 'self'", "worker-src 'self'",
		"manifest-src 'self'", images, "base-uri 'none'", "form-action 'none'", framers,
	}, "; ")
}
