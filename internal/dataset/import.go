// Package dataset reads spots from files as people save them, and writes exports and the feed.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"spotwatch/db"
	"spotwatch/internal/spot"
)

// Summary counts what became of a file's rows.
type Summary struct {
	Added     int
	Updated   int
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
	problems   problemGroups

	// These count rows, for the summary.
	bad, excluded, unapproved, monthOnly, cut, faded, overruled int

	// These are set only for a server's list.
	ownSpots map[int64]spotIdentity
	keepIDs  bool
	seenIDs  map[int64]bool
}

// Import adds the rows of a file that target has not seen before. If it fails or is a dry run, the caller must roll
// target back.
func Import(ctx context.Context, content *io.SectionReader, target *db.Importer, options Options) (_ Summary, err error) {
	options.Region = options.Region.With(target.Categories)
	f, err := openFile(ctx, content, options)
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	earlier, err := target.History(ctx)
	if err != nil {
		return Summary{}, err
	}
	im := &importer{file: f, target: target, history: newHistory(earlier), problems: problemGroups{}}
	err = f.eachCheckedBatch(ctx, im.classifyRows)
	for _, group := range im.problems.inOrder() {
		im.OnProblem(group.String())
	}
	switch rows := im.Added + im.Unchanged + len(im.candidates) + im.bad + im.unapproved; {
	case err != nil:
	case rows == 0 && im.excluded > 0:
		err = fmt.Errorf("none of the %d rows matches --where", im.excluded)
	case im.bad > 0 && im.bad == rows:
		err = errors.New("no row can be imported")
	case im.failed():
		err = fmt.Errorf("%d of %d rows cannot be imported; mend them, or pass --skip-bad to import the others", im.bad, rows)
	default:
		err = im.resolveCandidates(ctx)
	}
	if err != nil {
		return Summary{}, err
	}
	im.finishSummary()
	if options.DryRun {
		return im.Summary, nil
	}
	return im.Summary, target.SaveHistory(ctx, append(im.history.rows, im.added...))
}

// failed means that the rest of the file is read only to name its problems.
func (im *importer) failed() bool { return im.bad > 0 && !im.SkipBad }

func (im *importer) finishSummary() {
	im.Skipped = im.bad + im.unapproved
	im.note(im.excluded, "Rows that do not match --where (%d) were not read.")
	im.note(im.unapproved, "Rows that their source has not approved (%d) were skipped. To publish them, pass --set approved=yes.")
	im.note(im.monthOnly, "Dates that give only a month (%d) were taken as its first day.")
	im.note(im.cut, "Rows that were too long (%d) had their texts cut, or their link left out.")
	im.note(im.faded, "Spots that are so old that they have faded (%d) count in Insights, but not on routes, in warnings or in the map's usual view. "+
		"To keep them for longer, raise their category's half_life_days.")
	im.note(im.overruled, "Spots in which a moderator has edited a field (%d) keep that field as it is.")
	if unused := im.unusedTranslations(); unused != nil {
		im.Notes = append(im.Notes, "No row matched --value "+quoteAll(unused)+".")
	}
}

// note adds a sentence about count rows, if there are any.
func (im *importer) note(count int, format string) {
	if count > 0 {
		im.Notes = append(im.Notes, fmt.Sprintf(format, count))
	}
}

// classifyRows adds the rows that are surely new, and sets aside those that may have been imported before.
func (im *importer) classifyRows(ctx context.Context, b *batch, rows []checkedRow) error {
	if b.columns.list && im.ownSpots == nil {
		if err := im.prepareForList(ctx); err != nil {
			return err
		}
	}
	im.Notes = b.columns.notes()

	var fresh []*checkedRow
	for i := range rows {
		r := &rows[i]
		if id := r.spot.ID; id != 0 && r.problems == nil {
			if im.seenIDs[id] {
				r.problems = []problem{{cause{b.unit, "", "id was already given to another " + b.unit, true}, r.number, fmt.Sprint(id)}}
			}
			im.seenIDs[id] = true
		}
		if other := slices.IndexFunc(r.otherHashes, im.history.holds); other >= 0 && !im.history.holds(r.fingerprint.ValuesHash) {
			r.fingerprint.ValuesHash = r.otherHashes[other]
		}
		knownID := im.history.holds(r.fingerprint.IDHash)
		switch {
		case r.excluded:
			im.excluded++
		case r.problems != nil && !r.approved:
			im.unapproved++
		case r.problems != nil:
			im.skipBad(r.problems)
		case im.isOwnSpot(&r.spot) && (!im.Update || !knownID):
			im.Unchanged++
		case knownID, im.history.holds(r.fingerprint.ValuesHash):
			im.candidates = append(im.candidates, candidate{Fingerprint: r.fingerprint, number: int32(r.number), approved: r.approved})
		case r.approved && !b.columns.list && im.Region.Categories.Get(r.spot.Category).Retired:
			message := "category is retired, and takes no new spots; translate it with --value"
			im.skipBad([]problem{{cause{b.unit, b.columns.name(fieldCategory), message, true}, r.number, string(r.spot.Category)}})
		default:
			fresh = append(fresh, r)
		}
	}
	im.OnProgress(b.progress)
	return im.add(ctx, fresh)
}

func (im *importer) skipBad(problems []problem) {
	im.bad++
	for _, p := range problems {
		if im.ListBad {
			im.OnProblem(p.String())
		} else {
			im.problems.add(p)
		}
	}
}

func (im *importer) add(ctx context.Context, rows []*checkedRow) error {
	all := len(rows)
	rows = slices.DeleteFunc(rows, func(r *checkedRow) bool { return !r.approved })
	im.unapproved += all - len(rows)

	spots := make([]*spot.Spot, len(rows))
	for i, r := range rows {
		if spots[i] = &r.spot; !im.keepIDs {
			r.spot.ID = 0
		}
		if r.monthOnly {
			im.monthOnly++
		}
		if r.cut {
			im.cut++
		}
		if r.faded {
			im.faded++
		}
	}
	if im.Added += len(rows); im.DryRun || im.failed() {
		return nil
	}
	err := im.target.Add(ctx, spots, new(cmp.Or(im.Source, UnnamedSource)))
	for _, r := range rows {
		im.added = append(im.added, spot.ImportedRow{Fingerprint: r.fingerprint, SpotID: r.spot.ID})
	}
	return err
}

// resolveCandidates reads the file again for the candidates that prove new or are to be updated, since holding them
// all meanwhile could take any amount of memory.
func (im *importer) resolveCandidates(ctx context.Context) error {
	if im.Update {
		if err := im.history.linkOldRows(ctx, im.target, im.Source, im.Region); err != nil {
			return err
		}
	}
	im.history.match(im.candidates)
	var changed, unapproved int
	pending := slices.DeleteFunc(im.candidates, func(c candidate) bool {
		if c.earlier == nil {
			return false
		}
		c.earlier.IDHash = cmp.Or(c.IDHash, c.earlier.IDHash)
		switch {
		case !c.approved:
			unapproved++
		case im.Update && c.IDHash != 0 && c.earlier.SpotID != 0:
			return false
		case c.earlier.ValuesHash != c.ValuesHash && !im.Update:
			changed++
		}
		im.Unchanged++
		return true
	})
	im.note(changed, "Rows with other values under an id imported before (%d) were not applied. "+
		"Pass --update to apply them, or --source NAME if they come from another source.")
	im.note(unapproved, "Rows that their source has not approved (%d) were imported before. Their spots stay until a moderator rejects them.")
	if len(pending) == 0 {
		return nil
	}
	return im.eachCheckedBatch(ctx, func(ctx context.Context, b *batch, rows []checkedRow) error {
		var fresh []*checkedRow
		updated := map[int64]*checkedRow{}
		for i := range rows {
			switch r := &rows[i]; {
			case len(pending) == 0 || int(pending[0].number) != r.number:
				continue
			case r.problems != nil || r.excluded:
				return errors.New("the file was changed while it was being read")
			case pending[0].earlier == nil:
				fresh = append(fresh, r)
			default:
				updated[pending[0].earlier.SpotID], pending[0].earlier.Fingerprint = r, r.fingerprint
			}
			pending = pending[1:]
		}
		if err := im.add(ctx, fresh); err != nil || len(updated) == 0 {
			return err
		}
		return im.update(ctx, &b.columns, updated)
	})
}
