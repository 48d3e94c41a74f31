// Package dataset reads spots from files as people save them, and writes exports and the feed.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"spotwatch/db"
	"spotwatch/internal/spot"
)

// Summary counts what became of a file's rows.
type Summary struct {
	Added     int
	Unchanged int      // imported before, whatever has happened to their spots since
	Skipped   int      // bad, or not approved by their source
	Notes     []string // sentences for the operator
}

// importer decides what becomes of each row.
type importer struct {
	*file
	Summary
	target *db.Importer

	history    *history
	candidates []candidate
	added      []spot.ImportedRow

	bad, unapproved, monthOnly int

	// These are for a server's list.
	ownSpots map[int64]spotIdentity
	keepIDs  bool
	ids      roaring64.Bitmap
}

// Import adds the rows of a file that target has not seen before. If it fails, the caller must roll target back.
func Import(ctx context.Context, content *io.SectionReader, target *db.Importer, options Options) (_ Summary, err error) {
	f, err := openFile(ctx, content, options)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	earlier, err := target.History(ctx)
	if err != nil {
		return Summary{}, err
	}
	im := &importer{file: f, target: target, history: newHistory(earlier)}
	if err := f.eachCheckedBatch(ctx, im.sortRows); err != nil {
		return Summary{}, err
	}
	switch rows := im.Added + im.Unchanged + len(im.candidates) + im.bad + im.unapproved; {
	case im.bad > 0 && im.bad == rows:
		return Summary{}, errors.New("no row can be imported")
	case im.failed():
		return Summary{}, fmt.Errorf("%d of %d rows cannot be imported; mend them, or pass --skip-bad to import the others", im.bad, rows)
	}
	if err := im.settleCandidates(ctx); err != nil {
		return Summary{}, err
	}
	im.Skipped = im.bad + im.unapproved
	im.note(im.unapproved, "Rows that their source has not approved (%d) were skipped. To publish them, pass --set approved=yes.")
	im.note(im.monthOnly, "Dates that give only a month (%d) were taken as its first day.")
	if options.DryRun {
		return im.Summary, nil
	}
	return im.Summary, target.SaveHistory(ctx, append(im.history.rows, im.added...))
}

// failed means that the rest of the file is read only to name its problems.
func (im *importer) failed() bool { return im.bad > 0 && !im.SkipBad }

// note adds a sentence about count rows, if there are any.
func (im *importer) note(count int, format string) {
	if count > 0 {
		im.Notes = append(im.Notes, fmt.Sprintf(format, count))
	}
}

// sortRows adds the rows that are surely new, and sets aside those that may have been imported before.
func (im *importer) sortRows(ctx context.Context, b *batch, rows []checkedRow) error {
	if b.columns.list && im.ownSpots == nil {
		if err := im.prepareForList(ctx); err != nil {
			return err
		}
	}
	im.Notes = b.columns.notes()

	var fresh []*checkedRow
	for i := range rows {
		r := &rows[i]
		if r.problems == nil && r.spot.ID != 0 && !im.ids.CheckedAdd(uint64(r.spot.ID)) {
			r.problems = []string{fmt.Sprintf("%s %d: id %d was already given to another %[1]s", b.unit, r.number, r.spot.ID)}
		}
		switch {
		case r.problems != nil && !r.approved:
			im.unapproved++
		case r.problems != nil:
			im.bad++
			for _, problem := range r.problems {
				im.OnProblem(problem)
			}
		case im.isOwnSpot(&r.spot):
			im.Unchanged++
		case im.history.holds(r.fingerprint.ValuesHash), im.history.holds(r.fingerprint.IDHash):
			im.candidates = append(im.candidates, candidate{ImportedRow: r.fingerprint, number: int32(r.number), approved: r.approved})
		default:
			fresh = append(fresh, r)
		}
	}
	im.OnProgress(b.progress)
	return im.add(ctx, fresh)
}

func (im *importer) add(ctx context.Context, rows []*checkedRow) error {
	var spots []*spot.Spot
	for _, r := range rows {
		if !r.approved {
			im.unapproved++
			continue
		}
		if spots = append(spots, &r.spot); !im.keepIDs {
			r.spot.ID = 0
		}
		if r.monthOnly {
			im.monthOnly++
		}
		im.added = append(im.added, r.fingerprint)
	}
	if im.Added += len(spots); im.DryRun || im.failed() {
		return nil
	}
	return im.target.Add(ctx, spots)
}

// settleCandidates reads the file again for the candidates that prove new, since holding them all meanwhile could
// take any amount of memory.
func (im *importer) settleCandidates(ctx context.Context) error {
	im.history.match(im.candidates)
	var changed, unapproved int
	pending := slices.DeleteFunc(im.candidates, func(c candidate) bool {
		switch {
		case c.earlier == nil:
			return false
		case c.earlier.ValuesHash != c.ValuesHash:
			changed++
		case c.IDHash != 0:
			c.earlier.IDHash = c.IDHash
		}
		if im.Unchanged++; !c.approved {
			unapproved++
		}
		return true
	})
	im.note(changed, "Rows with other values under an id imported before (%d) were not applied. "+
		"If they come from another source, pass --source NAME to add them.")
	im.note(unapproved, "Rows that their source has not approved (%d) were imported before. Their spots stay until a moderator rejects them.")
	if len(pending) == 0 {
		return nil
	}
	return im.eachCheckedBatch(ctx, func(ctx context.Context, _ *batch, rows []checkedRow) error {
		var fresh []*checkedRow
		for i := range rows {
			if len(pending) == 0 || int(pending[0].number) != rows[i].number {
				continue
			}
			if rows[i].problems != nil {
				return errors.New("the file was changed while it was being read")
			}
			fresh, pending = append(fresh, &rows[i]), pending[1:]
		}
		return im.add(ctx, fresh)
	})
}
