package spot

import (
	"time"

	"spotwatch/geo"
	"spotwatch/internal/i18n"
)

// Region is the part of the world that one server maps.
type Region struct {
	Name      string
	Bounds    geo.Box
	Country   string // ISO 3166 alpha-2 in upper case, or empty
	Zone      *time.Location
	Emergency []string
	// Categories are the default ones, except in the result of [Region.With].
	Categories *CategoryList
}

// With returns r with the categories in force, which change while a server runs.
func (r Region) With(categories *CategoryList) Region {
	r.Categories = categories
	return r
}

// Uganda is the default region. Its clocks have been three hours ahead of UTC since 1957.
func Uganda() Region {
	return Region{
		Name:      "Uganda",
		Bounds:    geo.Box{West: 29.5, South: -1.6, East: 35.1, North: 4.3},
		Country:   "UG",
		Zone:      time.FixedZone("Africa/Kampala", 3*60*60),
		Emergency: []string{"999", "112"},
	}
}

// Outside reports whether p is not in the region, and if so whether it would be with lat and lng swapped.
func (r Region) Outside(p geo.Point) (outside, swapped bool) {
	outside = !r.Bounds.Contains(p)
	return outside, outside && r.Bounds.Contains(geo.Point{Lat: p.Lng, Lng: p.Lat})
}

// OutsideProblem is the problem of a field that holds a point outside the region.
func (r Region) OutsideProblem(swapped bool) i18n.Message {
	if swapped {
		return i18n.M("api.issue.swapped", "region", r.Name)
	}
	return i18n.M("api.issue.outside", "region", r.Name)
}
