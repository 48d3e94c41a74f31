package graph

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// mode is an index into modes, and into travel.Modes.
type mode int

const (
	car mode = iota
	motorcycle
	bicycle
	foot
	modeCount
)

// modeSet has one bit for each mode.
type modeSet = uint8

const (
	cars modeSet = 1 << iota
	motorcycles
	bicycles
	walkers

	motors   = cars | motorcycles
	everyone = motors | bicycles | walkers
)

func (m mode) bit() modeSet { return 1 << m }

// modeRules is how one mode reads the map.
type modeRules struct {
	stepMode string // as OSRM names it in steps
	// keys name the mode in tags, as in motorcar=no or oneway:bicycle=no, the most specific first.
	keys []string
	// The seconds lost to a right-angle turn, to giving way at a junction, and to turning round, in a town.
	turnSeconds, giveWaySeconds, uTurnSeconds float32
}

var modes = [modeCount]modeRules{
	car:        {"driving", []string{"motorcar", "motor_vehicle", "vehicle"}, 5, 3, 20},
	motorcycle: {"driving", []string{"motorcycle", "motor_vehicle", "vehicle"}, 5, 3, 10},
	bicycle:    {"cycling", []string{"bicycle", "vehicle"}, 3, 2, 5},
	foot:       {"walking", []string{"foot"}, 1, 0, 0},
}

// class is a value of the highway tag, and what it implies where other tags are silent. Speeds are in km/h.
type class struct {
	highway string
	rank    uint8 // traffic on a lower rank gives way
	open    modeSet
	// Motor vehicles have a speed in open country and one in built-up areas. Cyclists are slower in heavy traffic.
	rural, urban, cycling, walking float64
}

// The ranks that other rules refer to.
const (
	streetRank   = 2
	mainRoadRank = 4
	highwayRank  = 7
)

const ferry = "ferry"

var classes = []class{
	{"motorway", 8, motors, 100, 88, 18, 5},
	{"motorway_link", 7, motors, 60, 50, 18, 5},
	{"trunk", 7, everyone, 85, 68, 14, 5},
	{"trunk_link", 6, everyone, 50, 45, 14, 5},
	{"primary", 6, everyone, 72, 55, 15, 5},
	{"primary_link", 5, everyone, 45, 40, 15, 5},
	{"secondary", 5, everyone, 60, 47, 16, 5},
	{"secondary_link", 4, everyone, 40, 35, 16, 5},
	{"tertiary", 4, everyone, 50, 39, 17, 5},
	{"tertiary_link", 3, everyone, 35, 30, 17, 5},
	{"unclassified", 3, everyone, 40, 33, 17, 5},
	{"residential", 2, everyone, 34, 29, 17, 5},
	{"road", 2, everyone, 25, 25, 17, 5},
	{"living_street", 1, everyone, 18, 15, 14, 5},
	{"service", 1, everyone, 20, 17, 15, 5},
	{"track", 1, everyone, 6, 6, 12, 5},
	{"cycleway", 0, bicycles | walkers, 15, 15, 20, 5},
	{"path", 0, bicycles | walkers, 10, 10, 11, 5},
	{"bridleway", 0, walkers, 10, 10, 10, 5},
	{"pedestrian", 0, walkers, 10, 10, 10, 5},
	{"footway", 0, walkers, 10, 10, 12, 5},
	{"steps", 0, walkers, 2, 2, 2, 3},
	{ferry, mainRoadRank, everyone, 10, 10, 10, 10},
}

func (c *class) isLink() bool  { return strings.HasSuffix(c.highway, "_link") }
func (c *class) isFerry() bool { return c.highway == ferry }

const (
	boardingSeconds = 300 // the wait for a ferry, whose timetable is not known
	// shareOfLimit is how much of a posted speed limit traffic keeps up between junctions.
	shareOfLimit = 0.95
)

// pathsTakeMotorcycles holds Africa south of the Sahara, where mappers use highway=path for ways that motorcycles use too.
var pathsTakeMotorcycles = geo.Box{West: -26, South: -35, East: 52, North: 18}

// topSpeeds is what a surface allows, in km/h.
type topSpeeds struct{ motor, cycling float64 }

func surfaceSpeeds(surface string) topSpeeds {
	switch surface {
	case "compacted", "fine_gravel":
		return topSpeeds{60, 16}
	case "unpaved", "gravel", "murram", "laterite", "sett", "cobblestone", "unhewn_cobblestone", "pebblestone":
		return topSpeeds{40, 14}
	case "ground", "dirt", "earth", "grass", "rock":
		return topSpeeds{30, 11}
	case "sand", "mud":
		return topSpeeds{15, 6}
	default:
		return topSpeeds{130, 20}
	}
}

// road is what a way's tags say of travel on it.
type road struct {
	class        uint8
	open         [2]modeSet // by direction
	noThrough    modeSet
	roundabout   bool
	sharedPath   bool // open to motorcycles only within pathsTakeMotorcycles
	dismount     bool
	mountain     bool       // a mountain trail
	limit        [2]float64 // km/h by direction, or 0
	surface      topSpeeds
	ferrySeconds float64
}

var directionSuffixes = [2]string{":forward", ":backward"}

// readRoad is false for a way that no mode may use.
func readRoad(tags pbf.Tags) (r road, ok bool) {
	highway := tags.Get("highway")
	if tags.Get("route") == ferry {
		highway, r.ferrySeconds = ferry, parseDuration(tags.Get("duration"))
	}
	id := slices.IndexFunc(classes, func(c class) bool { return c.highway == highway })
	if id < 0 || tags.Get("impassable") == "yes" || tags.Get("smoothness") == "impassable" {
		return road{}, false
	}
	r.class, r.surface, r.dismount = uint8(id), surfaceSpeeds(tags.Get("surface")), tags.Get("bicycle") == "dismount"
	r.mountain = strings.Contains(tags.Get("sac_scale"), "mountain") && classes[id].open&motors == 0
	r.roundabout = tags.Get("junction") == "roundabout" || tags.Get("junction") == "circular"

	usual := usualModes(&classes[id], tags)
	if highway == "path" && usual&bicycles != 0 && !r.mountain && tags.Get("foot") != "designated" && tags.Get("bicycle") != "designated" {
		r.sharedPath = accessOf(tags, motorcycle, false, "") == closed
		usual |= motorcycles
	}
	for direction, suffix := range directionSuffixes {
		r.limit[direction] = parseSpeed(cmp.Or(tags.Get("maxspeed"+suffix), tags.Get("maxspeed")))
		for m := range modeCount {
			said := accessOf(tags, m, usual&m.bit() != 0, suffix)
			if said != closed && allowedDirections(tags, m, r.roundabout || highway == "motorway")[direction] {
				r.open[direction] |= m.bit()
			}
			if said == noThrough {
				r.noThrough |= m.bit()
			}
		}
	}
	return r, r.open != [2]modeSet{}
}

// kind is all that a search needs to know of a segment but its length. Segments share a few thousand at most.
// The fields are exported for encoding/binary.
type kind struct {
	Speeds     [modeCount][2]uint8 // km/h by direction, or 0 where closed
	Class      uint8
	NoThrough  modeSet
	Roundabout bool
	BuiltUp    bool
}

// surroundings is what a segment's kind depends on besides its tags.
type surroundings struct {
	at        geo.Point
	builtUp   bool
	wayMeters float64
}

func (r *road) kind(where surroundings) kind {
	k := kind{Class: r.class, NoThrough: r.noThrough, Roundabout: r.roundabout, BuiltUp: where.builtUp}
	for direction, open := range r.open {
		if r.sharedPath && !pathsTakeMotorcycles.Contains(where.at) {
			open &^= motorcycles
		}
		for m := range modeCount {
			if open&m.bit() != 0 {
				k.Speeds[m][direction] = uint8(max(1, math.Round(r.speed(m, direction, where))))
			}
		}
	}
	return k
}

func (r *road) speed(m mode, direction int, where surroundings) float64 {
	const topFerrySpeed, topRoundaboutSpeed, mountainSpeed = 60, 35, 3
	c := &classes[r.class]
	switch {
	case r.ferrySeconds > 0:
		return min(3.6*where.wayMeters/r.ferrySeconds, topFerrySpeed)
	case r.mountain:
		return mountainSpeed
	case m == foot, m == bicycle && r.dismount:
		return c.walking
	case m == bicycle:
		return min(c.cycling, r.surface.cycling)
	}
	speed := c.rural
	if where.builtUp {
		speed = c.urban
	}
	if limit := r.limit[direction]; limit > 0 {
		// A high limit makes a small road only a little quicker.
		speed = min(shareOfLimit*limit, 1.3*c.rural)
	}
	if r.roundabout {
		speed = min(speed, topRoundaboutSpeed)
	}
	return min(speed, r.surface.motor)
}

// parseSpeed reads "50", "50 km/h" or "30 mph" as km/h, and anything else as 0.
func parseSpeed(value string) float64 {
	number, miles := strings.CutSuffix(strings.TrimSuffix(value, "km/h"), "mph")
	speed, _ := strconv.ParseUint(strings.TrimSpace(number), 10, 8)
	if miles {
		return 1.609 * float64(speed)
	}
	return float64(speed)
}

// parseDuration reads mm, hh:mm or hh:mm:ss as seconds, and anything else as 0.
func parseDuration(value string) (seconds float64) {
	parts := strings.SplitN(value, ":", 3)
	units := []float64{3600, 60, 1}
	if len(parts) == 1 {
		units = units[1:]
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return 0
		}
		seconds += units[i] * float64(n)
	}
	return seconds
}
