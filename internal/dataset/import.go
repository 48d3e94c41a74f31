// Package dataset reads spots from files as people save them, and writes exports and the feed.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// Options say how to read a file. Errors name them as the import command's flags.
type Options struct {
	Map       []string // field=Column
	Set       []string // field=value
	DateOrder string   // dmy, mdy or ymd; empty lets each column settle it
	Encoding  string   // of text with no byte-order mark; empty is UTF-8
	Sheet     string
	Source    string // rows match only those imported under the same name
	SkipBad   bool
	DryRun    bool

	Region spot.Region
	Now    time.Time

	OnProblem  func(message string) // once for each fault of a bad row, in the file's order
	OnProgress func(share float64)  // from 0 to 1
}

// Target is one transaction that no other import runs beside. The caller undoes it if [Import] fails.
type Target interface {
	// Fingerprints returns all that Remember was ever given.
	Fingerprints(ctx context.Context) ([][]byte, error)
	Remember(ctx context.Context, fingerprints []byte) error
	// Births visits every spot that the database holds or has held. An erased one has no position.
	Births(ctx context.Context, visit func(id int64, createdAt time.Time, at *geo.Point)) error
	// ReserveIDs keeps new reports from taking the ids up to highest, unless the database has ever held a spot.
	ReserveIDs(ctx context.Context, highest int64) (bool, error)
	// Add gives a new id to each spot that has none.
	Add(ctx context.Context, spots []*spot.Spot) error
}

// Summary counts what became of a file's rows.
type Summary struct {
	Added     int
	Unchanged int // imported before, whatever has happened to their spots since
	Skipped   int
	Notes     []string // sentences for the operator
}

// Import adds the rows of a CSV, xlsx or JSON file that target has not seen before.
func Import(ctx context.Context, content *io.SectionReader, target Target, options Options) (Summary, error) {
	r, err := newRun(ctx, content, options)
	if err != nil {
		return Summary{}, err
	}
	earlier, err := target.Fingerprints(ctx)
	if err != nil {
		return Summary{}, err
	}
	im := &importer{run: r, target: target, ledger: newLedger(earlier), ids: roaring64.New()}
	if err := r.eachChecked(ctx, im.take); err != nil {
		return Summary{}, err
	}
	switch rows := im.Added + im.Unchanged + len(im.undecided) + im.Skipped; {
	case im.Skipped > 0 && im.Skipped == rows:
		return Summary{}, errors.New("no row can be imported")
	case im.stopped():
		return Summary{}, fmt.Errorf("%d of %d rows cannot be imported; mend them, or pass --skip-bad to import the others", im.Skipped, rows)
	}
	if err := im.settle(ctx); err != nil {
		return Summary{}, err
	}
	if im.monthOnly > 0 {
		im.Notes = append(im.Notes, fmt.Sprintf("Dates that give only a month (%d) were taken as its first day.", im.monthOnly))
	}
	if options.DryRun || len(im.fingerprints) == 0 {
		return im.Summary, nil
	}
	return im.Summary, target.Remember(ctx, im.fingerprints)
}

// importer decides the fate of checked rows, in the file's order.
type importer struct {
	*run
	Summary
	target Target
	ledger *ledger

	started      bool
	births       map[int64]birth // by id; for lists only
	keepIDs      bool
	ids          *roaring64.Bitmap
	undecided    []undecidedRow
	fingerprints []byte
	monthOnly    int
}

type undecidedRow struct {
	number int
	key    uint64
}

// stopped means that the rest of the file is read only to name its faults.
func (im *importer) stopped() bool { return im.Skipped > 0 && !im.SkipBad }

func (im *importer) take(ctx context.Context, b *batch, rows []checkedRow) error {
	if !im.started && b.columns.list {
		if err := im.prepareForList(ctx); err != nil {
			return err
		}
	}
	im.started, im.Notes = true, b.columns.notes()

	var fresh []*checkedRow
	for i := range rows {
		r := &rows[i]
		if r.problems == nil && r.spot.ID != 0 && !im.ids.CheckedAdd(uint64(r.spot.ID)) {
			r.problems = []string{fmt.Sprintf("%s %d: id %d was already given to another %[1]s", b.unit, r.number, r.spot.ID)}
		}
		if r.problems != nil {
			im.Skipped++
			for _, problem := range r.problems {
				im.OnProblem(problem)
			}
			continue
		}
		switch im.match(r) {
		case unseen:
			fresh = append(fresh, r)
		case seen:
			im.Unchanged++
		case seenWithoutID:
			im.Unchanged++
			im.fingerprints = fingerprint{key: r.fingerprint.key}.appendTo(im.fingerprints) // the id alone: the row counts once
		case seenID:
			im.undecided = append(im.undecided, undecidedRow{r.number, r.fingerprint.key})
		}
	}
	im.OnProgress(b.share)
	return im.add(ctx, fresh)
}

// prepareForList learns which spots began here, so that our own export adds nothing, and whether ids can be kept.
func (im *importer) prepareForList(ctx context.Context) error {
	im.births = map[int64]birth{}
	err := im.target.Births(ctx, func(id int64, createdAt time.Time, at *geo.Point) { im.births[id] = birth{createdAt.UnixMicro(), at} })
	if err != nil || len(im.births) > 0 || im.DryRun {
		return err
	}
	found, err := im.survey()
	if err != nil {
		return err
	}
	im.keepIDs, err = im.target.ReserveIDs(ctx, found.highestID)
	return err
}

func (im *importer) match(r *checkedRow) verdict {
	if born, held := im.births[r.spot.ID]; held && born.isOf(&r.spot) {
		return seen
	}
	return im.ledger.match(r.fingerprint)
}

func (im *importer) add(ctx context.Context, rows []*checkedRow) error {
	spots := make([]*spot.Spot, len(rows))
	for i, r := range rows {
		if spots[i] = &r.spot; !im.keepIDs {
			r.spot.ID = 0
		}
		if r.monthOnly {
			im.monthOnly++
		}
		im.fingerprints = r.fingerprint.appendTo(im.fingerprints)
	}
	if im.Added += len(rows); im.DryRun || im.stopped() {
		return nil
	}
	return im.target.Add(ctx, spots)
}

// settle decides the rows that share an id with an earlier one. Those that prove new are read again, since holding
// them all meanwhile could take any amount of memory.
func (im *importer) settle(ctx context.Context) error {
	wanted := roaring64.New()
	for _, r := range im.undecided {
		if !im.ledger.isEdit(r.key) {
			wanted.AddInt(r.number)
		}
	}
	if edits := len(im.undecided) - int(wanted.GetCardinality()); edits > 0 {
		im.Unchanged += edits
		im.Notes = append(im.Notes, fmt.Sprintf("Rows with other values under an id imported before (%d) were not applied. "+
			"If they come from another source, pass --source NAME to add them.", edits))
	}
	if wanted.IsEmpty() {
		return nil
	}
	return im.eachChecked(ctx, func(ctx context.Context, _ *batch, rows []checkedRow) error {
		var fresh []*checkedRow
		for i := range rows {
			if wanted.ContainsInt(rows[i].number) {
				fresh = append(fresh, &rows[i])
			}
		}
		return im.add(ctx, fresh)
	})
}
