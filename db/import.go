package db

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// importPublishStep keeps the change log's lock short for servers that are running.
const importPublishStep = 10_000

// Importer is the transaction of one import.
type Importer struct {
	store *Store
	tx    pgx.Tx
	// Categories cannot change until the import ends.
	Categories *spot.CategoryList
}

// Import commits all that work adds, or nothing. Imports take turns; reports and votes do not wait for them.
func (s *Store) Import(ctx context.Context, work func(*Importer) error) error {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lockOn("imports")); err != nil {
			return fmt.Errorf("wait for another import: %w", err)
		}
		// Beginning a write locks the categories, and reads them.
		w := s.newWrite(ctx, tx.Conn(), time.Now())
		if err := w.flush(); err != nil {
			return err
		}
		return work(&Importer{store: s, tx: tx, Categories: w.rules.Categories})
	})
	// Left to the next server to start, the import would reach its event streams as news. But that server can do it,
	// so a failure here is none of the import's.
	for more := err == nil; more; {
		_, more, _ = s.PublishChanges(ctx, importPublishStep)
	}
	return err
}

// ImportSpots adds spots that need no checks. They keep their ids if the database has never held a spot.
func (s *Store) ImportSpots(ctx context.Context, spots []spot.Spot) error {
	return s.Import(ctx, func(im *Importer) error {
		var highest int64
		for i := range spots {
			highest = max(highest, spots[i].ID)
		}
		keepIDs, err := im.ReserveIDs(ctx, highest)
		if err != nil {
			return err
		}
		for part := range slices.Chunk(spots, importPublishStep) {
			copies := make([]*spot.Spot, len(part))
			for i, s := range part {
				if copies[i] = &s; !keepIDs {
					s.ID = 0
				}
			}
			if err := im.Add(ctx, copies, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

const selectSpotsEverHeld = `
	SELECT id, created_at, title, lat, lng, version = 1 FROM spots UNION ALL SELECT id, created_at, '', 0, 0, false FROM erased_spots`

// EachSpotEverHeld visits the id, creation time, title and position of every spot that the database holds or has held.
// An untouched one has not been erased, flagged or moderated.
func (im *Importer) EachSpotEverHeld(ctx context.Context, visit func(s *spot.Spot, untouched bool)) error {
	var (
		s         spot.Spot
		untouched bool
	)
	rows, _ := im.tx.Query(ctx, selectSpotsEverHeld)
	return eachRow(rows, []any{&s.ID, &s.CreatedAt, &s.Title, &s.Lat, &s.Lng, &untouched}, func() { visit(&s, untouched) })
}

// ReserveIDs keeps new reports from taking the ids up to highest, unless the database has ever held a spot.
func (im *Importer) ReserveIDs(ctx context.Context, highest int64) (reserved bool, err error) {
	// The lock waits out any report that has its id but is not yet visible. Rolling back to the savepoint frees it
	// at once, and leaves the sequence where it was put.
	savepoint, err := im.tx.Begin(ctx)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, savepoint.Rollback(ctx)) }()
	if _, err := savepoint.Exec(ctx, `LOCK TABLE spots IN SHARE MODE`); err != nil {
		return false, err
	}
	done, err := savepoint.Exec(ctx, `
		SELECT setval(ids, greatest($1, nextval(ids))) FROM pg_get_serial_sequence('spots', 'id') AS ids
		WHERE NOT EXISTS (`+selectSpotsEverHeld+`)`, highest)
	return done.RowsAffected() > 0, err
}

// Add stores spots under the name of their source, and gives a new id to each that has none.
func (im *Importer) Add(ctx context.Context, spots []*spot.Spot, source *string) error {
	if len(spots) == 0 {
		return nil
	}
	unnumbered := slices.DeleteFunc(slices.Clone(spots), func(s *spot.Spot) bool { return s.ID != 0 })
	var ids []int64
	err := im.tx.QueryRow(ctx, `
		SELECT ARRAY(SELECT nextval((SELECT pg_get_serial_sequence('spots', 'id')::regclass)) FROM generate_series(1, $1::int))`,
		len(unnumbered)).Scan(&ids)
	for i, id := range ids {
		unnumbered[i].ID = id
	}
	if err == nil {
		var r spot.Record
		copied := importedColumns(&r)
		fields := copied.fields()
		_, err = im.tx.CopyFrom(ctx, pgx.Identifier{"spots"}, copied.names(), pgx.CopyFromSlice(len(spots), func(i int) ([]any, error) {
			r = spot.Imported(*spots[i], spot.Rules{Categories: im.Categories})
			r.ImportSource = source
			return fields, nil
		}))
	}
	if err != nil {
		return fmt.Errorf("store spots: %w", err)
	}
	return nil
}

// importedColumns leaves out the columns that keep their default in every imported spot, since each one sent costs time.
func importedColumns(r *spot.Record) columns {
	unused := strings.Fields(`withheld moderation hold version flagged withdrawal_requested merged_into rejected_at reviewed_at
		confirmed_after_resolve reporter_hash network_hash withdraw_hash`)
	used := columns{{"id", &r.ID}}
	for _, column := range recordColumns(r) {
		if !slices.Contains(unused, column.name) {
			used = append(used, column)
		}
	}
	return used
}

// eachSpot is [queueSpots] in the import's transaction.
func (im *Importer) eachSpot(ctx context.Context, rest string, args []any, visit func(*spot.Spot)) error {
	var batch pgx.Batch
	queueSpots(&batch, rest, args, visit)
	return im.tx.SendBatch(ctx, &batch).Close()
}
