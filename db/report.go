package db

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// idempotencyLifetime is how long a retry is recognised.
const idempotencyLifetime = 30 * 24 * time.Hour

// What can go wrong with a key that has been used before.
var (
	ErrKeyReused    = errors.New("idempotency key belongs to another report")
	ErrReportErased = errors.New("report has since been erased")
)

// Submission is a checked report and what came with it.
type Submission struct {
	Report    spot.Report
	Traps     spot.Traps
	Author    spot.Author
	TokenHash []byte // of the withdrawal token
}

// AddReport stores a report as a new spot.
func (s *Store) AddReport(ctx context.Context, sub Submission, now time.Time) (r spot.Record, err error) {
	if sub.Traps.Sprung(now) { // its log entry needs its id, and so a third round trip
		err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error { return insertAndLog(ctx, tx, sub, now, &r) })
		return r, err
	}
	err = s.writeQuickly(&quickWrite{
		read: func(batch *pgx.Batch, _ bool) { prepareReport(batch, sub, now, &r) },
		decide: func(batch *pgx.Batch, _ bool) error {
			insertReport(batch, sub, &r)
			return nil
		},
	})
	return r, err
}

// AddReportOnce stores a report unless its key is known, in which case it returns the spot made then, [ErrKeyReused]
// or [ErrReportErased]. admit is called only for a new key, and may refuse it. Calls with one key take turns.
func (s *Store) AddReportOnce(
	ctx context.Context, sub Submission, keyHash, reportHash []byte, admit func() error, now time.Time,
) (r spot.Record, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(binary.BigEndian.Uint64(keyHash))); err != nil {
			return err
		}
		var known bool
		if r, known, err = earlierReport(ctx, tx, keyHash, reportHash, now); known || err != nil {
			return err
		}
		if err := admit(); err != nil {
			return err
		}
		if err := insertAndLog(ctx, tx, sub, now, &r); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO idempotency_keys (key_hash, report_hash, spot_id, created_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (key_hash) DO UPDATE SET report_hash = $2, spot_id = $3, created_at = $4`,
			keyHash, reportHash, r.ID, now)
		return err
	})
	return r, err
}

func earlierReport(ctx context.Context, tx pgx.Tx, keyHash, reportHash []byte, now time.Time) (r spot.Record, known bool, err error) {
	var (
		id      int64
		earlier []byte
	)
	err = tx.QueryRow(ctx, `SELECT spot_id, report_hash FROM idempotency_keys WHERE key_hash = $1 AND created_at > $2`,
		keyHash, now.Add(-idempotencyLifetime)).Scan(&id, &earlier)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return r, false, nil
	case err != nil:
		return r, false, err
	case !bytes.Equal(earlier, reportHash):
		return r, true, ErrKeyReused
	}
	if err = scanRecord(tx.QueryRow(ctx, selectRecord, id), &r); errors.Is(err, spot.ErrNotFound) {
		err = ErrReportErased
	}
	return r, true, err
}

func insertAndLog(ctx context.Context, tx pgx.Tx, sub Submission, now time.Time, r *spot.Record) error {
	var read, write pgx.Batch
	prepareReport(&read, sub, now, r)
	if err := tx.SendBatch(ctx, &read).Close(); err != nil {
		return err
	}
	insertReport(&write, sub, r)
	if err := tx.SendBatch(ctx, &write).Close(); err != nil || r.Hold != spot.HoldBot {
		return err
	}
	return logAutomatic(ctx, tx, string(r.Hold), r.ID, nil, r, now)
}

// prepareReport fills in all of r but its id.
func prepareReport(batch *pgx.Batch, sub Submission, now time.Time, r *spot.Record) {
	batch.Queue(`
		SELECT EXISTS (SELECT FROM source_holds WHERE source_hash IN ($1, $2) AND held_until > $3), `+policyColumns+`
		FROM settings`, sub.Author.Person, sub.Author.Network, now,
	).QueryRow(func(row pgx.Row) error {
		var (
			sourceHeld bool
			policy     spot.Policy
		)
		err := row.Scan(&sourceHeld, &policy.RequireApproval, &policy.AutoHideThreshold)
		*r = spot.NewRecord(sub.Report, spot.HoldFor(sub.Traps, sourceHeld, policy, now), now)
		return err
	})
}

func insertReport(batch *pgx.Batch, sub Submission, r *spot.Record) {
	batch.Queue(`
		WITH added AS (
			INSERT INTO spots (title, description, lat, lng, area, category, severity, time_of_day, incident_date,
				source_url, created_at, last_confirmed_at, confirmations, moderation, hold,
				reporter_hash, network_hash, withdraw_hash)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
			RETURNING id
		)
		INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at)
		SELECT id, $16, $17, 1, $11 FROM added RETURNING spot_id`,
		r.Title, r.Description, r.Lat, r.Lng, r.Area, string(r.Category), r.Severity, string(r.TimeOfDay), r.IncidentDate,
		r.SourceURL, r.CreatedAt, r.LastConfirmedAt, r.Confirmations, string(r.Moderation), string(r.Hold),
		sub.Author.Person, sub.Author.Network, sub.TokenHash,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&r.ID) })
}
