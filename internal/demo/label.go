package demo

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"spotwatch/internal/streets"
)

// label is a name on the base map. Every tile that it reaches draws it in the same place, so the parts meet.
type label struct {
	text, color string
	at          orb.Point
	angle       float64 // in radians
	size        float64 // in pixels
	zoom        int     // the first at which it shows
}

func placeLabel(place streets.Place) label {
	l := label{text: place.Name, at: project(place.Point), color: "#7a5230", size: 10, zoom: 15}
	switch place.Kind {
	case "city":
		l.color, l.size, l.zoom = "#333333", 17, 0
	case "suburb":
		l.color, l.size, l.zoom = "#5d6470", 13, 12
	}
	return l
}

// roadLabel lies along the road a little before its middle, which is often a junction.
func roadLabel(name string, line orb.LineString, zoom int) label {
	i := max(1, len(line)*2/5)
	before, after := line[i-1], line[i+1]
	angle := math.Atan((after.Y() - before.Y()) / (after.X() - before.X())) // never upside down
	return label{text: name, at: line[i], angle: angle, color: "#444444", size: 10, zoom: zoom}
}

// box estimates the room that the label takes at a zoom.
func (l label) box(zoom int) orb.Bound {
	length, scale := 0.6*l.size*float64(len(l.text)), math.Exp2(float64(zoom))
	sin, cos := math.Sincos(l.angle)
	x, y := (math.Abs(cos)*length+l.size)/2/scale, (math.Abs(sin)*length+l.size)/2/scale
	return orb.Bound{Min: orb.Point{l.at.X() - x, l.at.Y() - y}, Max: orb.Point{l.at.X() + x, l.at.Y() + y}}
}

// separate puts each label off until a zoom at which it overlaps none that shows sooner.
func separate(labels []label) {
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.zoom, b.zoom) })
	for zoom := range maxZoom + 1 {
		var taken []orb.Bound
		for i, l := range labels {
			if l.zoom > zoom {
				continue
			}
			if box := l.box(zoom); slices.ContainsFunc(taken, box.Intersects) {
				labels[i].zoom = zoom + 1
			} else {
				taken = append(taken, box)
			}
		}
	}
}
