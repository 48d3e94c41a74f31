package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// logAutomatic records a change that no moderator made. before is nil for a new spot, and after for an erased one.
func logAutomatic(ctx context.Context, tx pgx.Tx, action string, spotID int64, before, after *spot.Record, now time.Time) error {
	_, err := tx.Exec(ctx, `
		WITH entry AS (INSERT INTO moderation_log (at, action, spot_id) VALUES ($1, $2, $3) RETURNING id)
		INSERT INTO moderation_log_details (log_id, spot_id, before, after)
		SELECT id, $3, $4, $5::jsonb FROM entry WHERE $5::jsonb IS NOT NULL`,
		now, action, spotID, before, after)
	return err
}
