package db

import (
	"context"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

func settingsColumns(s *spot.Settings) columns {
	return columns{{"require_approval", &s.RequireApproval}, {"auto_hide_threshold", &s.AutoHideThreshold}}
}

var selectSettings = `SELECT ` + settingsColumns(&spot.Settings{}).list() + ` FROM settings`

// Settings returns the moderation settings.
func (s *Store) Settings(ctx context.Context) (settings spot.Settings, err error) {
	err = s.pool.row(ctx, selectSettings, nil, settingsColumns(&settings).fields()...)
	return settings, err
}

// ChangeSettings stores and logs a change. It returns [spot.ErrStaleSettings].
func (s *Store) ChangeSettings(ctx context.Context, change spot.SettingsChange, audit AuditInfo) (after spot.Settings, err error) {
	err = s.pool.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var before spot.Settings
		if err := tx.QueryRow(ctx, selectSettings+` FOR UPDATE`).Scan(settingsColumns(&before).fields()...); err != nil {
			return err
		}
		if after, err = change.Over(before); err != nil || after == before {
			return err
		}
		changed := settingsColumns(&after)
		if _, err := tx.Exec(ctx, `UPDATE settings`+changed.set(), changed.fields()...); err != nil {
			return err
		}
		return appendEntry(ctx, tx, audit.describing("settings", before, after))
	})
	return after, err
}
