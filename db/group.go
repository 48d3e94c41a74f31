package db

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// largestGroup keeps a shared transaction, and so its locks, short.
const largestGroup = 32

// errAlone has a write try again in a transaction of its own.
var errAlone = errors.New("cannot share a transaction")

// A quickWrite takes two round trips, which it shares with the others that arrived meanwhile, and so the flush to disk.
type quickWrite struct {
	spotID int64 // that it locks, or 0
	// read must not wait for a lock unless it is alone. If it could not have one, decide returns errAlone.
	read   func(batch *pgx.Batch, alone bool)
	decide func(batch *pgx.Batch, alone bool) error

	deadline time.Time
	err      error
	done     chan struct{}
}

type writeQueue struct {
	mu      sync.Mutex
	waiting []*quickWrite
	busy    bool
}

// writeQuickly returns once w is on disk. Like tx, it does not care whether the caller is still there.
func (s *Store) writeQuickly(w *quickWrite) error {
	w.deadline, w.done = time.Now().Add(workTimeout), make(chan struct{})
	s.writes.mu.Lock()
	s.writes.waiting = append(s.writes.waiting, w)
	if !s.writes.busy {
		s.writes.busy = true
		go s.writeGroups()
	}
	s.writes.mu.Unlock()

	if <-w.done; errors.Is(w.err, errAlone) {
		s.writeGroup([]*quickWrite{w}, true)
	}
	return w.err
}

func (s *Store) writeGroups() {
	for group := s.writes.next(); len(group) > 0; group = s.writes.next() {
		s.writeGroup(group, false)
		for _, w := range group {
			close(w.done)
		}
	}
}

// next takes at most one write for each spot, since a second would not see what the first has done.
func (q *writeQueue) next() (group []*quickWrite) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var later []*quickWrite
	locked := map[int64]bool{}
	for _, w := range q.waiting {
		if len(group) == largestGroup || locked[w.spotID] {
			later = append(later, w)
		} else {
			group, locked[w.spotID] = append(group, w), w.spotID != 0
		}
	}
	q.waiting, q.busy = later, len(group) > 0
	return group
}

// writeGroup sets each write's err. Time spent in the queue counts, so a stuck database cannot make it grow for ever.
func (s *Store) writeGroup(group []*quickWrite, alone bool) {
	err := s.within(context.Background(), time.Until(group[len(group)-1].deadline), func(ctx context.Context) error {
		return s.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { // the pool closes one left in a transaction
			var reads, writes pgx.Batch
			reads.Queue("BEGIN")
			for _, w := range group {
				w.read(&reads, alone)
			}
			if err := conn.SendBatch(ctx, &reads).Close(); err != nil {
				return err
			}
			for _, w := range group {
				w.err = w.decide(&writes, alone)
			}
			writes.Queue("COMMIT")
			return conn.SendBatch(ctx, &writes).Close()
		})
	})
	if _, rejected := errors.AsType[*pgconn.PgError](err); rejected && len(group) > 1 {
		err = errAlone // nothing was stored, and the fault may be one write's
	}
	for i := 0; err != nil && i < len(group); i++ {
		group[i].err = err
	}
}
