package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// CastVote stores a new or changed vote. It returns [spot.ErrNotFound] or [spot.ErrSameVote].
func (s *Store) CastVote(id int64, voter spot.Author, vote spot.Vote, now time.Time) (spot.Spot, error) {
	var (
		r        spot.Record
		standing spot.Standing
	)
	read := func(batch *pgx.Batch, alone bool) { lockStanding(batch, id, voter, alone, &r, &standing) }
	err := s.writeQuickly(&quickWrite{spotID: id, read: read, decide: func(write *pgx.Batch, alone bool) error {
		if r.ID == 0 && !alone {
			return errAlone
		}
		if err := r.CastVote(standing, vote, now); err != nil {
			return err
		}
		write.Queue(`
			WITH vote AS (
				INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT (spot_id, voter_hash) DO UPDATE SET value = $4, cast_at = $5, voided_by = NULL
			)
			UPDATE spots SET confirmations = $6, denials = $7, last_confirmed_at = $8, dispute_open = $9 WHERE id = $1`,
			id, voter.Person, voter.Network, int16(vote), now, r.Confirmations, r.Denials, r.LastConfirmedAt, r.DisputeOpen)
		return nil
	}})
	return r.Spot, err
}

// lockStanding locks a spot into r, then reads the voter's standing: two voters could otherwise miss each other's vote.
// r is left empty if there is no such spot or, unless wait is set, if another transaction has it.
func lockStanding(batch *pgx.Batch, id int64, voter spot.Author, wait bool, r *spot.Record, standing *spot.Standing) {
	lock := lockRecord + ` SKIP LOCKED`
	if wait {
		lock = lockRecord
	}
	*r = spot.Record{}
	batch.Queue(lock, id).QueryRow(func(row pgx.Row) error {
		if err := scanRecord(row, r); !errors.Is(err, spot.ErrNotFound) {
			return err
		}
		return nil
	})
	batch.Queue(`
		WITH own AS (SELECT value, voided_by, network_hash FROM votes WHERE spot_id = $1 AND voter_hash = $2)
		SELECT coalesce((SELECT value FROM own), 0), EXISTS (SELECT FROM own WHERE voided_by IS NOT NULL),
			count(*) FILTER (WHERE value = 1), count(*) FILTER (WHERE value = -1)
		FROM votes
		WHERE spot_id = $1 AND network_hash = coalesce((SELECT network_hash FROM own), $3) AND voided_by IS NULL`,
		id, voter.Person, voter.Network,
	).QueryRow(func(row pgx.Row) error {
		return row.Scan((*int)(&standing.Vote), &standing.Voided, &standing.Network.Confirmations, &standing.Network.Denials)
	})
}

// VotesOf returns a person's votes on public spots, by spot id.
func (s *Store) VotesOf(ctx context.Context, person []byte) (map[int64]spot.Vote, error) {
	votes := map[int64]spot.Vote{}
	err := s.do(ctx, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, `
			SELECT spot_id, value FROM votes JOIN spots ON spots.id = spot_id
			WHERE voter_hash = $1 AND moderation = 'approved'`, person)
		var (
			id   int64
			vote spot.Vote
		)
		_, err := pgx.ForEachRow(rows, []any{&id, &vote}, func() error {
			votes[id] = vote
			return nil
		})
		return err
	})
	return votes, err
}
