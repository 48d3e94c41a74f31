package graph

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// shortCut has a way from b through x to c, and a long street round it.
const shortCut = `
	ab x cd







	 e   f`

// takers returns the initials of the modes whose quickest path between the ends passes x.
func takers(t *testing.T, s *sketch, ends string) (initials string) {
	for _, mode := range travel.Modes {
		if path := s.quickest(t, ends, mode); assert.NotEmpty(t, path) && path[2] == 'x' {
			initials += string(mode[0])
		}
	}
	return initials
}

func TestWhoMayUseAWay(t *testing.T) {
	for tags, want := range map[string][2]string{
		"highway=primary": {"cmbf", "cmbf"},
		"highway=road":    {"cmbf", "cmbf"},
		"highway=track sac_scale=mountain_hiking":  {"cmbf", "cmbf"},
		"highway=motorway":                         {"cm", ""},
		"highway=motorway oneway=no":               {"cm", "cm"},
		"highway=trunk motorroad=yes":              {"cm", "cm"},
		"highway=construction":                     {"", ""},
		"highway=footway":                          {"f", "f"},
		"highway=footway access=yes vehicle=yes":   {"f", "f"},
		"highway=footway bicycle=yes":              {"bf", "bf"},
		"highway=pedestrian motor_vehicle=yes":     {"cmf", "cmf"},
		"highway=steps":                            {"f", "f"},
		"highway=cycleway foot=no":                 {"b", "b"},
		"highway=path":                             {"mbf", "mbf"},
		"highway=path motor_vehicle=no":            {"bf", "bf"},
		"highway=path bicycle=designated":          {"bf", "bf"},
		"highway=path sac_scale=alpine_hiking":     {"", ""},
		"highway=service service=emergency_access": {"bf", "bf"},
		"access=private":                           {"", ""},
		"access=private bicycle=dismount":          {"", ""},
		"access=no foot=yes":                       {"f", "f"},
		"access=destination":                       {"", ""},
		"vehicle=no bicycle=yes":                   {"bf", "bf"},
		"motor_vehicle=agricultural;forestry":      {"bf", "bf"},
		"motorcar=no":                              {"mbf", "mbf"},
		"motorcycle=private":                       {"cbf", "cbf"},
		"motor_vehicle:backward=no":                {"cmbf", "bf"},
		"impassable=yes":                           {"", ""},
		"oneway=yes":                               {"cmbf", "f"},
		"oneway=-1":                                {"f", "cmbf"},
		"oneway=reversible":                        {"f", "f"},
		"oneway=yes oneway:bicycle=no":             {"cmbf", "bf"},
		"oneway=yes cycleway:left=opposite_lane":   {"cmbf", "bf"},
		"junction=roundabout":                      {"cmbf", "f"},
		"highway=footway oneway:foot=yes":          {"f", ""},
		"route=ferry duration=0:01 bicycle=no":     {"f", "f"}, // driving round is quicker than waiting
	} {
		s := draw(shortCut, "ab", "bxc "+tags, "cd", "befc maxspeed=24")
		assert.Equal(t, want, [2]string{takers(t, s, "ad"), takers(t, s, "da")}, tags)
	}
}

func TestMotorcyclesKeepOffPathsOutsideAfrica(t *testing.T) {
	vaduz := geo.Point{Lat: 47.14, Lng: 9.52}
	assert.Equal(t, "bf", takers(t, drawAt(vaduz, shortCut, "ab", "bxc highway=path", "cd", "befc"), "ad"))
	assert.Equal(t, "mbf", takers(t, drawAt(vaduz, shortCut, "ab", "bxc highway=path motorcycle=yes", "cd", "befc"), "ad"))
}

func TestABicycleIsPushedWhereItMayNotBeRidden(t *testing.T) {
	trip, err := draw("a         b", "ab highway=footway bicycle=dismount").plan(t, "ab", travel.Bicycle)
	require.NoError(t, err)
	assert.InDelta(t, 5, 3.6*trip.Quickest.Meters/trip.Quickest.Seconds, 0.01)
}

func TestWhoMayPassABarrier(t *testing.T) {
	for tags, want := range map[string]string{
		"barrier=gate": "cmbf",
		"barrier=gate access=private motorcar=yes motorcycle=yes foot=yes": "f",
		"barrier=gate access=private motorcycle=yes":                       "m",
		"barrier=spikes": "cmbf",
		"barrier=gate access=private bicycle=dismount": "",
		"barrier=toll_booth":                           "cmbf",
		"highway=crossing bicycle=no":                  "cmbf",
		"barrier=gate access=private":                  "",
		"barrier=gate locked=yes":                      "",
		"barrier=lift_gate motor_vehicle=no":           "bf",
		"barrier=bollard":                              "bf",
		"barrier=bollard motorcycle=yes":               "mbf",
		"barrier=something_new":                        "bf",
		"barrier=stile":                                "f",
		"barrier=wall":                                 "",
	} {
		assert.Equal(t, want, takers(t, draw(shortCut, "abxcd", "befc").tag('x', tags), "ad"), tags)
	}
}

func TestARoadClosedToThroughTrafficLeadsToItsOwnPlaces(t *testing.T) {
	s := draw(shortCut, "ab", "bxc access=destination", "cd", "befc")
	assert.Equal(t, "abx", s.quickest(t, "ax", travel.Car))
	assert.Equal(t, "xcd", s.quickest(t, "xd", travel.Car))

	trip, err := s.plan(t, "ax", travel.Car)
	require.NoError(t, err)
	assert.Less(t, trip.Quickest.Seconds, 60.0)
}

func TestSpeeds(t *testing.T) {
	for tags, want := range map[string]float64{
		"highway=primary":                             72,
		"highway=primary maxspeed=40":                 38,
		"highway=primary maxspeed=25mph":              38,
		"highway=primary maxspeed=UG:urban":           72,
		"highway=primary maxspeed:backward=20":        72,
		"highway=primary maxspeed=80 surface=unpaved": 40,
		"highway=residential maxspeed=100":            44,
	} {
		trip, err := draw("a         b", "ab "+tags).plan(t, "ab", travel.Car)
		require.NoError(t, err)
		assert.InDelta(t, want, 3.6*trip.Quickest.Meters/trip.Quickest.Seconds, 0.01, tags)
	}
}

func TestAFerryTakesItsTimeAndAWait(t *testing.T) {
	s := draw("ab                   xcd", "ab", "bxc route=ferry duration=00:21", "cd")
	for _, mode := range travel.Modes {
		trip, err := s.plan(t, "ad", mode)
		require.NoError(t, err)
		assert.InDelta(t, 21*60+boardingSeconds, trip.Quickest.legs[1].seconds, 1, mode)
	}
	assert.Equal(t, "cd", s.quickest(t, "xd", travel.Car), "a trip does not start on the water")
}

func TestTurnRestrictions(t *testing.T) {
	const blocks = `
		  g h

		a b c d

		  e f`
	const ab, bc, cd, be, cf, bg = 0, 1, 2, 3, 4, 5
	town := func() *sketch { return draw(blocks, "ab", "bc", "cd", "be", "cf", "bg", "ef", "ghc") }
	const open, round = "abe", "abcfe"
	for tags, want := range map[string][4]string{
		"restriction=no_right_turn":                         {round, round, round, open},
		"restriction=no_right_turn except=bicycle;psv":      {round, round, open, open},
		"restriction=no_right_turn except=motorcycle":       {round, open, round, open},
		"restriction:motorcar=no_right_turn":                {round, open, open, open},
		"restriction:hgv=no_right_turn":                     {open, open, open, open},
		"type=restriction:bus restriction=no_right_turn":    {open, open, open, open},
		"restriction:conditional=no_right_turn@(7:00-9:00)": {round, round, round, open},
		"restriction=no_right_turn_on_red":                  {open, open, open, open},
	} {
		s := town().restrict(tags, ab, be, 'b')
		for i, mode := range travel.Modes {
			assert.Equal(t, want[i], s.quickest(t, "ae", mode), "%s by %s", tags, mode)
		}
	}

	only := town().restrict("restriction=only_left_turn", ab, bg, 'b')
	assert.Equal(t, "abghcd", only.quickest(t, "ad", travel.Car))
	assert.Equal(t, "bcd", only.quickest(t, "bd", travel.Car), "it binds only those who come from that way")

	viaWay := town().restrict("restriction=no_straight_on", ab, cd, bc).restrict("restriction=no_left_turn", ab, bg, 'b')
	assert.Equal(t, "abefcd", viaWay.quickest(t, "ad", travel.Car))
	assert.Equal(t, "abc", viaWay.quickest(t, "ac", travel.Car))
	assert.Equal(t, "bcd", viaWay.quickest(t, "bd", travel.Car))

	onlyViaWay := town().restrict("restriction=only_right_turn", ab, cf, bc)
	assert.Equal(t, "abcfe", onlyViaWay.quickest(t, "ae", travel.Car))
	assert.Equal(t, "abcfebghcd", onlyViaWay.restrict("restriction=no_right_turn", be, bc, 'b').quickest(t, "ad", travel.Car))

	broken := town().restrict("restriction=only_left_turn", ab, 99, 'b').restrict("restriction=only_left_turn", ab, cd, 'b').
		restrict("restriction=no_right_turn", ab, be, 'z').restrict("restriction=no_right_turn", ab, be)
	assert.Equal(t, "abe", broken.quickest(t, "ae", travel.Car), "members that are missing or do not meet")
}

func TestUTurns(t *testing.T) {
	const cross = `
		a b c d
		  e`
	noRight := func(ways ...string) *sketch {
		return draw(cross, append([]string{"ab", "be"}, ways...)...).restrict("restriction=no_right_turn", 0, 1, 'b')
	}
	assert.Equal(t, "abcdcbe", noRight("bc", "cd").quickest(t, "ae", travel.Car), "at a dead end, and not before")
	assert.Equal(t, "abcbe", noRight("bcd").tag('c', "barrier=bollard").quickest(t, "ae", travel.Car), "at a barrier")
}
