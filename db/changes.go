package db

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// loadTimeout allows for millions of spots.
const loadTimeout = 5 * time.Minute

// PublishChanges numbers up to limit committed changes. It returns the head of the log, and whether changes may be left.
func (s *Store) PublishChanges(ctx context.Context, limit int) (head spot.Position, more bool, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		return s.side.QueryRow(ctx, `SELECT head_epoch, head_seq, more FROM publish_changes($1)`, limit).
			Scan(&head.Epoch, &head.Seq, &more)
	})
	return head, more, err
}

// PastEpochs returns the last number of each epoch of the log that leads up to the current one.
func (s *Store) PastEpochs(ctx context.Context, current [16]byte) (lastSeqs map[[16]byte]int64, err error) {
	lastSeqs = map[[16]byte]int64{}
	err = s.do(ctx, func(ctx context.Context) error {
		var end spot.Position
		rows, _ := s.side.Query(ctx, `SELECT epoch, last_seq FROM past_epochs WHERE leads_to = $1`, current)
		_, err := pgx.ForEachRow(rows, []any{&end.Epoch, &end.Seq}, func() error {
			lastSeqs[end.Epoch] = end.Seq
			return nil
		})
		return err
	})
	return lastSeqs, err
}

// ChangesAfter returns the first changes after seq, in order, and those of their spots that are public.
func (s *Store) ChangesAfter(ctx context.Context, seq int64, limit int) (changes []spot.Change, public []spot.Spot, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		// The join is lateral so that it stays an index look-up, however stale the planner's statistics are.
		rows, _ := s.side.Query(ctx, `
			SELECT `+spotColumns+`, seq, spot_id
			FROM (SELECT seq, spot_id FROM changes WHERE seq > $1 ORDER BY seq LIMIT $2) AS page
			LEFT JOIN LATERAL (SELECT * FROM spots WHERE id = spot_id AND moderation = 'approved' LIMIT 1) AS spots ON true
			ORDER BY seq`, seq, limit)
		changes, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (change spot.Change, err error) {
			if values := row.RawValues(); values[0] == nil {
				skipSpot := make([]any, len(values)-2)
				err = row.Scan(append(skipSpot, &change.Seq, &change.SpotID)...)
				return change, err
			}
			public = append(public, spot.Spot{})
			err = scanSpot(row, &public[len(public)-1], &change.Seq, &change.SpotID)
			return change, err
		})
		return err
	})
	return changes, public, err
}

// LoadMap returns the whole log and every public spot, as they stood at head.
func (s *Store) LoadMap(ctx context.Context) (head spot.Position, changes []spot.Change, public []spot.Spot, err error) {
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = s.within(ctx, loadTimeout, func(ctx context.Context) error {
		return pgx.BeginTxFunc(ctx, s.side, snapshot, func(tx pgx.Tx) error {
			if err := tx.QueryRow(ctx, `SELECT epoch, seq FROM change_head`).Scan(&head.Epoch, &head.Seq); err != nil {
				return err
			}
			rows, _ := tx.Query(ctx, `SELECT seq, spot_id FROM changes`)
			changes, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (change spot.Change, err error) {
				err = row.Scan(&change.Seq, &change.SpotID)
				return change, err
			})
			if err != nil {
				return err
			}
			rows, _ = tx.Query(ctx, `SELECT `+spotColumns+` FROM spots WHERE moderation = 'approved'`)
			public, err = pgx.AppendRows(make([]spot.Spot, 0, len(changes)), rows, func(row pgx.CollectableRow) (s spot.Spot, err error) {
				err = scanSpot(row, &s)
				return s, err
			})
			return err
		})
	})
	return head, changes, public, err
}

// ListenForChanges calls onHead each time any replica publishes, until ctx ends or its connection is lost.
func (s *Store) ListenForChanges(ctx context.Context, onHead func(seq int64)) error {
	conn, err := pgx.ConnectConfig(ctx, s.side.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `LISTEN spot_changes`); err != nil {
		return err
	}
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		if seq, err := strconv.ParseInt(notice.Payload, 10, 64); err == nil {
			onHead(seq)
		}
	}
}
