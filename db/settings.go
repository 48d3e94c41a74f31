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
	err = s.do(ctx, func(ctx context.Context) error {
		return s.pool.QueryRow(ctx, selectSettings).Scan(settingsColumns(&settings).fields()...)
	})
	return settings, err
}

// ChangeSettings stores and logs a change. It returns [spot.ErrStaleSettings].
func (s *Store) ChangeSettings(ctx context.Context, change spot.SettingsChange, audit AuditInfo) (after spot.Settings, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var before spot.Settings
		if err := tx.QueryRow(ctx, selectSettings+` FOR UPDATE`).Scan(settingsColumns(&before).fields()...); err != nil {
			return err
		}
		if after, err = change.Over(before); err != nil || after == before {
			return err
		}
		changed := settingsColumns(&after)
		if _, err := tx.Exec(ctx, `UPDATE settings SET (`+changed.list()+`) = (`+changed.placeholders()+`)`, changed.fields()...); err != nil {
			return err
		}
		entry := audit.entry("settings")
		entry.Before, entry.After = spot.FieldsOf(before), spot.FieldsOf(after)
		return appendEntry(ctx, tx, entry)
	})
	return after, err
}
