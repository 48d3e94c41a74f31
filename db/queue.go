package db

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// wordsStep keeps each statement short after a large import.
const wordsStep = 2000

// waitingSince has the queues that spots wait in, each with the column that says since when.
var waitingSince = map[spot.Queue]string{
	spot.QueuePending: "queued_at", spot.QueueFlagged: "queued_at", spot.QueueDisputed: "queued_at", spot.QueueNew: "created_at", spot.QueueStale: "stale_at",
}

// inQueue adds the condition of a queue, as its index has it.
func (q *keysetQuery) inQueue(queue spot.Queue, now time.Time) {
	switch queue {
	case spot.QueuePending:
		q.where(`moderation = 'pending'`)
	case spot.QueueFlagged:
		q.where(`flagged`)
	case spot.QueueDisputed:
		q.where(`dispute_open`)
	case spot.QueueNew:
		q.where(`moderation = 'approved' AND reviewed_at IS NULL AND withdraw_hash IS NOT NULL`)
	case spot.QueueStale:
		q.where(`stale_at <= %[1]s AND fades_at > %[1]s`, now)
	}
}

// QueueFilter narrows a queue. Its other fields may be empty.
type QueueFilter struct {
	Queue             spot.Queue
	Words             string // each must start a word of the title, area or description
	Source            string // the name given to an import
	Reporter, Network []byte
}

// Queue returns spots in any state, newest first.
func (s *Store) Queue(ctx context.Context, filter QueueFilter, page Page, now time.Time) (records []*spot.Record, err error) {
	query := page.query("id")
	query.inQueue(filter.Queue, now)
	if filter.Reporter != nil {
		query.within(`reporter_hash`, filter.Reporter)
	}
	if filter.Network != nil {
		query.within(`network_hash`, filter.Network)
	}
	if filter.Source != "" {
		query.where(`import_source = %s`, filter.Source)
	}
	if filter.Words != "" {
		if err := s.IndexWords(ctx); err != nil {
			return nil, err
		}
		query.where(`id IN (SELECT spot_id FROM spot_words WHERE words @@ words_query(%s))`, filter.Words)
	}
	if records, err = selectAll(ctx, s.pool, scanRecord, selectRecords+query.String(), query.args...); err != nil {
		return nil, err
	}
	var batch pgx.Batch
	queueVotesAndFlags(&batch, &records, idsOf(records))
	return records, s.pool.send(ctx, &batch)
}

// IndexWords brings the moderators' search up to date. A search does so itself, so calling it only saves a wait.
func (s *Store) IndexWords(ctx context.Context) error {
	return s.whileMore(ctx, `SELECT index_spot_words($1)`, wordsStep)
}

// QueueLengths counts the spots that wait in each queue, up to limit.
func (s *Store) QueueLengths(ctx context.Context, limit int, now time.Time) (map[spot.Queue]*int, error) {
	var batch pgx.Batch
	lengths := map[spot.Queue]*int{}
	for queue := range waitingSince {
		query := Page{Size: limit}.query("id")
		query.inQueue(queue, now)
		lengths[queue] = new(int)
		queueRow(&batch, `SELECT count(*) FROM (SELECT FROM spots `+query.String()+`) waiting`, query.args, lengths[queue])
	}
	return lengths, s.pool.send(ctx, &batch)
}

// MeasureQueues tells report how many spots wait in each queue, and how long the oldest has.
func (s *Store) MeasureQueues(ctx context.Context, now time.Time, report func(queue string, length int, age time.Duration)) error {
	var (
		batch  pgx.Batch
		length int
		oldest *time.Time
	)
	for queue, since := range waitingSince {
		query := Page{Size: math.MaxInt32}.query("id")
		query.inQueue(queue, now)
		queueEach(&batch, `SELECT count(*), min(coalesce(`+since+`, created_at)) FROM (SELECT * FROM spots `+query.String()+`) waiting`,
			query.args, []any{&length, &oldest}, func() { report(string(queue), length, now.Sub(*cmp.Or(oldest, &now))) })
	}
	return s.pool.send(ctx, &batch)
}
