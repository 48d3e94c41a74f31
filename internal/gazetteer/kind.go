package gazetteer

import (
	"slices"
	"strconv"

	"spotwatch/osm/pbf"
)

// Kind is what sort of place something is. Its values are stored, so new ones go last.
type Kind uint8

// The kinds.
const (
	noKind Kind = iota
	City
	Town
	Village
	Suburb
	Neighbourhood
	Hamlet
	District
	MainRoad
	Road
	River
	Landmark
	Minor // a shop, an office, a bus stop or the like
	kindCount
)

var kinds = [kindCount]struct {
	// importance is added to a match's score. A settlement's exceeds maxNearBonus, so that it outranks any shop of its name.
	importance float64
	// reachMeters is how far from its middle a settlement gives its name to the land around.
	reachMeters float64
}{
	City:          {0.16, 12_000},
	Town:          {0.15, 5000},
	Village:       {0.12, 4000},
	Suburb:        {0.12, 3000},
	Neighbourhood: {0.11, 1200},
	Hamlet:        {0.11, 1500},
	District:      {0.11, 0},
	MainRoad:      {0.05, 0},
	Road:          {0.04, 0},
	River:         {0.02, 0},
	Landmark:      {0.03, 0},
}

func (k Kind) isSettlement() bool { return kinds[k].reachMeters > 0 }
func (k Kind) isLinear() bool     { return k == MainRoad || k == Road || k == River }

var placeKinds = map[string]Kind{
	"city": City, "town": Town, "village": Village, "suburb": Suburb, "borough": Suburb,
	"quarter": Neighbourhood, "neighbourhood": Neighbourhood, "hamlet": Hamlet,
	"state": District, "region": District, "province": District, "district": District, "county": District,
	"municipality": District, "island": District,
}

// landmarkTags lists the keys that make a named thing worth finding. The values are those that people steer by.
var landmarkTags = map[string][]string{
	"amenity": {
		"hospital", "university", "college", "school", "marketplace", "bus_station", "taxi", "ferry_terminal", "police",
		"townhall", "place_of_worship",
	},
	"aeroway": {"aerodrome"}, "railway": {"station"}, "leisure": {"stadium", "park"}, "shop": {"mall"},
	"tourism": {"attraction", "museum"}, "natural": {"peak", "water"}, "historic": {"castle", "monument"},
	"junction": {"yes"}, "man_made": {"bridge"}, "place": {"square", "locality"},
	"building": nil, "craft": nil, "healthcare": nil, "highway": nil, "landuse": nil, "mountain_pass": nil, "office": nil,
	"military": nil, "public_transport": nil, "sport": nil, "waterway": nil,
}

// kindOf classifies an element. isLine is true for a way, unless it is the outline of an area.
func kindOf(tags pbf.Tags, isLine bool) Kind {
	if len(tags) == 0 { // as most nodes have
		return noKind
	}
	if kind, ok := placeKinds[tags.Get("place")]; ok {
		return kind
	}
	if isLine {
		switch tags.Get("highway") {
		case "motorway", "trunk", "primary", "secondary":
			return MainRoad
		case "proposed", "construction", "abandoned", "razed":
			return noKind
		case "", "platform", "services", "rest_area":
		default:
			return Road
		}
		if tags.Get("waterway") != "" {
			return River
		}
		if railway := tags.Get("railway"); railway != "" && railway != "station" {
			return noKind
		}
	}
	kind := noKind
	for _, tag := range tags {
		if values, ok := landmarkTags[tag.Key]; slices.Contains(values, tag.Value) {
			return Landmark
		} else if ok {
			kind = Minor
		}
	}
	return kind
}

// kindOfRelation takes the boundaries of suburbs and smaller places, which often have no node. A larger place always has
// one, and the middle of its boundary may be far from it.
func kindOfRelation(tags pbf.Tags) Kind {
	const firstLocalLevel = 9 // admin_level 8 is a municipality in most countries
	level, _ := strconv.Atoi(tags.Get("admin_level"))
	switch kind := placeKinds[tags.Get("place")]; {
	case tags.Get("type") != "multipolygon" && tags.Get("type") != "boundary":
		return noKind
	case kind == noKind && tags.Get("boundary") == "administrative" && level >= firstLocalLevel:
		return Neighbourhood
	case tags.Get("type") == "boundary" && (kind == City || kind == Town || kind == District):
		return noKind
	default:
		return kindOf(tags, false)
	}
}
