package dataset

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"
)

const (
	// A batch is the unit of parallel checks and of writes to the database.
	batchRows  = 2048
	batchBytes = 2 << 20
	// maxBatches bounds the batches in memory. Postgres cannot keep up with more.
	maxBatches = 8
)

// batch is consecutive rows with all that is needed to read them. It has its own copy of the columns, which may grow.
type batch struct {
	rows     []row
	columns  columns
	hashed   *columns // see hashedColumns
	unit     string
	progress float64
}

// eachBatch reads the file from start to end.
func (f *file) eachBatch(visit func(*batch) error) error {
	p, err := f.newPass()
	if err != nil {
		return err
	}
	rows, more, err := p.nextBatch()
	columns := f.newColumns(p.header(), p.list)
	if err == nil && len(rows) == 0 && !p.mayBeEmpty && !columns.list {
		return cmp.Or(columns.check(), errors.New("the file has a header but no rows"))
	}
	for ; err == nil && len(rows) > 0; rows, more, err = p.nextBatch() {
		columns.extend(p.header())
		if err := columns.check(); err != nil {
			return err
		}
		if err := visit(&batch{rows, columns, columns.hashedColumns(), p.unit, p.progress()}); err != nil || !more {
			return err
		}
	}
	return err
}

func (p *pass) nextBatch() (rows []row, more bool, err error) {
	rows = make([]row, 0, batchRows)
	for size := 0; len(rows) < batchRows && size < batchBytes; {
		r, err := p.next()
		if errors.Is(err, io.EOF) {
			return rows, false, nil
		}
		if err != nil {
			return nil, false, err
		}
		rows, size = append(rows, r), size+r.size()
	}
	return rows, true, nil
}

// eachCheckedBatch visits the file's batches in order, while later ones are read and checked on other cores.
func (f *file) eachCheckedBatch(ctx context.Context, visit func(context.Context, *batch, []checkedRow) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+2, maxBatches))
	last := make(chan error) // gives the outcome of the latest batch, for which the next one waits
	close(last)
	readErr := f.eachBatch(func(b *batch) error {
		previous, done := last, make(chan error, 1)
		last = done
		group.Go(func() error {
			rows, err := f.checkBatch(b)
			if err = cmp.Or(<-previous, err); err == nil {
				err = visit(ctx, b, rows)
			}
			done <- err
			return err
		})
		return ctx.Err()
	})
	return cmp.Or(group.Wait(), readErr)
}
