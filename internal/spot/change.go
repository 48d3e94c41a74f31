package spot

import "time"

// CursorLifetime is how long a client may stay away and still learn of every spot that left the map.
const CursorLifetime = 90 * 24 * time.Hour

// LogPosition is a place in the log of changes to the public map.
type LogPosition struct {
	Epoch [16]byte // positions of different epochs cannot be compared
	Seq   int64
}

// Change is the latest entry that the log has for one spot.
type Change struct {
	Seq    int64
	SpotID int64
}
