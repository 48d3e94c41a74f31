package db

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	roadChunkBytes = 1 << 20
	// readRoadsTimeout allows for a large country over a slow link.
	readRoadsTimeout = 10 * time.Minute
)

// deleteRoads first waits for any other load, which would otherwise leave two sets of roads. Readers do not wait.
const deleteRoads = `LOCK TABLE roads IN EXCLUSIVE MODE; DELETE FROM roads`

// ErrRoadsReplaced means that the roads asked for have just been replaced or dropped.
var ErrRoadsReplaced = errors.New("the roads were replaced while they were being read")

// RoadsInfo describes the built-in roads. Its zero value means that none are loaded.
type RoadsInfo struct {
	ID         string // new with each load
	Source     string
	LoadedAt   time.Time
	Junctions  int
	Kilometers float64
	Places     int
}

// RoadsInfo describes the roads that are loaded now.
func (s *Store) RoadsInfo(ctx context.Context) (RoadsInfo, error) {
	found, err := selectAll(ctx, s.pool, pgx.RowToStructByName[RoadsInfo], `SELECT id, source, loaded_at, junctions, kilometers, places FROM roads`)
	return firstOr(nil, found, err)
}

// ReplaceRoads stores what encode writes in place of any earlier roads, and ignores info.ID. It is one transaction, so
// the earlier roads stay if it fails or the process dies.
func (s *Store) ReplaceRoads(ctx context.Context, info RoadsInfo, encode func(io.Writer) error) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, deleteRoads); err != nil {
			return err
		}
		chunks := &chunkWriter{ctx: ctx, tx: tx}
		err := tx.QueryRow(ctx, `INSERT INTO roads (source, loaded_at, junctions, kilometers, places) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
			info.Source, info.LoadedAt, info.Junctions, info.Kilometers, info.Places).Scan(&chunks.roadsID)
		if err != nil {
			return err
		}
		buffered := bufio.NewWriterSize(chunks, roadChunkBytes)
		if err := encode(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// DropRoads removes the roads, and reports whether there were any.
func (s *Store) DropRoads(ctx context.Context) (dropped bool, err error) {
	result, err := s.pool.Exec(ctx, deleteRoads)
	return result.RowsAffected() > 0, err
}

// ReadRoads hands decode the bytes of the roads with that id, as one snapshot, or returns ErrRoadsReplaced.
func (s *Store) ReadRoads(ctx context.Context, id string, decode func(io.Reader) error) error {
	return s.pool.within(ctx, readRoadsTimeout, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, `SELECT data FROM road_chunks WHERE roads_id = $1 ORDER BY position`, id)
		defer rows.Close()
		chunks := &chunkReader{rows: rows}
		err := decode(chunks)
		switch rows.Close(); {
		case rows.Err() != nil:
			return rows.Err()
		case chunks.count == 0:
			return ErrRoadsReplaced
		default:
			return err
		}
	})
}

type chunkWriter struct {
	ctx     context.Context
	tx      pgx.Tx
	roadsID string
	count   int
}

func (w *chunkWriter) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, roadChunkBytes) {
		w.count++
		if _, err := w.tx.Exec(w.ctx, `INSERT INTO road_chunks VALUES ($1, $2, $3)`, w.roadsID, w.count, chunk); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

type chunkReader struct {
	rows   pgx.Rows
	unread []byte
	count  int
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		if !r.rows.Next() {
			return 0, io.EOF
		}
		r.count++
		if err := r.rows.Scan(&r.unread); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
