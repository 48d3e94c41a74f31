package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// serveBasemap stands in for a tile server, and returns its URL template. Its streets are invented.
func serveBasemap(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var z, x, y int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d/%d/%d.svg", &z, &x, &y); err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, drawStreets(x, y))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/{z}/{x}/{y}.svg"
}

// drawStreets joins the corners of a crooked grid. A corner depends on its place alone, so streets meet across tiles.
func drawStreets(tileX, tileY int) string {
	const blocks, blockSize = 6, 256.0 / 6
	dice := func(x, y int) *rand.Rand { return rand.New(rand.NewPCG(uint64(x), uint64(y))) }
	corner := func(x, y int) string {
		nudge := dice(x, y)
		return fmt.Sprintf("%.1f,%.1f ",
			(float64(x-tileX*blocks)+nudge.Float64()*0.3+math.Sin(float64(y)/2.3)*0.9)*blockSize,
			(float64(y-tileY*blocks)+nudge.Float64()*0.3+math.Sin(float64(x)/3.1)*0.9)*blockSize)
	}

	var parks, lanes, roads strings.Builder
	for x := tileX*blocks - 3; x < (tileX+1)*blocks+2; x++ {
		for y := tileY*blocks - 3; y < (tileY+1)*blocks+2; y++ {
			luck := dice(y, x)
			if luck.IntN(12) == 0 {
				parks.WriteString("M" + corner(x, y) + corner(x+1, y) + corner(x+1, y+1) + corner(x, y+1))
			}
			for _, street := range []struct{ line, toX, toY int }{{y, x + 1, y}, {x, x, y + 1}} {
				path := "M" + corner(x, y) + corner(street.toX, street.toY)
				if street.line%5 == 0 {
					roads.WriteString(path)
				} else if luck.IntN(5) > 0 {
					lanes.WriteString(path)
				}
			}
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256" fill="none" stroke-linecap="round">
<rect width="256" height="256" fill="#eceae3"/><path d=%q fill="#d3e5c5"/><path d=%q stroke="#fff" stroke-width="3"/>
<path d=%[3]q stroke="#d6d0c0" stroke-width="7"/><path d=%[3]q stroke="#fffaea" stroke-width="5"/></svg>`,
		parks.String(), lanes.String(), roads.String())
}
