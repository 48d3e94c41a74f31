package graph

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

func TestSteps(t *testing.T) {
	const (
		cross = `
			  n
			w x e
			  s`
		fork = `
			        l
			a   x   m
			        r`
		roundabout = `
			    N

			    n
			W  w e  E
			    s

			    S`
		ramps = `
			a   b       c   d
			       e
			       f`
	)
	circle := []string{"wnesw junction=roundabout name=Circle", "Ww name=West", "nN name=North", "Ee name=East oneway=yes", "sS name=South"}
	motorway := []string{"abcd highway=motorway name=M", "be highway=motorway_link oneway=yes", "ec highway=motorway_link oneway=yes", "ef name=F"}

	for _, test := range []struct {
		*sketch
		ends, want string
	}{
		{draw(cross, "wxe name=A", "nxs name=B"), "we", ""},
		{draw(cross, "wxe name=A", "nxs name=B"), "ww", ""},
		{draw(cross, "wxe name=A", "nxs name=B"), "wn", "x turn left B"},
		{draw(cross, "wxe name=A", "nxs name=B"), "ws", "x turn right B"},
		{draw(cross, "wxe name=A", "nxs name=B"), "xs", ""},
		{draw(cross, "wxe name=A", "nxs name=B"), "wx", ""},
		{draw(cross, "wx name=A", "nxs name=B"), "ws", "x end of road right B"},
		{draw(cross, "wx name=A", "xe name=C", "nxs name=B"), "we", "x new name straight C"},
		{draw(cross, "wxs name=A", "xe name=C"), "ws", "x continue right A"},
		{draw(cross, "wx name=A", "xs name=A"), "ws", ""},
		{draw(cross, "wx", "xs", "xe").restrict("restriction=no_right_turn", 0, 1, 'x'), "ws", "e continue uturn, x turn left"},
		{draw(fork, "ax", "xl", "xr"), "al", "x fork slight left"},
		{draw(fork, "ax", "xl", "xr"), "ar", "x fork slight right"},
		{draw(fork, "ax", "xl", "xr"), "lr", "x turn sharp left"},
		{draw(fork, "axm highway=primary", "xr highway=service"), "am", ""},
		{draw(fork, "axm highway=primary", "xr highway=service"), "ar", "x fork slight right"},
		{draw(roundabout, circle...), "WN", "w roundabout slight left North 1"},
		{draw(roundabout, circle...), "WS", "w roundabout slight left South 2"},
		{draw(roundabout, circle...), "We", "w roundabout slight left Circle"},
		{draw(roundabout, circle...), "eS", "s exit roundabout slight left South"},
		{draw(ramps, motorway...), "af", "b off ramp slight right, e turn right F"},
		{draw(ramps, motorway...), "fd", "c merge straight M"},
		{draw(ramps, "abcd highway=trunk", "ec highway=trunk_link oneway=yes", "feb"), "fd", "e on ramp right, c merge straight"},
		{draw("a b   c d", "ab", "bc route=ferry name=MV", "cd"), "ad", "b notification straight MV, c notification straight"},
	} {
		trip, err := test.plan(t, test.ends, travel.Car)
		require.NoError(t, err)
		steps := trip.Steps(trip.Quickest)

		var (
			told            []string
			meters, seconds float64
		)
		for _, step := range steps {
			m := step.Maneuver
			at := test.spell(Path{Path: travel.Path{Line: geo.Line{{Lat: m.Location[1], Lng: m.Location[0]}}}})
			text := strings.Join(strings.Fields(fmt.Sprintln(at, m.Type, m.Modifier, step.Name, m.Exit)), " ")
			told, meters, seconds = append(told, strings.TrimSuffix(text, " 0")), meters+step.Meters, seconds+step.Seconds
			assert.Equal(t, step.Name == "MV", step.Mode == "ferry")
		}
		last := len(told) - 1
		assert.Equal(t, test.want, strings.Join(told[1:last], ", "), test.ends)
		assert.Contains(t, told[0], test.ends[:1]+" depart")
		assert.Contains(t, told[last], test.ends[1:]+" arrive")
		assert.InDelta(t, trip.Quickest.Meters, meters, 0.1)
		assert.InDelta(t, trip.Quickest.Seconds, seconds, 0.1)
	}
}
