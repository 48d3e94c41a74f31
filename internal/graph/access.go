package graph

import (
	"cmp"
	"slices"
	"strings"

	"spotwatch/osm/pbf"
)

// access is what a tag says of a mode.
type access int

const (
	unsaid access = iota
	closed
	noThrough // open only to reach or leave a place on it
	open
)

func parseAccess(value string) (best access) {
	for word := range strings.SplitSeq(value, ";") {
		switch strings.TrimSpace(word) {
		case "yes", "designated", "permissive", "official", "public":
			best = open
		case "destination", "customers":
			best = max(best, noThrough)
		case "no", "private", "permit", "restricted", "residents", "delivery", "agricultural", "forestry",
			"emergency", "military", "psv", "bus", "use_sidepath":
			best = max(best, closed)
		}
	}
	return best
}

// accessOf reads the most specific tag that speaks of m. The suffix names a direction, or is empty.
// The general tags can close a way but not open one: access=yes does not let cars onto a footway.
func accessOf(tags pbf.Tags, m mode, usual bool, suffix string) access {
	if m == bicycle && tags.Get("bicycle") == "dismount" { // it may be pushed wherever people may walk
		return accessOf(tags, foot, true, suffix)
	}
	for _, key := range modes[m].keys {
		if said := parseAccess(cmp.Or(tags.Get(key+suffix), tags.Get(key))); said != unsaid && (usual || key != "vehicle") {
			return said
		}
	}
	if !usual {
		return closed
	}
	return cmp.Or(parseAccess(tags.Get("access")), open)
}

// usualModes is who may use a way that has no access tags.
func usualModes(c *class, tags pbf.Tags) modeSet {
	usual := c.open
	if tags.Get("motorroad") == "yes" {
		usual &= motors
	}
	if tags.Get("service") == "emergency_access" {
		usual &^= motors
	}
	if tags.Get("area") == "yes" { // the way is the edge of a square
		usual &= walkers
	}
	if strings.Contains(tags.Get("sac_scale"), "alpine") { // it calls for hands as well as feet
		return 0
	}
	return usual
}

// allowedDirections reads the one-way tags. Only oneway:foot binds walkers.
func allowedDirections(tags pbf.Tags, m mode, impliedOneWay bool) [2]bool {
	var value string
	for _, key := range modes[m].keys {
		value = cmp.Or(value, tags.Get("oneway:"+key))
	}
	contraflow := m == bicycle && slices.ContainsFunc(tags, func(tag pbf.Tag) bool {
		return strings.HasPrefix(tag.Key, "cycleway") && strings.HasPrefix(tag.Value, "opposite")
	})
	if value == "" && (m == foot || contraflow) {
		return [2]bool{true, true}
	}
	switch cmp.Or(value, tags.Get("oneway")) {
	case "yes", "true", "1":
		return [2]bool{true, false}
	case "-1", "reverse":
		return [2]bool{false, true}
	case "no", "false", "0", "alternating":
		return [2]bool{true, true}
	case "reversible": // its direction depends on the hour
		return [2]bool{}
	default:
		return [2]bool{true, !impliedOneWay}
	}
}

// barredModes returns the modes that cannot pass a node.
func barredModes(tags pbf.Tags) (barred modeSet) {
	var usual modeSet
	switch tags.Get("barrier") {
	case "", "no":
		return 0
	case "gate", "lift_gate", "swing_gate", "sliding_gate", "bump_gate", "hampshire_gate", "entrance", "arch", "sally_port",
		"toll_booth", "border_control", "checkpoint", "spikes", "sliding_beam", "coupure", "cattle_grid", "height_restrictor", "kerb":
		usual = everyone
	case "stile", "turnstile", "full-height_turnstile", "kissing_gate":
		usual = walkers
	case "wall", "fence", "hedge", "retaining_wall", "ditch", "debris":
	default: // bollards, blocks, chains and the like
		usual = bicycles | walkers
	}
	if tags.Get("locked") == "yes" {
		usual = 0
	}
	// Mappers often list what fits through a private gate, so motorcar=yes there does not make it public.
	if tags.Get("access") == "private" && tags.Get("motorcar") == "yes" {
		barred = motors
	}
	for m := range modeCount {
		if accessOf(tags, m, usual&m.bit() != 0, "") == closed {
			barred |= m.bit()
		}
	}
	return barred
}
