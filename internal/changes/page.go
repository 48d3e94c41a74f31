package changes

import (
	"context"
	"errors"

	"spotwatch/internal/live"
)

const pageSize = 1000

// Why a cursor cannot be followed.
var (
	ErrExpired = errors.New("cursor is too old, or from a history that the database has lost")
	ErrBehind  = errors.New("this replica has not reached the cursor")
)

// Page is a run of changes.
type Page struct {
	Spots   []*live.Entry
	Removed []int64
	Cursor  Cursor
	More    bool
}

// Head is the cursor of a client that holds the map as it is now.
func (f *Follower) Head() Cursor {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return Cursor{LogPosition: f.log.head, Hour: hourOf(f.asOf)}
}

// After returns what changed after cursor, which may come from any replica. Its error is [ErrExpired] or [ErrBehind].
func (f *Follower) After(ctx context.Context, cursor Cursor) (Page, error) {
	if cursor == (Cursor{}) {
		cursor = f.Head()
		cursor.Seq = 0
	} else if cursor.expired(f.now()) {
		return Page{}, ErrExpired
	}
	page, reached := f.page(cursor)
	if reached && (!page.More || page.Cursor.Seq != cursor.Seq) {
		return page, nil
	}
	// Either the cursor came from a replica that is ahead of this one, or changes are still waiting to be published.
	current := f.Refresh(ctx)
	switch page, reached = f.page(cursor); {
	case reached:
		return page, nil
	case current:
		return Page{}, ErrExpired
	default:
		return Page{}, ErrBehind
	}
}

// Behind is the most changes that can follow cursor.
func (f *Follower) Behind(cursor Cursor) int {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return int(min(f.log.head.Seq-max(cursor.Seq, 0), int64(f.log.spotAt.Len())))
}

func (f *Follower) page(cursor Cursor) (page Page, reached bool) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if !f.log.passedThrough(cursor.LogPosition) {
		return Page{}, false
	}
	page = Page{Cursor: cursor, More: f.backlog}
	page.Cursor.Epoch = f.log.head.Epoch
	f.log.spotAt.Ascend(cursor.Seq+1, func(seq, id int64) bool {
		if len(page.Spots)+len(page.Removed) == pageSize {
			page.More = true
			return false
		}
		if entry := f.spots.Get(id); entry != nil {
			page.Spots = append(page.Spots, entry)
		} else {
			page.Removed = append(page.Removed, id)
		}
		page.Cursor.Seq = seq
		return true
	})
	if !page.More {
		page.Cursor = Cursor{LogPosition: f.log.head, Hour: hourOf(f.asOf)}
	}
	return page, true
}
