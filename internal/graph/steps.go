package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// slightDegrees is the largest change of direction that is a bend or a fork, and not a turn.
const slightDegrees = 55

// Steps returns the directions for one of the trip's paths.
func (t *Trip) Steps(p Path) []travel.Step {
	var steps []travel.Step
	begin := func(maneuver travel.Maneuver, at geo.Point, along arc) {
		maneuver.Location = [2]float64{at.Lng, at.Lat}
		step := travel.Step{Name: t.name(along.segment()), Mode: t.stepMode, Maneuver: maneuver}
		if t.class(along).isFerry() {
			step.Mode = ferry
		}
		steps = append(steps, step)
	}

	for i, l := range p.legs {
		if i == 0 {
			begin(travel.Maneuver{Type: "depart"}, p.Line[0], l.arc)
		} else if in, step := p.legs[i-1].arc, &steps[len(steps)-1]; step.Maneuver.Type == "roundabout" && t.kind(in).Roundabout {
			// The step is named after the road by which the traveller leaves.
			if slices.ContainsFunc(t.choices(in), func(a arc) bool { return !t.kind(a).Roundabout }) {
				step.Maneuver.Exit++
			}
			step.Name = t.name(l.arc.segment())
		} else if kind, modifier := t.maneuver(in, l.arc); kind != "" {
			begin(travel.Maneuver{Type: kind, Modifier: modifier}, l.start, l.arc)
		}
		steps[len(steps)-1].Meters += l.meters
		steps[len(steps)-1].Seconds += l.seconds
	}

	last := p.legs[len(p.legs)-1].arc
	if step := &steps[len(steps)-1]; t.kind(last).Roundabout {
		step.Maneuver.Exit = 0 // the trip ends on the roundabout
	}
	begin(travel.Maneuver{Type: "arrive"}, p.Line[len(p.Line)-1], last)
	return steps
}

// choices returns the open roads that a traveller sees ahead at the head of an arc.
func (p *profile) choices(in arc) []arc {
	return slices.DeleteFunc(slices.Clone(p.exitsOf(p.head(in))), func(a arc) bool { return a == in.reverse() || !p.isOpen(a) })
}

// maneuver names what a traveller must be told between two arcs. Its kind is empty if the way on is obvious.
func (p *profile) maneuver(in, out arc) (kind, modifier string) {
	var (
		degrees  = p.turnDegrees(in, out)
		from, to = p.class(in), p.class(out)
		named    = p.nameIDs[out.segment()] != 0
		sameName = p.nameIDs[out.segment()] == p.nameIDs[in.segment()]
		others   = slices.DeleteFunc(p.choices(in), func(a arc) bool { return a == out })
	)
	// A rival is another road ahead that could be taken for the way on.
	rival := slices.IndexFunc(others, func(a arc) bool {
		keepsName := p.nameIDs[a.segment()] == p.nameIDs[in.segment()]
		other := abs(p.turnDegrees(in, a))
		return other <= slightDegrees && other <= abs(degrees)+straightDegrees &&
			p.class(a).rank+1 >= to.rank && (keepsName || !sameName) && (!p.class(a).isLink() || to.isLink())
	})
	modifier = turnModifier(degrees)
	if abs(degrees) <= slightDegrees && rival >= 0 {
		if modifier = "slight right"; degrees < p.turnDegrees(in, others[rival]) {
			modifier = "slight left"
		}
	}

	switch {
	case out == in.reverse():
		return "continue", "uturn"
	case from.isFerry() != to.isFerry():
		return "notification", modifier
	case p.kind(out).Roundabout && !p.kind(in).Roundabout:
		return "roundabout", modifier
	case p.kind(in).Roundabout && !p.kind(out).Roundabout: // the trip began on it
		return "exit roundabout", modifier
	case from.isLink() && !to.isLink() && to.rank >= highwayRank && abs(degrees) <= slightDegrees:
		return "merge", modifier
	case len(others) > 0 && to.isLink() && !from.isLink() && from.rank >= highwayRank:
		return "off ramp", modifier
	case len(others) > 0 && to.isLink() && !from.isLink() && to.rank >= highwayRank-1:
		return "on ramp", modifier
	case abs(degrees) <= slightDegrees && rival >= 0:
		return "fork", modifier
	case len(others) == 0 || abs(degrees) <= straightDegrees || abs(degrees) <= slightDegrees && sameName:
		if named && !sameName {
			return "new name", modifier
		}
		return "", ""
	case named && sameName:
		return "continue", modifier
	case len(others) == 1 && degrees*p.turnDegrees(in, others[0]) < 0 && min(abs(degrees), abs(p.turnDegrees(in, others[0]))) > slightDegrees:
		return "end of road", modifier
	default:
		return "turn", modifier
	}
}

func turnModifier(degrees int) string {
	const sharpDegrees = 130
	side := "right"
	if degrees < 0 {
		side = "left"
	}
	switch {
	case abs(degrees) <= straightDegrees:
		return "straight"
	case abs(degrees) <= slightDegrees:
		return "slight " + side
	case abs(degrees) <= sharpDegrees:
		return side
	default:
		return "sharp " + side
	}
}
