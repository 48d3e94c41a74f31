package place

import (
	"testing"
	"time"
)

var usualLookupTimeout = lookupTimeout

// A busy machine must not pass for a silent database or geocoder.
func init() { storeTimeout, lookupTimeout = time.Minute, time.Minute }

// UseUsualTimeout gives the finders that a test makes from now on the look-up timeout of a real server.
func UseUsualTimeout(t *testing.T) {
	patient := lookupTimeout
	lookupTimeout = usualLookupTimeout
	t.Cleanup(func() { lookupTimeout = patient })
}
