package handlers

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"spotwatch/handlers/admin"
	"spotwatch/handlers/rest"
	"spotwatch/internal/web"
	"spotwatch/ratelimit"
)

const (
	eventsPath     = "/api/events"
	routeCheckPath = "/api/route/check"
)

// Handler returns the whole site, and each of its routes as "GET /api/spots/:id".
func (s *Server) Handler() (handler http.Handler, routes []string) {
	s.gates.init()

	e := echo.New()
	e.HTTPErrorHandler = rest.ErrorHandler(s.Log, s.Config.Languages)
	e.Use(s.observe, s.checkOrigin)
	s.addRoutes(e)
	admin.Register(e, s.Admin)
	for _, route := range e.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}

	compressed := gzhttp.GzipHandler(e)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A compressor for each idle stream would cost far more memory than the stream does.
		if r.Header[echo.HeaderAcceptEncoding] == nil || r.URL.Path == eventsPath {
			e.ServeHTTP(w, r)
		} else {
			compressed.ServeHTTP(w, r)
		}
	}), routes
}

func (s *Server) addRoutes(e *echo.Echo) {
	var (
		limit  = s.Throttle.Limit
		read   = limit(ratelimit.Read)
		write  = s.Throttle.RefundFailedWrites
		loaded = s.requireMap
	)
	get := func(path string, handler echo.HandlerFunc, middleware ...echo.MiddlewareFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler, middleware...)
	}

	get("/api/spots", s.listSpots, read, loaded)
	e.POST("/api/spots", s.report, write) // charges its own limit, since a retry is only a read
	get("/api/spots/:id", rest.WithID(s.getSpot), read, loaded)
	e.DELETE("/api/spots/:id", rest.WithID(s.withdraw), write, limit(ratelimit.Flag))
	e.POST("/api/spots/:id/vote", rest.WithID(s.vote), write, limit(ratelimit.Vote))
	e.POST("/api/spots/:id/flag", rest.WithID(s.flag), write, limit(ratelimit.Flag))
	e.POST("/api/watches", s.addWatch, write, limit(ratelimit.Watch))
	e.GET("/api/watches/:id", rest.WithID(s.visitWatch), read)
	e.PUT("/api/watches/:id", rest.WithID(s.changeWatch), write, limit(ratelimit.Watch))
	e.DELETE("/api/watches/:id", rest.WithID(s.removeWatch), write, read)
	get("/api/me", s.me, read)
	get("/api/stats", s.stats, read, loaded)
	get("/api/hotspots", s.hotspots, limit(ratelimit.Hotspots), loaded)
	get("/api/trends", s.trends, limit(ratelimit.Trends), loaded)

	get("/api/changes", s.changes, read, loaded)
	e.GET(eventsPath, s.events, read, loaded)

	get("/api/search", s.search, limit(ratelimit.Search), loaded)
	get("/api/place", s.placeAt, limit(ratelimit.Place))
	get("/api/route", s.findRoutes, limit(ratelimit.Route), loaded)
	e.POST(routeCheckPath, s.checkRoute, limit(ratelimit.Route), loaded)

	get("/api/tiles/:z/:x/:y", s.tile, limit(ratelimit.Tiles), loaded)
	get("/api/tiles.json", s.tileJSON, read)
	get("/api/export.csv", s.exportCSV, limit(ratelimit.Export), loaded)
	get("/api/export.geojson", s.exportGeoJSON, limit(ratelimit.Export), loaded)
	get("/api/feed.atom", s.feed, read, loaded)

	get("/api/region", s.region, read)
	get("/api/limits", s.limits, read)
	get("/api/health", s.health)
	get("/api/ready", s.ready)
	get("/openapi.yaml", s.document("application/yaml", func(spec *rest.Spec) []byte { return spec.YAML }))
	get("/openapi.json", s.document(echo.MIMEApplicationJSON, func(spec *rest.Spec) []byte { return spec.JSON }))

	if s.Basemap != nil {
		get("/demo/*", echo.WrapHandler(s.Basemap), limit(ratelimit.Tiles))
	}
	pages := echo.WrapHandler(web.Handler(web.Options{BasemapURL: s.Config.BasemapURL, PublicURL: s.Config.PublicURL, Languages: s.Config.Languages, Preview: s.preview}))
	for _, path := range []string{"/", "/embed", "/admin", "/docs", "/static/*"} {
		get(path, pages)
	}
}
