package demo

import (
	"spotwatch/geo"
	"spotwatch/internal/spot"
	"spotwatch/internal/streets"
)

// area is a neighbourhood or a town, whose spots lie around its centre.
type area struct {
	name         string
	center       geo.Point
	spreadMeters float64
}

const (
	citySpreadMeters          = 5000
	neighbourhoodSpreadMeters = 450
	townSpreadMeters          = 1500

	cityShare = 0.85
)

// cityOf returns Kampala for Uganda, and otherwise the middle of the region.
func cityOf(region spot.Region) geo.Point {
	if region.Country == "UG" && region.Bounds.Contains(streets.Kampala) {
		return streets.Kampala
	}
	return region.Bounds.Center()
}

// ugandanAreas are real places, to within a kilometre or so. Those that come first get the most spots.
var ugandanAreas = []struct {
	name     string
	lat, lng float64
}{
	{"Kalerwe", 0.351, 32.572}, {"Nansana", 0.364, 32.528}, {"Old Taxi Park", 0.313, 32.577},
	{"Bwaise", 0.353, 32.561}, {"Kisenyi", 0.310, 32.571}, {"Katwe", 0.298, 32.575},
	{"Wandegeya", 0.332, 32.574}, {"Ntinda", 0.354, 32.614}, {"Kawempe", 0.379, 32.557},
	{"Makindye", 0.279, 32.586}, {"Kireka", 0.347, 32.649}, {"Nateete", 0.300, 32.533},
	{"Kabalagala", 0.298, 32.600}, {"Kamwokya", 0.342, 32.587}, {"Nakawa", 0.331, 32.616},
	{"Busega", 0.310, 32.520}, {"Kasubi", 0.333, 32.555}, {"Namuwongo", 0.306, 32.609},
	{"Ndeeba", 0.294, 32.564}, {"Kyebando", 0.358, 32.582}, {"Bukoto", 0.351, 32.597},
	{"Mulago", 0.341, 32.577}, {"Kibuye", 0.293, 32.573}, {"Banda", 0.346, 32.633},
	{"Kansanga", 0.287, 32.607}, {"Nakulabye", 0.327, 32.561}, {"Kisaasi", 0.368, 32.603},
	{"Bweyogerere", 0.354, 32.665}, {"Mengo", 0.309, 32.562}, {"Luzira", 0.300, 32.646},
	{"Najjanankumbi", 0.279, 32.568}, {"Nsambya", 0.299, 32.588}, {"Bugolobi", 0.316, 32.622},
	{"Makerere", 0.335, 32.567}, {"Kololo", 0.332, 32.594}, {"Naguru", 0.343, 32.606},
	{"Rubaga", 0.303, 32.552}, {"Muyenga", 0.294, 32.613}, {"Kyanja", 0.390, 32.595},
	{"Nakasero", 0.322, 32.579}, {"Mutungo", 0.317, 32.642}, {"Naalya", 0.369, 32.637},
	{"Mukono", 0.353, 32.755}, {"Entebbe", 0.061, 32.469}, {"Jinja", 0.439, 33.203},
	{"Mbarara", -0.607, 30.655}, {"Gulu", 2.775, 32.299}, {"Mbale", 1.078, 34.181},
	{"Masaka", -0.338, 31.734}, {"Lira", 2.247, 32.900}, {"Arua", 3.020, 30.911},
	{"Fort Portal", 0.662, 30.275}, {"Hoima", 1.432, 31.352}, {"Soroti", 1.715, 33.611},
}

// areas lays out enough places for that many spots, the busiest first.
func (g generator) areas(region spot.Region, spots int) []area {
	var areas []area
	bounds, city := region.Bounds, cityOf(region)
	if city == streets.Kampala {
		for _, known := range ugandanAreas {
			if p := (geo.Point{Lat: known.lat, Lng: known.lng}); bounds.Contains(p) {
				areas = append(areas, area{known.name, p, neighbourhoodSpreadMeters})
			}
		}
	}
	for len(areas) < 20+spots/25 {
		a := area{g.areaName(), g.scatter(city, citySpreadMeters, bounds), neighbourhoodSpreadMeters}
		if !g.chance(cityShare) {
			a.center, a.spreadMeters = g.anywhere(bounds), townSpreadMeters
		}
		areas = append(areas, a)
	}
	return areas
}

// scatter draws a point near center, or anywhere in a region too small to hold it.
func (g generator) scatter(center geo.Point, spreadMeters float64, bounds geo.Box) geo.Point {
	p := center.Offset(g.NormFloat64()*spreadMeters, g.NormFloat64()*spreadMeters).Rounded(6)
	if !bounds.Contains(p) {
		return g.anywhere(bounds)
	}
	return p
}

func (g generator) anywhere(bounds geo.Box) geo.Point {
	return geo.Point{
		Lat: bounds.South + g.Float64()*(bounds.North-bounds.South),
		Lng: bounds.West + g.Float64()*(bounds.East-bounds.West),
	}
}
