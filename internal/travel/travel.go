// Package travel holds the types that every router shares, whether it is built in or another server.
package travel

import (
	"errors"

	"spotwatch/geo"
)

var (
	// ErrNoRoute means that no road joins the points, or that one of them is far from any road.
	ErrNoRoute = errors.New("no route")
	// ErrTooFar means that the trip is longer than the router plans for that mode.
	ErrTooFar = errors.New("too far")
)

// MaxGapMeters is how far from a road a trip may start or end.
const MaxGapMeters = 1000

// Mode is a way to travel.
type Mode string

// The modes.
const (
	Car        Mode = "car"
	Motorcycle Mode = "motorcycle"
	Bicycle    Mode = "bicycle"
	Foot       Mode = "foot"
)

// Modes lists every mode.
var Modes = []Mode{Car, Motorcycle, Bicycle, Foot}

// Path is one way to make a trip.
type Path struct {
	Meters, Seconds float64
	Line            geo.Line // at least two points
	Steps           []Step
}

// Step is a maneuver and the road from there to the next one. Its JSON and its words are OSRM's.
type Step struct {
	Meters   float64  `json:"distance"`
	Seconds  float64  `json:"duration"`
	Name     string   `json:"name"`
	Mode     string   `json:"mode"` // such as "driving" or "ferry"
	Maneuver Maneuver `json:"maneuver"`
}

// Maneuver is what the traveller does at the start of a step.
type Maneuver struct {
	Type     string     `json:"type"`
	Modifier string     `json:"modifier,omitempty"`
	Location [2]float64 `json:"location"` // longitude first
	Exit     int        `json:"exit,omitempty"`
}
