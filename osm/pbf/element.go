// Package pbf reads and writes OpenStreetMap extracts in the .osm.pbf format, one block at a time.
// The format is described at https://wiki.openstreetmap.org/wiki/PBF_Format.
package pbf

import (
	"math"

	"spotwatch/geo"
)

// UnitsPerDegree is the precision at which OpenStreetMap keeps positions: about a centimetre.
const UnitsPerDegree = 1e7

// Position is a point in whole units, half the size of a geo.Point.
type Position struct {
	Lat, Lng int32
}

// At returns the position nearest to p.
func At(p geo.Point) Position {
	return Position{Lat: int32(math.Round(p.Lat * UnitsPerDegree)), Lng: int32(math.Round(p.Lng * UnitsPerDegree))}
}

// Point is p in degrees.
func (p Position) Point() geo.Point {
	return geo.Point{Lat: float64(p.Lat) / UnitsPerDegree, Lng: float64(p.Lng) / UnitsPerDegree}
}

// Node is a point on the map.
type Node struct {
	ID int64
	Position
	Tags Tags
}

// Way is a line through nodes.
type Way struct {
	ID    int64
	Nodes []int64
	Tags  Tags
}

// Relation is a group of other elements.
type Relation struct {
	ID      int64
	Members []Member
	Tags    Tags
}

// Member is an element's part in a relation.
type Member struct {
	Type MemberType
	ID   int64
	Role string
}

// MemberType is the kind of element that a member is.
type MemberType int

// The member types, numbered as the format numbers them.
const (
	NodeMember MemberType = iota
	WayMember
	RelationMember
)

// Tag is one fact about an element, such as highway=primary.
type Tag struct {
	Key, Value string
}

// Tags are all of an element's tags.
type Tags []Tag

// Get returns the value of key, or "" if there is none.
func (t Tags) Get(key string) string {
	for _, tag := range t {
		if tag.Key == key {
			return tag.Value
		}
	}
	return ""
}
