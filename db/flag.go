package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// AddFlag stores a flag and reports whether that hid the spot. It returns [spot.ErrNotFound] or [spot.ErrAlreadyFlagged].
func (s *Store) AddFlag(ctx context.Context, id int64, flagger spot.Author, flag spot.Flag, now time.Time) (hidden bool, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		before, err := lockSpot(ctx, tx, id)
		if err != nil {
			return err
		}
		if !before.Public() {
			return spot.ErrNotFound
		}
		added, err := tx.Exec(ctx, `
			INSERT INTO flags (spot_id, flagger_hash, network_hash, reason, note, created_at)
			VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
			id, flagger.Person, flagger.Network, flag.Reason, flag.Note, now)
		if err != nil {
			return err
		}
		if added.RowsAffected() == 0 {
			return spot.ErrAlreadyFlagged
		}

		var (
			networks int
			policy   spot.Policy
		)
		err = tx.QueryRow(ctx, `
			SELECT (SELECT count(DISTINCT network_hash) FROM flags WHERE spot_id = $1 AND closed_at IS NULL), `+policyColumns+`
			FROM settings`, id).Scan(&networks, &policy.RequireApproval, &policy.AutoHideThreshold)
		if err != nil {
			return err
		}
		after := before
		if hidden = after.AddFlag(networks, policy); hidden {
			if err := logAutomatic(ctx, tx, string(after.Hold), id, &before, &after, now); err != nil {
				return err
			}
		}
		return saveSpot(ctx, tx, &after)
	})
	return hidden, err
}
