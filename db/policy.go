package db

import (
	"context"

	"spotwatch/internal/spot"
)

// policyColumns are the columns of the settings table, in the order of spot.Policy's fields.
const policyColumns = `require_approval, auto_hide_threshold`

// Policy returns the moderation settings.
func (s *Store) Policy(ctx context.Context) (policy spot.Policy, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		return s.pool.QueryRow(ctx, `SELECT `+policyColumns+` FROM settings`).Scan(&policy.RequireApproval, &policy.AutoHideThreshold)
	})
	return policy, err
}
