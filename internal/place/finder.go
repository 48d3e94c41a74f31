// Package place finds places by name, with the spots around each.
package place

// Finder answers place searches. It is safe for concurrent use.
type Finder struct{}

// AsYouType reports whether clients may look places up on every keystroke.
func (f *Finder) AsYouType() bool { return false }
