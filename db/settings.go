package db

import (
	"context"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// ChangePolicy runs change on the locked settings, and stores and logs the result.
func (s *Store) ChangePolicy(ctx context.Context, sig Signature, change func(*spot.Policy)) (after spot.Policy, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var before spot.Policy
		err := tx.QueryRow(ctx, `SELECT `+policyColumns+` FROM settings FOR UPDATE`).Scan(&before.RequireApproval, &before.AutoHideThreshold)
		if err != nil {
			return err
		}
		after = before
		if change(&after); after == before {
			return nil
		}
		_, err = tx.Exec(ctx, `UPDATE settings SET (`+policyColumns+`) = ($1, $2)`, after.RequireApproval, after.AutoHideThreshold)
		if err != nil {
			return err
		}
		entry := sig.entry("settings")
		entry.Before, entry.After = spot.FieldsOf(before), spot.FieldsOf(after)
		return appendEntries(ctx, tx, entry)
	})
	return after, err
}
