package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"spotwatch/db"
	"spotwatch/internal/spot"
)

// UnnamedSource is the name under which spots are filed if their import has no Source.
const UnnamedSource = "unnamed"

// update applies rows to the spots that they became, by id.
func (im *importer) update(ctx context.Context, c *columns, rows map[int64]*checkedRow) error {
	updates := map[int64]*spot.ImportUpdate{}
	for id, r := range rows {
		u := &spot.ImportUpdate{Report: r.spot.Report, AreaIsDerived: !c.gives(fieldArea)}
		for _, f := range []field{fieldDescription, fieldIncidentDate, fieldSourceURL, fieldTimeOfDay} {
			if !c.gives(f) && (f != fieldTimeOfDay || u.TimeOfDay == spot.AnyTime) {
				u.Omitted = append(u.Omitted, f.String())
			}
		}
		updates[id] = u
	}
	changed, overruled, err := im.target.CompareUpdates(ctx, updates, im.Region.Bounds)
	im.Updated, im.Unchanged, im.overruled = im.Updated+len(changed), im.Unchanged+len(rows)-len(changed), im.overruled+overruled
	if err != nil || len(changed) == 0 || im.DryRun {
		return err
	}
	return im.target.Update(ctx, changed, updates, im.Region.Bounds, im.Now)
}

// linkOldRows finds the spots of the rows that the first release imported under source, since it did not record them.
// Each is the spot whose values, before any edit, give the row's hash.
func (h *history) linkOldRows(ctx context.Context, target *db.Importer, source string, region spot.Region) error {
	taken := make([]bool, len(h.rows))
	for i, r := range h.rows {
		taken[i] = r.SpotID != 0
	}
	if !slices.Contains(taken, false) {
		return nil
	}
	var (
		candidates []candidate
		ids        []int64
	)
	err := target.EachUnlinkedSpot(ctx, func(s *spot.Spot) {
		v := values{
			title: s.Title, description: s.Description, area: s.Area, severity: new(float64(s.Severity)),
			category: s.Category, timeOfDay: s.TimeOfDay, incidentDate: orZero(s.IncidentDate), sourceURL: orZero(s.SourceURL),
		}
		for _, v.createdAt = range []*time.Time{&s.CreatedAt, nil} { // The file may not have given it.
			if f := (spot.Fingerprint{ValuesHash: v.hasher(source, region)(s.Point())}); h.holds(f.ValuesHash) {
				candidates, ids = append(candidates, candidate{Fingerprint: f}), append(ids, s.ID)
				break
			}
		}
	})
	if err != nil {
		return err
	}
	h.pair(taken, byValues, candidates, byValues)
	var linked []int64
	for i, c := range candidates {
		if c.earlier != nil {
			c.earlier.SpotID, linked = ids[i], append(linked, ids[i])
		}
	}
	return target.LinkSpots(ctx, linked, cmp.Or(source, UnnamedSource))
}

// Undo removes the spots that were imported under source, and forgets their rows. If it fails, the caller must roll
// target back.
func Undo(ctx context.Context, target *db.Importer, source string, region spot.Region) (db.Removal, error) {
	earlier, err := target.History(ctx)
	if err != nil {
		return db.Removal{}, err
	}
	h, hashedAs := newHistory(earlier), source
	if source == UnnamedSource {
		hashedAs = ""
	}
	if err := h.linkOldRows(ctx, target, hashedAs, region); err != nil {
		return db.Removal{}, err
	}
	sources, err := target.Sources(ctx)
	if err != nil {
		return db.Removal{}, err
	}
	if !slices.Contains(sources, source) {
		return db.Removal{}, fmt.Errorf("no spots are filed under the source %q; the sources on record are: %s", source, cmp.Or(quoteAll(sources), "none"))
	}
	removal, err := target.RemoveSource(ctx, source)
	if err != nil {
		return db.Removal{}, err
	}
	return removal, target.SaveHistory(ctx, slices.DeleteFunc(h.rows, func(r spot.ImportedRow) bool {
		_, forgotten := slices.BinarySearch(removal.Forgotten, r.SpotID)
		return forgotten
	}))
}
