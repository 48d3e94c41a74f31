package live

import (
	"cmp"
	"unique"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

// item is what queries ask of an entry, packed so that scanning a leaf reads one run of memory.
type item struct {
	entry      *Entry
	point      geo.Point
	position   tile.Position
	id         int64
	hash       uint64
	category   unique.Handle[spot.Category]
	dated      int64 // what Filter.Since is compared with
	lastActive int64 // the last microsecond at which the spot is active
	incident   day
	class      classSet
	severity   int32
}

func newItem(e *Entry) item {
	it := item{
		entry: e, point: e.Point(), position: tile.Project(e.Point()), id: e.ID, hash: e.hash,
		category: unique.Make(e.Category), dated: e.CreatedAt.UnixMicro(), lastActive: longAgo,
		incident: noDay, class: classOf(&e.Spot), severity: int32(e.Severity),
	}
	if e.Active() {
		it.lastActive = never
	}
	if e.IncidentDate != nil {
		it.incident = parseDay(*e.IncidentDate, noDay)
	}
	return it
}

func (it *item) key() key { return key{it.position, it.id} }

func (it *item) rank() rank { return rank{int(it.severity), it.id} }

func compareItems(a, b item) int { return a.rank().compare(b.rank()) }

// rank is a spot's place in the list: by severity, then id, both descending.
type rank struct {
	severity int
	id       int64
}

func (r rank) compare(other rank) int {
	if r.severity != other.severity {
		return other.severity - r.severity
	}
	return cmp.Compare(other.id, r.id)
}
