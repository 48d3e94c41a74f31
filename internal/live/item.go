package live

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

// item is what queries ask of an entry, packed so that scanning a leaf reads one run of memory.
type item struct {
	entry                   *Entry
	point                   geo.Point
	position                tile.Position
	id                      int64
	hash                    uint64
	area                    unique.Handle[string]
	dated                   int64 // what Filter.Since is compared with
	lastActive              int64 // the last microsecond at which the spot is active
	day                     day   // of the incident, or else of the report
	class                   classSet
	category                uint16 // an index into itemCodec.categories
	severity                int8
	hasIncidentDate, seeded bool
}

// itemCodec is what it takes to turn a spot's fields into an item's.
type itemCodec struct {
	zone *time.Location
	// categories lists those met so far. It only grows, so earlier snapshots can share it.
	categories []spot.Category
}

func (c *itemCodec) newItem(e *Entry) item {
	category := slices.Index(c.categories, e.Category)
	if category < 0 {
		category, c.categories = len(c.categories), append(c.categories, spot.Category(strings.Clone(string(e.Category))))
	}
	it := item{
		entry: e, point: e.Point(), position: tile.Project(e.Point()), id: e.ID, hash: e.hash,
		dated: e.CreatedAt.UnixMicro(), lastActive: longAgo, day: dayOf(e.CreatedAt.In(c.zone)),
		class: classOf(&e.Spot), category: uint16(category), severity: int8(e.Severity),
		area: unique.Make(e.Area), seeded: e.Seeded,
	}
	switch {
	case !e.ActiveAt(time.Time{}): // it has no support, so it never was
	case e.FadesAt == nil:
		it.lastActive = never
	default:
		it.lastActive = e.FadesAt.UnixMicro() - 1
	}
	if e.IncidentDate != nil {
		it.day, it.hasIncidentDate = parseDay(*e.IncidentDate, it.day), true
		if e.Seeded { // the incident may have been at any time of its day
			it.dated = min(it.dated, (it.day+1).start(c.zone).UnixMicro()-1)
		}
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
