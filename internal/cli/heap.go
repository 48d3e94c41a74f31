package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// garbageBytes is how much garbage may gather between collections.
	garbageBytes = 28 << 20
	// minPercent keeps a very large map from being scanned for so little.
	minPercent = 5
)

// limitGarbage sets the collector's pace from the memory in use, now and after each collection, unless GOGC is set.
// No fixed pace suits: Go's default doubles what a large map or a country's roads need, which a small server may not
// have, and a pace that suits those has a small map spend a quarter of its time collecting.
func limitGarbage() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100*garbageBytes/max(live[0].Value.Uint64(), garbageBytes/4), minPercent)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { limitGarbage() }, struct{}{})
}
