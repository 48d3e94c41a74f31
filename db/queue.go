package db

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

const (
	// selectCases shows the newest 50 flags of a spot, which is more than anyone reads.
	selectCases = `
		SELECT ` + recordColumns + `, encode(reporter_hash, 'hex'), encode(network_hash, 'hex'),
			CASE WHEN flagged THEN (
				SELECT json_agg(flag) FROM (
					SELECT reason, note, created_at FROM flags
					WHERE spot_id = spots.id AND closed_at IS NULL ORDER BY id DESC LIMIT 50) flag)
			END
		FROM spots `
	selectCase = selectCases + `WHERE id = $1`

	// searchWindow is how many of the newest spots a search reads before it turns to the index. A common word
	// fills a page from them, and a rarer one costs only its entries in the index.
	searchWindow = 1000
	// wordsStep keeps each statement short after a large import.
	wordsStep = 2000
)

// inQueue has the condition of each queue, as its index has it.
var inQueue = map[spot.Queue]string{
	spot.QueuePending:  `moderation = 'pending'`,
	spot.QueueFlagged:  `flagged`,
	spot.QueueDisputed: `dispute_open`,
	spot.QueueAll:      `true`,
}

func scanCase(row pgx.Row, c *spot.Case) error {
	err := scanRecord(row, &c.Record, &c.Reporter, &c.Network, &c.Flags)
	if c.Flags == nil {
		c.Flags = []spot.OpenFlag{}
	}
	for i := range c.Flags {
		inUTC(&c.Flags[i].CreatedAt)
	}
	return err
}

// Case returns a spot in any state, or [spot.ErrNotFound].
func (s *Store) Case(ctx context.Context, id int64) (c spot.Case, err error) {
	err = s.do(ctx, func(ctx context.Context) error { return scanCase(s.pool.QueryRow(ctx, selectCase, id), &c) })
	return c, err
}

// CaseFilter narrows a queue. Its other fields may be empty.
type CaseFilter struct {
	Queue             spot.Queue
	Words             string // each must start a word of the title, area or description
	Reporter, Network []byte
}

// Cases returns spots in any state, newest first.
func (s *Store) Cases(ctx context.Context, filter CaseFilter, page Page) (cases []spot.Case, err error) {
	args := []any{page.bound(), page.Size}
	bind := func(value any) string {
		args = append(args, value)
		return fmt.Sprintf("$%d", len(args))
	}
	path, queued := walkByID, inQueue[filter.Queue]
	switch {
	case filter.Reporter != nil:
		if filter.Network != nil {
			queued += ` AND network_hash = ` + bind(filter.Network)
		}
		// One reporter has few spots, so the other conditions are hidden from their wider indexes.
		path, queued = walkWithin(`reporter_hash`, bind(filter.Reporter)), `coalesce(`+queued+`, false)`
	case filter.Network != nil:
		path = walkWithin(`network_hash`, bind(filter.Network))
	}
	path = path.and(queued)
	if filter.Words != "" {
		if err := s.IndexWords(ctx); err != nil {
			return nil, err
		}
		path = matchingWords(path, bind(filter.Words))
	}
	err = s.readPage(ctx, selectCases+path.String()+` LIMIT $2`, args, func(rows pgx.Rows) (err error) {
		cases, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (c spot.Case, err error) {
			err = scanCase(row, &c)
			return c, err
		})
		return err
	})
	return cases, err
}

// matchingWords narrows path to one page of a search. The union's second half runs only if the first falls short.
func matchingWords(path walk, words string) walk {
	return walk{order: walkByID.order, where: fmt.Sprintf(`id = ANY (ARRAY(
		WITH recent AS MATERIALIZED (SELECT id FROM spots %[4]s LIMIT %[3]d)
		SELECT id FROM recent WHERE (SELECT words FROM spot_words WHERE spot_id = id) @@ (SELECT words_query(%[2]s))
		UNION ALL (
			SELECT older.id FROM (
				SELECT spot_id AS id FROM spot_words
				WHERE words @@ (SELECT words_query(%[2]s)) AND (SELECT count(*) FROM recent) = %[3]d
				ORDER BY spot_id + 0 DESC OFFSET 0) older
			WHERE older.id < (SELECT min(id) FROM recent) AND (SELECT %[1]s FROM spots WHERE id = older.id))
		LIMIT $2))`, path.where, words, searchWindow, path)}
}

// IndexWords brings the moderators' search up to date. A search does so itself, so calling it only saves a wait.
func (s *Store) IndexWords(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = s.do(ctx, func(ctx context.Context) error {
			return s.pool.QueryRow(ctx, `SELECT index_spot_words($1)`, wordsStep).Scan(&more)
		})
	}
	return err
}

// QueueLengths counts the spots that wait in each queue, up to most.
func (s *Store) QueueLengths(ctx context.Context, most int) (map[spot.Queue]int, error) {
	count := func(queue spot.Queue) string {
		return `(SELECT count(*) FROM (SELECT FROM spots WHERE ` + inQueue[queue] + ` ORDER BY id DESC LIMIT $1) waiting)`
	}
	var pending, flagged, disputed int
	err := s.readPage(ctx, `SELECT `+count(spot.QueuePending)+`, `+count(spot.QueueFlagged)+`, `+count(spot.QueueDisputed),
		[]any{most}, func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&pending, &flagged, &disputed}, func() error { return nil })
			return err
		})
	return map[spot.Queue]int{spot.QueuePending: pending, spot.QueueFlagged: flagged, spot.QueueDisputed: disputed}, err
}
