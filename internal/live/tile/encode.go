package tile

import (
	"encoding/json"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"

	"spotwatch/internal/spot"
)

// Layer is the name of a vector tile's only layer.
const Layer = "spots"

// Fields gives the type of each property of a feature, as TileJSON spells them.
// A cluster has only count and max_severity.
var Fields = map[string]string{
	"count": "Number", "max_severity": "Number", "id": "Number", "title": "String", "category": "String",
	"severity": "Number", "status": "String", "time_of_day": "String", "moderator_verified": "Boolean",
	"rough": "Boolean", "support": "Number", "support_at": "String", "fades_at": "String", "resolved_at": "String",
	"withheld": "Boolean",
}

// Tile is what to draw on one square of the map.
type Tile struct {
	ID    ID
	Marks []Mark
}

type collection struct {
	Type     string    `json:"type"`
	License  string    `json:"license,omitempty"`
	Features []feature `json:"features"`
}

type feature struct {
	Type     string `json:"type"`
	Geometry struct {
		Type        string     `json:"type"`
		Coordinates [2]float64 `json:"coordinates"`
	} `json:"geometry"`
	Properties struct {
		*single
		Count       int `json:"count"`
		MaxSeverity int `json:"max_severity"`
	} `json:"properties"`
}

// single is what a pin needs. It gives support in place of weight, so that a tile and its ETag do not change with the time.
type single struct {
	ID                int64          `json:"id"`
	Title             string         `json:"title"`
	Category          spot.Category  `json:"category"`
	Severity          int            `json:"severity"`
	Status            spot.Status    `json:"status"`
	TimeOfDay         spot.TimeOfDay `json:"time_of_day"`
	ModeratorVerified bool           `json:"moderator_verified"`
	Rough             bool           `json:"rough"`
	Support           float64        `json:"support"`
	SupportAt         time.Time      `json:"support_at"`
	FadesAt           *time.Time     `json:"fades_at,omitempty"` // a vector tile has no null, and both formats hold the same
	ResolvedAt        *time.Time     `json:"resolved_at,omitempty"`
	Withheld          bool           `json:"withheld,omitempty"`
}

// GeoJSON encodes t as a FeatureCollection that names the data's licence, unless that is empty.
func (t Tile) GeoJSON(license string) ([]byte, error) {
	features := make([]feature, len(t.Marks))
	for i, m := range t.Marks {
		f, at := &features[i], m.Center().Point()
		if s := m.Spot; s != nil {
			at = s.Point()
			f.Properties.single = &single{
				s.ID, s.Title, s.Category, s.Severity, s.Status, s.TimeOfDay, s.ModeratorVerified,
				s.Rough, s.Support, s.SupportAt, s.FadesAt, s.ResolvedAt, s.Withheld,
			}
		}
		f.Type, f.Geometry.Type = "Feature", "Point"
		f.Geometry.Coordinates = [2]float64{at.Lng, at.Lat}
		f.Properties.Count, f.Properties.MaxSeverity = m.Count, m.MaxSeverity
	}
	return json.Marshal(collection{Type: "FeatureCollection", License: license, Features: features})
}

// MVT encodes t as a Mapbox Vector Tile.
func (t Tile) MVT() ([]byte, error) {
	const extentBits = 12
	corner, shift := t.ID.Corner(), t.ID.sizeBits()-extentBits
	layer := &mvt.Layer{Name: Layer, Version: 2, Extent: 1 << extentBits}
	for _, m := range t.Marks {
		at := m.Center()
		f := geojson.NewFeature(orb.Point{float64((at.X - corner.X) >> shift), float64((at.Y - corner.Y) >> shift)})
		if s := m.Spot; s != nil {
			f.ID = s.ID
			f.Properties = geojson.Properties{
				"id": s.ID, "title": s.Title, "category": string(s.Category), "severity": s.Severity,
				"status": string(s.Status), "time_of_day": string(s.TimeOfDay), "moderator_verified": s.ModeratorVerified,
				"rough": s.Rough, "support": s.Support,
			}
			if s.Withheld {
				f.Properties["withheld"] = true
			}
			for name, at := range map[string]*time.Time{"support_at": &s.SupportAt, "fades_at": s.FadesAt, "resolved_at": s.ResolvedAt} {
				if at != nil {
					f.Properties[name] = at.Format(time.RFC3339Nano)
				}
			}
		}
		f.Properties["count"], f.Properties["max_severity"] = m.Count, m.MaxSeverity
		layer.Features = append(layer.Features, f)
	}
	return mvt.Marshal(mvt.Layers{layer})
}
