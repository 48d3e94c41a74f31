package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"spotwatch/internal/spot"
)

// maxCheckers bounds the batches in memory. Postgres cannot keep up with more.
const maxCheckers = 6

// checkedRow is a row as a spot, or why it cannot be one.
type checkedRow struct {
	number      int
	spot        spot.Spot
	fingerprint spot.ImportedRow
	problems    []string
	monthOnly   bool
	approved    bool
}

// eachCheckedBatch visits the file's batches in order, while later ones are read and checked on other cores.
func (f *file) eachCheckedBatch(ctx context.Context, visit func(context.Context, *batch, []checkedRow) error) error {
	type job struct {
		*batch
		checked func() ([]checkedRow, error) // waits for the result
	}
	jobs := make(chan job, min(runtime.GOMAXPROCS(0), maxCheckers))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for j := range jobs {
			rows, err := j.checked()
			if err == nil {
				err = visit(ctx, j.batch, rows)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	readErr := f.eachBatch(func(b *batch) error {
		j := job{b, sync.OnceValues(func() ([]checkedRow, error) { return f.checkBatch(b) })}
		group.Go(func() error {
			_, _ = j.checked() // An error is returned in its batch's turn.
			return nil
		})
		select {
		case jobs <- j:
		case <-ctx.Done():
		}
		return ctx.Err()
	})
	close(jobs)
	return cmp.Or(group.Wait(), readErr)
}

func (f *file) checkBatch(b *batch) ([]checkedRow, error) {
	rows := make([]checkedRow, len(b.rows))
	for i := range rows {
		r := rowReader{file: f, batch: b, columns: &b.columns, row: &b.rows[i]}
		if rows[i] = r.check(); r.fatal != nil {
			return nil, r.fatal
		}
	}
	return rows, nil
}

func (r *rowReader) check() checkedRow {
	if r.row.problem != "" {
		return checkedRow{number: r.row.number, approved: true, problems: []string{fmt.Sprintf("%s %d %s", r.unit, r.row.number, r.row.problem)}}
	}
	v := r.values()
	s := spot.Spot{
		ID: v.id, Report: r.report(&v), CreatedAt: *cmp.Or(v.createdAt, &r.Now), LastConfirmedAt: r.instant(fieldLastConfirmedAt),
		Tally:             spot.Tally{Confirmations: int(r.whole(fieldConfirmations, 0, maxVotes)), Denials: int(r.whole(fieldDenials, 0, maxVotes))},
		ModeratorVerified: r.boolean(fieldVerified, false), Seeded: r.boolean(fieldSeeded, true),
	}
	approved := r.approved()
	return checkedRow{number: r.row.number, spot: s, approved: approved, fingerprint: r.fingerprint(&v), problems: r.problems, monthOnly: v.monthOnly}
}

// report applies the checks that a report sent to the API gets.
func (r *rowReader) report(v *values) spot.Report {
	report, err := spot.Draft{
		Title: nilIfEmpty(&v.title), Description: &v.description, Lat: v.lat, Lng: v.lng, Area: &v.area, Category: nilIfEmpty(&v.category),
		Severity: v.severity, TimeOfDay: &v.timeOfDay, IncidentDate: &v.incidentDate, SourceURL: &v.sourceURL,
	}.Check(r.Region, r.Now)
	issues, _ := errors.AsType[spot.Issues](err)
	for _, issue := range issues {
		f, _ := fieldNamed(issue.Path[0])
		if (f == fieldLat || f == fieldLng) && !r.columns.has(f) {
			f = fieldPosition
		}
		r.reject(f, issue.Message)
	}
	return report
}

func nilIfEmpty[T ~string](text *T) *T {
	if *text == "" {
		return nil
	}
	return text
}
