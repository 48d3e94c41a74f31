package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// spotColumns and recordColumns are what scanSpot and scanRecord read, in order.
const (
	spotColumns = `spots.id, title, description, lat, lng, area, category, severity, time_of_day,
		to_char(incident_date, 'YYYY-MM-DD'), source_url, spots.created_at, last_confirmed_at,
		confirmations, denials, moderator_verified, seeded`
	recordColumns = spotColumns + `, moderation, hold, version, carried_confirmations, carried_denials,
		flagged, withdrawal_requested, dispute_open, merged_into, rejected_at`
)

// scanSpot reads spotColumns into s, and any further columns into more. A missing row is [spot.ErrNotFound].
func scanSpot(row pgx.Row, s *spot.Spot, more ...any) error {
	err := row.Scan(append([]any{
		&s.ID, &s.Title, &s.Description, &s.Lat, &s.Lng, &s.Area, (*string)(&s.Category), &s.Severity,
		(*string)(&s.TimeOfDay), &s.IncidentDate, &s.SourceURL, &s.CreatedAt, &s.LastConfirmedAt,
		&s.Confirmations, &s.Denials, &s.ModeratorVerified, &s.Seeded,
	}, more...)...)
	if errors.Is(err, pgx.ErrNoRows) {
		return spot.ErrNotFound
	}
	s.Status = s.Tally.Status()
	inUTC(&s.CreatedAt)
	inUTC(s.LastConfirmedAt)
	return err
}

// scanRecord is scanSpot for recordColumns.
func scanRecord(row pgx.Row, r *spot.Record, more ...any) error {
	err := scanSpot(row, &r.Spot, append([]any{
		(*string)(&r.Moderation), (*string)(&r.Hold), &r.Version, &r.Carried.Confirmations, &r.Carried.Denials,
		&r.Flagged, &r.WithdrawalRequested, &r.DisputeOpen, &r.MergedInto, &r.RejectedAt,
	}, more...)...)
	inUTC(r.RejectedAt)
	return err
}

func inUTC(t *time.Time) {
	if t != nil {
		*t = t.UTC()
	}
}

const (
	selectRecord = `SELECT ` + recordColumns + ` FROM spots WHERE id = $1`
	lockRecord   = selectRecord + ` FOR NO KEY UPDATE`
)

// lockSpot comes before any change to a spot, its votes or its flags. It returns [spot.ErrNotFound].
func lockSpot(ctx context.Context, tx pgx.Tx, id int64) (spot.Record, error) {
	var r spot.Record
	err := scanRecord(tx.QueryRow(ctx, lockRecord, id), &r)
	return r, err
}

// saveSpot stores every field that can change after a spot is reported.
func saveSpot(ctx context.Context, tx pgx.Tx, r *spot.Record) error {
	_, err := tx.Exec(ctx, `
		UPDATE spots SET title = $2, description = $3, lat = $4, lng = $5, area = $6, category = $7, severity = $8,
			time_of_day = $9, incident_date = $10, source_url = $11, last_confirmed_at = $12, confirmations = $13,
			denials = $14, moderator_verified = $15, moderation = $16, hold = $17, version = $18,
			carried_confirmations = $19, carried_denials = $20, flagged = $21, withdrawal_requested = $22,
			dispute_open = $23, merged_into = $24, rejected_at = $25
		WHERE id = $1`,
		r.ID, r.Title, r.Description, r.Lat, r.Lng, r.Area, r.Category, r.Severity,
		r.TimeOfDay, r.IncidentDate, r.SourceURL, r.LastConfirmedAt, r.Confirmations,
		r.Denials, r.ModeratorVerified, r.Moderation, r.Hold, r.Version,
		r.Carried.Confirmations, r.Carried.Denials, r.Flagged, r.WithdrawalRequested,
		r.DisputeOpen, r.MergedInto, r.RejectedAt)
	return err
}

// Spot returns a spot in any state, or [spot.ErrNotFound]. owned says whether tokenHash is its withdrawal token's.
func (s *Store) Spot(ctx context.Context, id int64, tokenHash []byte) (r spot.Record, owned bool, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		return scanRecord(s.pool.QueryRow(ctx, `
			SELECT `+recordColumns+`, (withdraw_hash = $2) IS TRUE FROM spots WHERE id = $1`, id, tokenHash), &r, &owned)
	})
	return r, owned, err
}
