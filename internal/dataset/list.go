package dataset

import (
	"context"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// roundingMeters covers coordinates that were cut to four decimals.
const roundingMeters = 20

// spotIdentity tells one of the database's own spots from another server's that has the same id. Both may have been
// made in the same minute, so the title and position count too, unless they may have changed since the export.
type spotIdentity struct {
	createdAt int64 // in microseconds
	titleHash uint64
	at        geo.Point
	untouched bool
}

func hashTitle(title string) uint64 { return hash([]byte(normalize(title))) }

// prepareForList learns the database's own spots, so that its own export adds nothing, and whether ids can be kept.
func (im *importer) prepareForList(ctx context.Context) error {
	im.ownSpots, im.seenIDs = map[int64]spotIdentity{}, map[int64]bool{}
	err := im.target.EachSpotEverHeld(ctx, func(s *spot.Spot, untouched bool) {
		im.ownSpots[s.ID] = spotIdentity{s.CreatedAt.UnixMicro(), hashTitle(s.Title), s.Point(), untouched}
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
	if !held {
		return false
	}
	gap := s.CreatedAt.Sub(time.UnixMicro(own.createdAt)).Abs()
	for _, unit := range []time.Duration{time.Minute, time.Second} {
		if s.CreatedAt.Truncate(unit).Equal(s.CreatedAt) {
			return gap < unit && (!own.untouched || own.titleHash == hashTitle(s.Title) && geo.Distance(own.at, s.Point()) < roundingMeters)
		}
	}
	return gap == 0
}

// standing reads the support that a server's list gives a spot. Without one, [spot.Imported] works it out.
func (r *rowReader) standing() spot.Standing {
	standing := spot.Standing{ResolvedAt: r.instant(fieldResolvedAt)}
	support, supportAt := r.number(fieldSupport, parseNumber), r.instant(fieldSupportAt)
	switch {
	case support == nil:
	case *support < 0 || *support > 1:
		r.complain(fieldSupport, "must be from 0 to 1")
	case supportAt == nil:
		r.complain(fieldSupportAt, "is required with support")
	default:
		standing.SupportAt, standing.FadesAt = *supportAt, r.instant(fieldFadesAt)
		if standing.ResolvedAt == nil {
			standing.Support = *support
		}
	}
	return standing
}
