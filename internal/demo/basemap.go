package demo

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/maptile"
	"github.com/paulmach/orb/simplify"

	"spotwatch/geo"
)

const (
	// BasemapURL is the template of the tiles that [Town.Basemap] serves.
	BasemapURL = "/demo/{z}/{x}/{y}.svg"
	// Attribution is the credit for those tiles, and for the town's routes and places.
	Attribution = "Invented streets"
)

const (
	tilePixels = 256
	maxZoom    = 19
	fullZoom   = 16 // at which roads have the widths below
)

// roadStyle is how some classes of road are drawn, and the zooms from which they and their names show.
type roadStyle struct {
	classes         []string
	zoom, labelZoom int
	width           float64
	fill, edge      string
}

// roadStyles are in the order of drawing.
var roadStyles = []roadStyle{
	{[]string{"footway", "path", "track"}, 14, 17, 1.5, "#b9a98e", "none"},
	{[]string{"residential", "unclassified", "service"}, 12, 16, 6, "#ffffff", "#d9d5ca"},
	{[]string{"tertiary"}, 10, 15, 9, "#ffffff", "#c4beb0"},
	{[]string{"secondary"}, 8, 14, 11, "#fbf3cf", "#cfc290"},
	{[]string{"primary"}, 0, 14, 13, "#fbdfa8", "#d3b06c"},
}

// basemap has its positions in pixels at zoom 0.
type basemap struct {
	roads  [][]orb.LineString // by style
	labels []label
}

// Basemap serves the town as SVG tiles, at the paths of BasemapURL.
func (t *Town) Basemap() http.Handler {
	prepared := sync.OnceValue(t.prepareBasemap)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var z, x, y int
		if _, err := fmt.Sscanf(r.URL.Path, "/demo/%d/%d/%d.svg", &z, &x, &y); err != nil || z < 0 || z > maxZoom {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "image/svg+xml")
		w.Header().Set("Cache-Control", "max-age=600")
		_, _ = w.Write(prepared().draw(z, x, y)) // fails only if the client has left
	})
}

func project(p geo.Point) orb.Point {
	share := maptile.Fraction(orb.Point{p.Lng, p.Lat}, 0)
	return orb.Point{share.X() * tilePixels, share.Y() * tilePixels}
}

func (t *Town) prepareBasemap() *basemap {
	b := &basemap{roads: make([][]orb.LineString, len(roadStyles))}
	for _, place := range t.places {
		b.labels = append(b.labels, placeLabel(place))
	}
	for _, road := range t.roads {
		style := slices.IndexFunc(roadStyles, func(s roadStyle) bool { return slices.Contains(s.classes, road.Class) })
		line := make(orb.LineString, len(road.Line))
		for i, p := range road.Line {
			line[i] = project(p)
		}
		b.roads[style] = append(b.roads[style], line)
		if road.Name != "" {
			b.labels = append(b.labels, roadLabel(road.Name, line, roadStyles[style].labelZoom))
		}
	}
	separate(b.labels)
	return b
}

func (b *basemap) draw(z, x, y int) []byte {
	const margin = 100 // pixels, for what starts in another tile and reaches into this one
	scale := math.Exp2(float64(z))
	left, top := float64(x)*tilePixels, float64(y)*tilePixels
	inTile := func(p orb.Point) (float64, float64) { return p.X()*scale - left, p.Y()*scale - top }
	view := orb.Bound{
		Min: orb.Point{left / scale, top / scale}, Max: orb.Point{(left + tilePixels) / scale, (top + tilePixels) / scale},
	}.Pad(margin / scale)

	var paths, edges, fills, labels bytes.Buffer
	for i, style := range roadStyles {
		var path []byte
		for _, line := range b.roads[i] {
			if z >= style.zoom && line.Bound().Intersects(view) {
				path = append(path, 'M')
				for _, p := range simplify.DouglasPeucker(0.5 / scale).LineString(line.Clone()) {
					px, py := inTile(p)
					path = fmt.Appendf(path, "%.1f %.1f ", px, py)
				}
			}
		}
		width := style.width * math.Pow(1.55, float64(z-fullZoom))
		fmt.Fprintf(&paths, `<path id="r%d" d="%s"/>`, i, path)
		fmt.Fprintf(&fills, `<use href="#r%d" stroke="%s" stroke-width="%.1f"/>`, i, style.fill, width)
		fmt.Fprintf(&edges, `<use href="#r%d" stroke="%s" stroke-width="%.1f"/>`, i, style.edge, width+1)
	}
	for _, l := range b.labels {
		if z >= l.zoom && view.Contains(l.at) {
			px, py := inTile(l.at)
			fmt.Fprintf(&labels, `<text transform="translate(%.1f %.1f) rotate(%.0f)" font-size="%.0f" fill="%s">%s</text>`,
				px, py, l.angle*180/math.Pi, l.size, l.color, html.EscapeString(l.text))
		}
	}
	return fmt.Appendf(nil, tileSVG, &paths, &edges, &fills, &labels)
}

// tileSVG takes the roads' paths, their edges, their fills and the labels.
const tileSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256" stroke-linecap="round" stroke-linejoin="round">
<defs>%s</defs><rect width="256" height="256" fill="#efece4"/><g fill="none">%s%s</g>
<g font-family="sans-serif" text-anchor="middle" dominant-baseline="central" stroke="#fff" stroke-width="2.5" paint-order="stroke">%s</g></svg>`
