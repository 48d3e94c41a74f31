package dataset

import (
	"time"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// roundingMeters covers coordinates that were cut to four decimals.
const roundingMeters = 20

// birth tells one of the database's own spots from another server's that has the same id.
type birth struct {
	micros int64      // its created_at
	at     *geo.Point // nil once it is erased
}

// isOf allows for a spreadsheet that has saved an export again, with times only to the second or the minute.
func (b birth) isOf(s *spot.Spot) bool {
	gap := s.CreatedAt.Sub(time.UnixMicro(b.micros)).Abs()
	roundedTo := func(unit time.Duration) bool { return gap < unit && s.CreatedAt.Truncate(unit).Equal(s.CreatedAt) }
	return gap < time.Microsecond ||
		(roundedTo(time.Second) || roundedTo(time.Minute)) && (b.at == nil || geo.Distance(*b.at, s.Point()) < roundingMeters)
}
