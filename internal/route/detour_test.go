package route_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/spot"
	"spotwatch/osm/osmtest"
)

func TestDetours(t *testing.T) {
	straight, north, south := road(0, 600), road(1000, 700), road(-1000, 800)
	midway := danger(at(0, 3000), 5)
	elsewhere := road(1000, 650)
	elsewhere.Line[0] = at(400, 0)
	var crowd []spot.Spot
	for i := range 200 {
		crowd = append(crowd, danger(at(20, 2000+10*float64(i)), 1))
	}

	for _, test := range []struct {
		name    string
		roads   []osmtest.Road
		offered int
		spots   []spot.Spot
		options string
		want    []string
		calls   int
	}{
		{
			name: "a safe road needs none", roads: []osmtest.Road{straight, north}, offered: 1,
			want: []string{"600s risk 0"}, calls: 1,
		},
		{
			name: "one goes around a spot", roads: []osmtest.Road{straight, north, south}, offered: 1, spots: []spot.Spot{midway},
			want: []string{"700s risk 0 avoids", "600s risk 5"}, calls: 2,
		},
		{
			name: "avoid=0 asks for none", roads: []osmtest.Road{straight, north}, offered: 1, spots: []spot.Spot{midway}, options: "&avoid=0",
			want: []string{"600s risk 5"}, calls: 1,
		},
		{
			name: "a safe alternative needs none", roads: []osmtest.Road{straight, north}, offered: 3, spots: []spot.Spot{midway}, options: "&avoid=1",
			want: []string{"700s risk 0", "600s risk 5"}, calls: 1,
		},
		{
			name: "spots beside the route are excluded with it", roads: []osmtest.Road{straight, north, south}, offered: 1,
			spots: []spot.Spot{midway, danger(at(1000, 3000), 2)},
			want:  []string{"800s risk 0 avoids", "600s risk 5"}, calls: 2,
		},
		{
			name: "spots at either end are not excluded", roads: []osmtest.Road{straight, north}, offered: 1,
			spots: []spot.Spot{danger(at(50, 0), 4), midway, danger(work, 3)},
			want:  []string{"700s risk 7 avoids", "600s risk 12"}, calls: 2,
		},
		{
			name: "a lesser spot on the only way out is not excluded", roads: []osmtest.Road{straight, north}, offered: 1,
			spots: []spot.Spot{danger(at(0, 700), 2), midway},
			want:  []string{"700s risk 2 avoids", "600s risk 7"}, calls: 3,
		},
		{
			name: "nor is the worst", roads: []osmtest.Road{straight, north}, offered: 1,
			spots: []spot.Spot{danger(at(0, 700), 5), danger(at(0, 3000), 3)},
			want:  []string{"700s risk 5 avoids", "600s risk 8"}, calls: 4,
		},
		{
			name: "half as long again is allowed", roads: []osmtest.Road{straight, road(1000, 900)}, offered: 1, spots: []spot.Spot{midway},
			want: []string{"900s risk 0 avoids", "600s risk 5"}, calls: 2,
		},
		{
			name: "any longer is not", roads: []osmtest.Road{straight, road(1000, 901)}, offered: 1, spots: []spot.Spot{midway},
			want: []string{"600s risk 5"}, calls: 2,
		},
		{
			name: "unless the router offers it", roads: []osmtest.Road{straight, road(1000, 901)}, offered: 3, spots: []spot.Spot{midway},
			want: []string{"901s risk 0", "600s risk 5"}, calls: 2,
		},
		{
			name: "nor is a start somewhere else", roads: []osmtest.Road{straight, elsewhere}, offered: 1, spots: []spot.Spot{midway},
			want: []string{"600s risk 5"}, calls: 2,
		},
		{
			name: "no way round leaves the plain route", roads: []osmtest.Road{straight}, offered: 1, spots: []spot.Spot{midway},
			want: []string{"600s risk 5"}, calls: 2,
		},
		{
			name: "more spots than Valhalla takes", roads: []osmtest.Road{straight, north}, offered: 1, spots: crowd,
			want: []string{"700s risk 0 avoids", "600s risk 200"}, calls: 2,
		},
		{
			name: "each is scored, and the fourth call is the last", offered: 1,
			roads: []osmtest.Road{straight, road(3000, 650), road(6000, 700), road(9000, 750), road(12000, 800)},
			spots: []spot.Spot{midway, danger(at(3000, 3000), 4), danger(at(6000, 3000), 3), danger(at(9000, 3000), 2)},
			want:  []string{"750s risk 2 avoids", "700s risk 3 avoids", "650s risk 4 avoids", "600s risk 5"}, calls: 4,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			server, router := start(t, "VALHALLA_URL", osmtest.Valhalla(test.offered, test.roads...))
			server.Seed(test.spots...)
			assert.Equal(t, test.want, plan(server, test.options).outline())
			assert.Len(t, router.Calls(), test.calls)
		})
	}
}

func TestAFailedDetourLeavesThePlainRoute(t *testing.T) {
	t.Parallel()
	good := osmtest.Valhalla(1, road(0, 600), road(1000, 700))
	server, router := start(t, "VALHALLA_URL", good)
	server.Seed(danger(at(0, 3000), 5))
	plan(server, "&avoid=0") // from now on the plain route comes from memory

	faults := osmtest.Faults(good)
	faults["silence"] = osmtest.Held(nil, nil)
	faults["a lower limit on zones"] = osmtest.Reply(http.StatusBadRequest, `{"error_code": 157}`)
	for name, fault := range faults {
		router.Answer(fault)
		assert.Equal(t, []string{"600s risk 5"}, plan(server, "").outline(), name)
	}
	router.Answer(good)
	assert.Equal(t, []string{"700s risk 0 avoids", "600s risk 5"}, plan(server, "").outline())
}

func TestASpentPaceLeavesThePlainRoute(t *testing.T) {
	server, router := start(t, "VALHALLA_URL", osmtest.Valhalla(1, road(0, 600), road(1000, 700)), "ROUTER_RATE=1/min")
	server.Seed(danger(at(0, 3000), 5))
	assert.Equal(t, []string{"600s risk 5"}, plan(server, "").outline())
	assert.Len(t, router.Calls(), 1)
}
