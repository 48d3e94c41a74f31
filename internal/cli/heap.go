package cli

import (
	"os"
	"runtime/debug"
)

// limitGarbage has garbage collected once it is a fifth of the memory in use, unless GOGC says otherwise.
// Go's default would nearly double what a large map needs, which a small server may not have.
func limitGarbage() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}
