// Package web serves the browser pages: the map, the moderators' panel and the API reference. They are plain clients
// of the API, embedded in the binary.
package web

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// Options are the settings that the pages' headers depend on.
type Options struct {
	BasemapURL string // a tile URL template, as in https://tile.openstreetmap.org/{z}/{x}/{y}.png
}

// Handler serves /, /admin, /docs and /static/.
func Handler(options Options) http.Handler {
	policy := contentSecurityPolicy(options.BasemapURL)
	page := func(name string) http.HandlerFunc {
		rendered := sync.OnceValue(func() *asset { return newAsset(name, renderPage(name)) })
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			// Tile servers ask for a Referer. They get our origin, and never the spot that someone is reading.
			w.Header().Set("Referrer-Policy", "strict-origin-when-cross-origin")
			w.Header().Set("Cache-Control", "no-cache")
			rendered().ServeHTTP(w, r)
		}
	}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page("map/index.html"))
	mux.Handle("GET /admin", page("admin/index.html"))
	mux.Handle("GET /docs", page("docs/index.html"))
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

func contentSecurityPolicy(basemapURL string) string {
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
		images, "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'",
	}, "; ")
}
