package roads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"spotwatch/db"
	"spotwatch/internal/graph"
	"spotwatch/internal/wait"
)

const pollInterval = time.Second

// Watcher keeps the stored roads in memory. It switches to new ones only when they are ready, so no request waits or fails.
type Watcher struct {
	store    *db.Store
	onChange func(*Network)
	current  atomic.Pointer[Network]

	refreshing sync.Mutex
	lastID     string
}

// NewWatcher returns a watcher with no roads yet. It passes each new network to onChange, or nil when they are dropped.
func NewWatcher(store *db.Store, onChange func(*Network)) *Watcher {
	return &Watcher{store: store, onChange: onChange}
}

// Current is the network in use, or nil.
func (w *Watcher) Current() *Network { return w.current.Load() }

// Run refreshes every second until ctx ends.
func (w *Watcher) Run(ctx context.Context, onError func(error)) {
	for wait.For(ctx, pollInterval) == nil {
		if err := w.Refresh(ctx); err != nil {
			onError(err)
		}
	}
}

// Refresh takes the stored roads if they have changed. After an error, those in use stay. Roads that this version cannot
// read give graph.ErrFormat, once.
func (w *Watcher) Refresh(ctx context.Context) error {
	w.refreshing.Lock()
	defer w.refreshing.Unlock()
	for {
		if err := w.refresh(ctx); !errors.Is(err, db.ErrRoadsReplaced) {
			return err
		}
	}
}

func (w *Watcher) refresh(ctx context.Context) error {
	info, err := w.store.RoadsInfo(ctx)
	if err != nil || info.ID == w.lastID {
		return err
	}
	var network *Network
	if info.ID != "" {
		err = w.store.ReadRoads(ctx, info.ID, func(r io.Reader) (err error) {
			network, err = decode(r)
			return err
		})
	}
	if errors.Is(err, graph.ErrFormat) {
		w.lastID = info.ID
		return fmt.Errorf("%w: run `spotwatch roads load` again", graph.ErrFormat)
	} else if err != nil {
		return err
	}
	w.lastID = info.ID
	w.onChange(network)
	w.current.Store(network)
	debug.FreeOSMemory() // a country's old roads and the garbage of decoding are hundreds of megabytes
	return nil
}
