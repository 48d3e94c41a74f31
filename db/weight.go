package db

import (
	"bytes"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// unbacked picks, from votes joined to spots, the confirmations that still count against their network's budget.
// Another network's first confirmation, with a full share, frees them. $1 is a confirmation's full share.
const unbacked = `voided_by IS NULL AND moderation <> 'rejected' AND NOT moderator_verified AND NOT EXISTS (
	SELECT FROM votes later
	WHERE later.spot_id = votes.spot_id AND later.network_hash <> votes.network_hash AND later.cast_at >= votes.cast_at
		AND later.value = 1 AND coalesce(later.share, $1) >= $1 AND later.voided_by IS NULL AND later.first_cast_at IS NULL
		AND NOT EXISTS (SELECT FROM votes own WHERE own.spot_id = later.spot_id AND own.network_hash = later.network_hash AND own.cast_at < later.cast_at))`

func contributionFields(c *spot.Contribution) []any {
	return []any{&c.SpotID, &c.Point.Lat, &c.Point.Lng, (*string)(&c.Category), &c.Share, &c.At}
}

// queueContributions reads what a sender's network has confirmed near a spot, or near lat if there is no such spot yet.
// The network must be locked, so that its confirmations in parallel get the same shares as they would in turn.
func (w *write) queueContributions(sender spot.Author, spotID int64, lat float64, found *[]spot.Contribution) {
	var c spot.Contribution
	*found = nil
	queueEach(w.batch, `
		SELECT spot_id, lat, lng, category, share, cast_at FROM votes JOIN spots ON id = spot_id
		WHERE votes.network_hash = coalesce((SELECT network_hash FROM votes WHERE spot_id = $2 AND voter_hash = $3), $4) AND share > 0
			AND abs(lat - coalesce((SELECT lat FROM spots WHERE id = $2), $5)) <= $6 AND `+unbacked,
		[]any{spot.ConfirmationShare, spotID, sender.Person, sender.Network, lat, spot.LocalityMeters / geo.MetersPerDegree},
		contributionFields(&c), func() { *found = append(*found, c) })
}

// Reweigh works out the support of every spot that is due: after an upgrade, a restore or a change of half-life.
func (s *Store) Reweigh(ctx context.Context, now time.Time) error {
	if err := s.pool.within(ctx, loadTimeout, s.assignShares); err != nil {
		return err
	}
	return s.inSteps(ctx, now, func(w *write) (bool, error) {
		return w.changeSelected((*spot.Record).Weigh, `SELECT id FROM spots WHERE weigh_again ORDER BY id`)
	})
}

// assignShares gives the confirmations that were stored without a share the one that they would have got when cast.
func (s *Store) assignShares(ctx context.Context) error {
	categories, err := s.Categories(ctx)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lockOn("votes")); err != nil {
			return err
		}
		var (
			c                           spot.Contribution
			earlier                     []spot.Contribution
			voter, network, lastNetwork []byte
			missing, counts             bool
			spots                       []int64
			voters                      [][]byte
			shares                      []float64
		)
		rows, _ := tx.Query(ctx, `
			SELECT spot_id, lat, lng, category, coalesce(share, 0), cast_at, voter_hash, votes.network_hash, share IS NULL, `+unbacked+`
			FROM votes JOIN spots ON id = spot_id
			WHERE value = 1 AND votes.network_hash IN (SELECT network_hash FROM votes WHERE share IS NULL AND value = 1)
			ORDER BY votes.network_hash, cast_at, spot_id`, spot.ConfirmationShare)
		err := eachRow(rows, append(contributionFields(&c), &voter, &network, &missing, &counts), func() {
			if !bytes.Equal(network, lastNetwork) {
				earlier, lastNetwork = nil, network
			}
			if missing {
				c.Share = spot.ShareFor(c.SpotID, c.Point, earlier, spot.Rules{Categories: categories.CategoryList, Now: c.At})
				spots, voters, shares = append(spots, c.SpotID), append(voters, voter), append(shares, c.Share)
			}
			if counts && c.Share > 0 {
				earlier = append(earlier, c)
			}
		})
		if err != nil || len(spots) == 0 {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE spots SET weigh_again = true WHERE id = ANY ($1) AND NOT weigh_again`, spots); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			UPDATE votes SET share = given.share FROM unnest($1::bigint[], $2::bytea[], $3::float8[]) AS given (spot, voter, share)
			WHERE spot_id = spot AND voter_hash = voter AND votes.share IS NULL`, spots, voters, shares)
		return err
	})
}
