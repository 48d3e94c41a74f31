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
func (s *Store) PublishChanges(ctx context.Context, limit int) (head spot.LogPosition, more bool, err error) {
	// Naming a table first makes the statement wait for a restore before it looks up the function, which a restore replaces.
	const publish = `WITH after_restore AS (TABLE change_outbox) SELECT head_epoch, head_seq, more FROM publish_changes($1)`
	err = s.follower.row(ctx, publish, []any{limit}, &head.Epoch, &head.Seq, &more)
	return head, more, err
}

// PastEpochs returns the end of each epoch of the log that leads up to the current one.
func (s *Store) PastEpochs(ctx context.Context, current [16]byte) ([]spot.LogPosition, error) {
	return selectAll(ctx, s.follower, pgx.RowToStructByPos[spot.LogPosition], `SELECT epoch, last_seq FROM past_epochs WHERE leads_to = $1`, current)
}

// ChangesAfter returns the first changes after seq, in order, and those of their spots that are public.
func (s *Store) ChangesAfter(ctx context.Context, seq int64, limit int) (changes []spot.Change, public []spot.Spot, err error) {
	scan := func(row pgx.CollectableRow) (change spot.Change, err error) {
		if values := row.RawValues(); values[0] == nil {
			skipSpot := make([]any, len(values)-2)
			err = row.Scan(append(skipSpot, &change.Seq, &change.SpotID)...)
			return change, err
		}
		var changed spot.Spot
		err = row.Scan(publicColumns(&changed).fields(&changed.ID, &change.Seq, &change.SpotID)...)
		public = append(public, asPublic(changed))
		return change, err
	}
	// The join is lateral so that it stays an index look-up, however stale the planner's statistics are.
	changes, err = selectAll(ctx, s.follower, scan, `
		SELECT `+spotColumns+`, seq, spot_id
		FROM (SELECT seq, spot_id FROM changes WHERE seq > $1 ORDER BY seq LIMIT $2) AS page
		LEFT JOIN LATERAL (SELECT * FROM spots WHERE id = spot_id AND moderation = 'approved' LIMIT 1) AS spots ON true
		ORDER BY seq`, seq, limit)
	return changes, public, err
}

// LoadMap returns the whole log and every public spot, as they stood at head.
func (s *Store) LoadMap(ctx context.Context) (head spot.LogPosition, changes []spot.Change, public []spot.Spot, err error) {
	var (
		batch  pgx.Batch
		change spot.Change
	)
	batch.Queue(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`)
	queueRow(&batch, `SELECT epoch, seq FROM change_head`, nil, &head.Epoch, &head.Seq)
	queueEach(&batch, `SELECT seq, spot_id FROM changes`, nil, []any{&change.Seq, &change.SpotID}, func() { changes = append(changes, change) })
	queueSpots(&batch, `WHERE moderation = 'approved'`, nil, func(next *spot.Spot) {
		if public == nil {
			public = make([]spot.Spot, 0, len(changes)) // the log has an entry for nearly every spot
		}
		public = append(public, asPublic(*next))
	})
	batch.Queue(`COMMIT`)
	err = s.follower.within(ctx, loadTimeout, func(ctx context.Context) error { return s.follower.SendBatch(ctx, &batch).Close() })
	return head, changes, public, err
}

// ListenForChanges calls onHead each time any replica publishes, until ctx ends or its connection is lost.
func (s *Store) ListenForChanges(ctx context.Context, onHead func(seq int64)) error {
	conn, err := pgx.ConnectConfig(ctx, s.follower.Config().ConnConfig)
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
