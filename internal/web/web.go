// Package web serves the browser pages: the map, the moderators' panel and the API reference. They are plain clients
// of the API, embedded in the binary.
package web

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// Options are what the pages need from the rest of the server.
type Options struct {
	BasemapURL string // a tile URL template, as in https://tile.openstreetmap.org/{z}/{x}/{y}.png
	PublicURL  string
	// Preview describes a spot, and reports whether it is public.
	Preview func(r *http.Request, spotID int64) (Preview, bool)
}

// Handler serves /, /embed, /admin, /docs and /static/.
func Handler(options Options) http.Handler {
	page := func(name string, data pageData) http.HandlerFunc {
		rendered := sync.OnceValue(func() *asset { return newAsset(name, renderPage(name, data)) })
		policy := contentSecurityPolicy(options.BasemapURL, data.Embedded)
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			// Tile servers ask for a Referer. They get our origin, and never the spot that someone is reading.
			w.Header().Set("Referrer-Policy", "strict-origin-when-cross-origin")
			w.Header().Set("Cache-Control", "no-cache")
			file := rendered()
			if r.URL.Path == "/" {
				file = options.withPreview(file, r)
			}
			file.ServeHTTP(w, r)
		}
	}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page("map/index.html", pageData{}))
	mux.Handle("GET /embed", page("map/index.html", pageData{Embedded: true}))
	mux.Handle("GET /admin", page("admin/index.html", pageData{}))
	mux.Handle("GET /docs", page("docs/index.html", pageData{}))
	mux.HandleFunc("GET /static/{version}/{name...}", serveStatic)
	return mux
}

// serveStatic answers for any version, so that a page from one replica still loads from another during an upgrade.
// Only the right version may be cached.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	file, found := static().assets[r.PathValue("name")]
	if !found {
		http.NotFound(w, r)
		return
	}
	if r.PathValue("version") == static().version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		w.Header().Set("Cache-Control", "no-cache")
	}
	if file.name == "map/worker.js" {
		w.Header().Set("Service-Worker-Allowed", "/")
	}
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
