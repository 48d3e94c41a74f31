package cli

import (
	"os"
	"runtime/debug"

	"spotwatch/internal/roads"
)

// limitGarbage has garbage collected once it is a fifth of the memory in use, unless GOGC says otherwise.
// Go's default would nearly double what a large map needs, which a small server may not have.
// A country's roads are two thirds of that memory and make no garbage, so with them the share is smaller.
func limitGarbage(network *roads.Network) {
	const countryJunctions = 1_000_000
	percent := 20
	if network != nil && network.Graph.Stats().Junctions >= countryJunctions {
		percent = 8
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
