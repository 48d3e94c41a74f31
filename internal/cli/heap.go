package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go's default lets garbage grow as large as what is in use. On a small map that collects far too often, and on a
// large one it doubles the memory.
const (
	leastGarbageBytes = 32 << 20
	garbagePercent    = 25
)

// paceCollector resets the pace after every collection, unless GOGC has set it.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(samples)
	const leastInUse = 4 << 20 // the runtime's own floor
	inUse := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), leastInUse)
	debug.SetGCPercent(max(garbagePercent, int(100*leastGarbageBytes/inUse)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
