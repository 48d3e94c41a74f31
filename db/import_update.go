package db

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// CompareUpdates returns the spots that updates would change, and counts those in which a moderator's edit overrules one.
// It locks nothing, since most rows of a file are as they were.
func (im *Importer) CompareUpdates(ctx context.Context, updates map[int64]*spot.ImportUpdate, bounds geo.Box) (changed []int64, overruled int, err error) {
	ids := slices.Collect(maps.Keys(updates))
	edits, err := im.edits(ctx, `spot_id = ANY ($1)`, ids)
	if err != nil {
		return nil, 0, err
	}
	err = im.eachSpot(ctx, `WHERE id = ANY ($1)`, []any{ids}, func(s *spot.Spot) {
		if reflect.DeepEqual(&s.Report, &updates[s.ID].Report) {
			return
		}
		report, isOverruled := updates[s.ID].Apply(s.Report, edits[s.ID], bounds)
		if !reflect.DeepEqual(report, s.Report) {
			changed = append(changed, s.ID)
		}
		if isOverruled {
			overruled++
		}
	})
	return changed, overruled, err
}

// Update applies the updates of the spots with those ids.
func (im *Importer) Update(ctx context.Context, ids []int64, updates map[int64]*spot.ImportUpdate, bounds geo.Box, now time.Time) error {
	return im.store.writeWithin(ctx, im.tx, now, func(w *write) error {
		locked, err := w.lock(ids)
		if err != nil {
			return err
		}
		edits, err := im.edits(ctx, `spot_id = ANY ($1)`, ids) // No edit can come between the lock and the commit.
		for _, r := range locked {
			report, _ := updates[r.ID].Apply(r.Report, edits[r.ID], bounds)
			r.UpdateFromImport(report, w.rules)
		}
		return err
	})
}

// edits returns the fields that moderators have edited in the spots that meet condition, with the value that each had
// at first. Of two equal keys, jsonb keeps the last.
func (im *Importer) edits(ctx context.Context, condition string, args ...any) (map[int64]spot.Fields, error) {
	var (
		id     int64
		fields spot.Fields
		edits  = map[int64]spot.Fields{}
	)
	rows, _ := im.tx.Query(ctx, `
		SELECT spot_id, jsonb_object_agg(key, value ORDER BY entry_id DESC)
		FROM moderation_log_texts, jsonb_each(nullif(before, 'null'))
		WHERE `+condition+` AND entry_id IN (SELECT id FROM moderation_log WHERE action = 'edit' AND reverted_by IS NULL)
		GROUP BY spot_id`, args...)
	return edits, eachRow(rows, []any{&id, &fields}, func() { edits[id], fields = fields, nil })
}

// Removal is what became of a source's spots.
type Removal struct {
	Forgotten []int64 // their rows can be imported again
	Rejected  int     // removed too, but their rows stay known
	Kept      int     // removing them would erase the reports that were merged into them
}

// RemoveSource deletes the spots that were imported under source.
func (im *Importer) RemoveSource(ctx context.Context, source string) (removal Removal, err error) {
	// The locks keep a report from being merged into one of the spots meanwhile.
	locked, err := im.tx.Exec(ctx, `SELECT FROM spots WHERE import_source = $1 ORDER BY id FOR UPDATE`, source)
	if err != nil {
		return removal, err
	}
	err = im.tx.QueryRow(ctx, `
		WITH RECURSIVE needed (id) AS (
			SELECT merged_into FROM spots WHERE merged_into IS NOT NULL AND import_source IS DISTINCT FROM $1
			UNION SELECT merged_into FROM spots JOIN needed USING (id) WHERE merged_into IS NOT NULL
		), removed AS (
			DELETE FROM spots WHERE import_source = $1 AND id NOT IN (SELECT id FROM needed) RETURNING id, moderation = 'rejected' AS rejected
		)
		SELECT array_agg(id ORDER BY id) FILTER (WHERE NOT rejected), count(*) FILTER (WHERE rejected) FROM removed`,
		source).Scan(&removal.Forgotten, &removal.Rejected)
	if err != nil {
		return removal, err
	}
	removal.Kept = int(locked.RowsAffected()) - len(removal.Forgotten) - removal.Rejected
	_, err = im.tx.Exec(ctx, `DELETE FROM erased_spots WHERE id IN (SELECT unnest($1::bigint[]))`, removal.Forgotten)
	return removal, err
}

// Sources lists the names under which the database's spots were imported.
func (im *Importer) Sources(ctx context.Context) ([]string, error) {
	rows, _ := im.tx.Query(ctx, `SELECT DISTINCT import_source FROM spots WHERE import_source IS NOT NULL ORDER BY 1`)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
