// Package route finds roads between two points, scores them by the spots they pass, and looks for safer ones.
package route

// Planner plans trips. It is safe for concurrent use.
type Planner struct{}
