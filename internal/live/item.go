package live

import (
	"cmp"
	"slices"
	"time"
	"unique"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

// listItem is what it takes to select and order a spot, packed so that a scan reads one run of memory.
type listItem struct {
	entry                   *Entry
	point                   geo.Point
	id                      int64
	dated                   int64 // what Filter.Since is compared with
	lastActive              int64 // the last microsecond at which the spot is active
	day                     day   // of the incident, or else of the report
	class                   classSet
	category                uint16 // an index into itemCodec.categories
	severity                int8
	hasIncidentDate, seeded bool
}

// item adds what tiles, ETags, stats and hotspots need. Following the pointer to every entry would take ten times as long.
type item struct {
	listItem
	position  tile.Position
	hash      uint64
	area      unique.Handle[string]
	support   float64
	supportAt int64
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
		category, c.categories = len(c.categories), append(c.categories, e.Category)
	}
	it := item{
		listItem: listItem{
			entry: e, point: e.Point(), id: e.ID, dated: e.CreatedAt.UnixMicro(), lastActive: longAgo, day: dayOf(e.CreatedAt.In(c.zone)),
			class: classOf(&e.Spot), category: uint16(category), severity: int8(e.Severity), seeded: e.Seeded,
		},
		position: tile.Project(e.Point()), hash: e.hash, area: unique.Make(e.Area), support: e.Support, supportAt: e.SupportAt.UnixMicro(),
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

// weight is [spot.Spot.Weight] for a spot that is known to be active at that time.
func (c *itemCodec) weight(it *item, categories *spot.CategoryList, at time.Time) float64 {
	var s spot.Spot
	s.Category, s.Severity, s.Support, s.SupportAt = c.categories[it.category], int(it.severity), it.support, time.UnixMicro(it.supportAt)
	return s.Weight(categories, at)
}

func (it *item) key() key { return key{it.position, it.id} }

func (it *listItem) rank() rank { return rank{int(it.severity), it.id} }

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
