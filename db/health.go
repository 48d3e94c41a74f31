package db

import (
	"context"
	"sync"
	"time"
)

const (
	probeInterval = 500 * time.Millisecond
	probeTimeout  = 2 * time.Second
	probeLifetime = time.Second
)

// health is what the probe last found.
type health struct {
	mu       sync.Mutex
	up       context.Context // ends when an outage is noticed
	endUp    context.CancelFunc
	probedAt time.Time
	probed   chan struct{} // closed by the next result
}

func (h *health) init() {
	h.up, h.endUp = context.WithCancel(context.Background())
	h.probed = make(chan struct{})
}

func (h *health) uptime() context.Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.up
}

// record reports whether the result differs from the one before.
func (h *health) record(up bool) (changed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	changed = up != (h.up.Err() == nil)
	if !up {
		h.endUp()
	} else if changed {
		h.up, h.endUp = context.WithCancel(context.Background())
	}
	close(h.probed)
	h.probedAt, h.probed = time.Now(), make(chan struct{})
	return changed
}

// Watch probes Postgres until ctx ends. While it is down, the store's methods fail at once with [ErrUnavailable].
// onOutage gets the cause when an outage starts, and nil when it ends.
func (s *Store) Watch(ctx context.Context, onOutage func(error)) error {
	ticks := time.Tick(probeInterval)
	for {
		err := s.probe(ctx)
		if ctx.Err() == nil && s.health.record(err == nil) {
			onOutage(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
}

func (s *Store) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if s.side.Ping(ctx) == nil {
		return nil
	}
	// One dead connection is no outage, but it means that the others are probably dead too.
	s.pool.Reset()
	s.side.Reset()
	return s.side.Ping(ctx)
}

// Healthy reports whether Postgres answered within the last second. It shares the probe that [Store.Watch] runs.
func (s *Store) Healthy(ctx context.Context) bool {
	h := &s.health
	h.mu.Lock()
	settled, probed := h.up.Err() != nil || time.Since(h.probedAt) < probeLifetime, h.probed
	h.mu.Unlock()
	if !settled {
		select {
		case <-probed:
		case <-ctx.Done():
			return false
		}
	}
	return h.uptime().Err() == nil
}
