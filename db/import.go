package db

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// importPublishStep keeps the change log's lock short for servers that are running.
const importPublishStep = 10_000

// Importer is the transaction of one import.
type Importer struct {
	tx pgx.Tx
	// Categories cannot change until the import ends.
	Categories *spot.CategoryList
}

// Import commits all that work adds, or nothing. Imports take turns; reports and votes do not wait for them.
func (s *Store) Import(ctx context.Context, work func(*Importer) error) error {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock('imports'::regclass::oid::integer, 0)`); err != nil {
			return fmt.Errorf("wait for another import: %w", err)
		}
		im := &Importer{tx: tx}
		err := s.writeWithin(ctx, tx, time.Now(), func(w *write) error {
			err := w.flush()
			im.Categories = w.rules.Categories
			return err
		})
		if err != nil {
			return err
		}
		return work(im)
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
		return im.copySpots(ctx, len(spots), func(i int) *spot.Spot { return &spots[i] }, keepIDs && highest > 0)
	})
}

// fingerprintBytes is the size of a packed [spot.ImportedRow].
const fingerprintBytes = 16

// History returns every row that was imported before.
func (im *Importer) History(ctx context.Context) (history []spot.ImportedRow, err error) {
	var packed []byte
	rows, _ := im.tx.Query(ctx, `SELECT fingerprints FROM imports ORDER BY imported_at`)
	_, err = pgx.ForEachRow(rows, []any{&packed}, func() error {
		history = slices.Grow(history, len(packed)/fingerprintBytes)
		for one := range slices.Chunk(packed, fingerprintBytes) {
			row := spot.ImportedRow{IDHash: binary.BigEndian.Uint64(one), ValuesHash: binary.BigEndian.Uint64(one[8:])}
			if row.IDHash == 1 { // The first release marked an empty id so.
				row.IDHash = 0
			}
			history = append(history, row)
		}
		return nil
	})
	return history, err
}

// SaveHistory replaces what History returns.
func (im *Importer) SaveHistory(ctx context.Context, history []spot.ImportedRow) error {
	packed := make([]byte, 0, len(history)*fingerprintBytes)
	for _, row := range history {
		packed = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(packed, row.IDHash), row.ValuesHash)
	}
	_, err := im.tx.Exec(ctx, `WITH replaced AS (DELETE FROM imports) INSERT INTO imports (fingerprints) VALUES ($1)`, packed)
	return err
}

const selectSpotsEverHeld = `SELECT id, created_at, lat, lng FROM spots UNION ALL SELECT id, created_at, NULL, NULL FROM erased_spots`

// EachSpotEverHeld visits every spot that the database holds or has held. An erased one has no position.
func (im *Importer) EachSpotEverHeld(ctx context.Context, visit func(id int64, createdAt time.Time, at *geo.Point)) error {
	var (
		id        int64
		createdAt time.Time
		lat, lng  pgtype.Float8
	)
	rows, _ := im.tx.Query(ctx, selectSpotsEverHeld)
	_, err := pgx.ForEachRow(rows, []any{&id, &createdAt, &lat, &lng}, func() error {
		var at *geo.Point
		if lat.Valid {
			at = &geo.Point{Lat: lat.Float64, Lng: lng.Float64}
		}
		visit(id, createdAt, at)
		return nil
	})
	return err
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

// Add gives a new id to each spot that has none.
func (im *Importer) Add(ctx context.Context, spots []*spot.Spot) error {
	for _, withID := range []bool{true, false} {
		var part []*spot.Spot
		for _, s := range spots {
			if (s.ID != 0) == withID {
				part = append(part, s)
			}
		}
		if err := im.copySpots(ctx, len(part), func(i int) *spot.Spot { return part[i] }, withID); err != nil {
			return err
		}
	}
	return nil
}

func (im *Importer) copySpots(ctx context.Context, count int, at func(int) *spot.Spot, withID bool) error {
	if count == 0 {
		return nil
	}
	var r spot.Record
	copied := recordColumns(&r)
	if withID {
		copied = append(copied, columns{{"id", &r.ID}}...)
	}
	fields := copied.fields()
	_, err := im.tx.CopyFrom(ctx, pgx.Identifier{"spots"}, copied.names(), pgx.CopyFromSlice(count, func(i int) ([]any, error) {
		r = spot.Imported(*at(i), spot.Rules{Categories: im.Categories})
		return fields, nil
	}))
	if err != nil {
		return fmt.Errorf("store spots: %w", err)
	}
	return nil
}
