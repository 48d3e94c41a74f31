package dataset

import (
	"context"
	"io"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// maxCheckers bounds the batches in memory. Postgres cannot keep up with more.
const maxCheckers = 6

// run is what all passes over one file share. It is safe for concurrent use.
type run struct {
	Options
	file      *file
	dateOrder orders
	// survey costs a pass of its own, so it runs only when a row cannot be read without it.
	survey func() (findings, error)
}

// findings are facts about a whole file.
type findings struct {
	highestID int64
	orders    [fieldCount]orders // those that fit every date in a column
}

func newRun(ctx context.Context, content *io.SectionReader, options Options) (*run, error) {
	options.Now = options.Now.UTC().Truncate(time.Microsecond)
	r := &run{Options: options}
	r.survey = sync.OnceValues(func() (findings, error) { return r.surveyFile(ctx) })
	var err error
	if r.dateOrder, err = parseOrder(options.DateOrder); err != nil {
		return nil, err
	}
	r.file, err = newFile(content, options)
	return r, err
}

func (r *run) calendar(b batch) calendar {
	return calendar{zone: r.Region.Zone, thisYear: r.Now.In(r.Region.Zone).Year(), workbook: b.workbook}
}

func (r *run) surveyFile(ctx context.Context) (found findings, err error) {
	dates := []field{fieldIncidentDate, fieldCreatedAt, fieldLastConfirmedAt}
	for _, f := range dates {
		found.orders[f] = anyOrder
	}
	err = r.file.batches(func(b batch) error {
		calendar := r.calendar(b)
		for _, row := range b.rows {
			if row.fault != "" {
				continue
			}
			if id, ok := parseWhole(b.columns.text(&row, fieldID)); ok && id <= maxID {
				found.highestID = max(found.highestID, id)
			}
			for _, f := range dates {
				if text := b.columns.text(&row, f); text != "" {
					if _, valid, _ := calendar.read(text, anyOrder); valid != 0 {
						found.orders[f] &= valid
					}
				}
			}
		}
		return ctx.Err()
	})
	return found, err
}

// eachChecked visits the file's batches in order, while later ones are read and checked on other cores.
func (r *run) eachChecked(ctx context.Context, visit func(context.Context, *batch, []checkedRow) error) error {
	type job struct {
		batch
		rows []checkedRow
		err  error
		done chan struct{}
	}
	jobs := make(chan *job, min(runtime.GOMAXPROCS(0), maxCheckers))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for j := range jobs {
			if <-j.done; j.err != nil {
				return j.err
			}
			if err := visit(ctx, &j.batch, j.rows); err != nil {
				return err
			}
		}
		return nil
	})
	// A fault in reading waits its turn, so that the rows before it are still named.
	readErr := r.file.batches(func(b batch) error {
		j := &job{batch: b, done: make(chan struct{})}
		group.Go(func() error {
			defer close(j.done)
			j.rows, j.err = r.check(b)
			return nil
		})
		select {
		case jobs <- j:
			return ctx.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	close(jobs)
	if err := group.Wait(); err != nil {
		return err
	}
	return readErr
}
