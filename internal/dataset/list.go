package dataset

import (
	"context"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// roundingMeters covers coordinates that were cut to four decimals.
const roundingMeters = 20

// spotIdentity tells one of the database's own spots from another server's that has the same id.
type spotIdentity struct {
	createdAt int64      // in microseconds
	at        *geo.Point // nil once it is erased
}

// prepareForList learns the database's own spots, so that its own export adds nothing, and whether ids can be kept.
func (im *importer) prepareForList(ctx context.Context) error {
	im.ownSpots = map[int64]spotIdentity{}
	err := im.target.EachSpotEverHeld(ctx, func(id int64, createdAt time.Time, at *geo.Point) {
		im.ownSpots[id] = spotIdentity{createdAt.UnixMicro(), at}
	})
	if err != nil || len(im.ownSpots) > 0 || im.DryRun {
		return err
	}
	facts, err := im.facts()
	if err != nil {
		return err
	}
	im.keepIDs, err = im.target.ReserveIDs(ctx, facts.highestID)
	return err
}

// isOwnSpot allows for a spreadsheet that has saved an export again, with times only to the second or the minute.
func (im *importer) isOwnSpot(s *spot.Spot) bool {
	own, held := im.ownSpots[s.ID]
	gap := s.CreatedAt.Sub(time.UnixMicro(own.createdAt)).Abs()
	roundedTo := func(unit time.Duration) bool { return gap < unit && s.CreatedAt.Truncate(unit).Equal(s.CreatedAt) }
	return held && (gap == 0 ||
		(roundedTo(time.Second) || roundedTo(time.Minute)) && (own.at == nil || geo.Distance(*own.at, s.Point()) < roundingMeters))
}
