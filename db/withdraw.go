package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Withdraw erases a report for the holder of its token, or asks moderators to.
// It returns spot.ErrNotFound or spot.ErrNotAuthor.
func (s *Store) Withdraw(ctx context.Context, id int64, tokenHash []byte, now time.Time) (erased bool, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		before, err := lockSpot(ctx, tx, id)
		if err != nil {
			return err
		}
		var byAuthor, backedByOthers bool
		err = tx.QueryRow(ctx, `
			SELECT (withdraw_hash = $2) IS TRUE, EXISTS (SELECT FROM spots WHERE merged_into = $1) OR EXISTS (
				SELECT FROM votes
				WHERE spot_id = $1 AND value = 1 AND voided_by IS NULL AND voter_hash IS DISTINCT FROM reporter_hash)
			FROM spots WHERE id = $1`, id, tokenHash).Scan(&byAuthor, &backedByOthers)
		if err != nil {
			return err
		}
		after := before
		switch erased, err = after.Withdraw(byAuthor, backedByOthers); {
		case err != nil:
			return err
		case erased:
			if _, err := tx.Exec(ctx, `DELETE FROM spots WHERE id = $1`, id); err != nil {
				return err
			}
			return logAutomatic(ctx, tx, "withdrawn", id, &before, nil, now)
		case before.WithdrawalRequested:
			return nil
		}
		if err := saveSpot(ctx, tx, &after); err != nil {
			return err
		}
		return logAutomatic(ctx, tx, "withdrawal_requested", id, &before, &after, now)
	})
	return erased, err
}
