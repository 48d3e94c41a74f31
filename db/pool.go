package db

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A pool is some connections. The methods added here time out, and turn an outage into [ErrUnavailable].
type pool struct {
	*pgxpool.Pool
	health *health
}

// send sends statements in one round trip, and one transaction.
func (p pool) send(ctx context.Context, batch *pgx.Batch) error {
	return p.within(ctx, workTimeout, func(ctx context.Context) error { return p.SendBatch(ctx, batch).Close() })
}

// exec runs a statement, and ignores any rows that it returns.
func (p pool) exec(ctx context.Context, sql string, args ...any) error {
	var batch pgx.Batch
	batch.Queue(sql, args...)
	return p.send(ctx, &batch)
}

// row scans a query's row, if it has one, into targets.
func (p pool) row(ctx context.Context, sql string, args []any, targets ...any) error {
	var batch pgx.Batch
	queueRow(&batch, sql, args, targets...)
	return p.send(ctx, &batch)
}

// tx runs work in one transaction, which finishes even if the caller hangs up. Work on spots goes through [Store.write].
func (p pool) tx(ctx context.Context, work func(context.Context, pgx.Tx) error) error {
	return p.within(context.WithoutCancel(ctx), workTimeout, func(ctx context.Context) error {
		return pgx.BeginTxFunc(ctx, p, pgx.TxOptions{BeginQuery: `BEGIN; ` + setIdleTimeout}, func(tx pgx.Tx) error { return work(ctx, tx) })
	})
}

// within gives up on work after timeout, or as soon as an outage is noticed.
func (p pool) within(caller context.Context, timeout time.Duration, work func(context.Context) error) error {
	uptime := p.health.uptime()
	if uptime.Err() != nil {
		return ErrUnavailable
	}
	ctx, cancel := context.WithTimeout(caller, timeout)
	defer cancel()
	defer context.AfterFunc(uptime, cancel)()

	switch err := work(ctx); {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case ctx.Err() != nil || isOutage(err):
		return fmt.Errorf("%w: %s", ErrUnavailable, err.Error()) // not wrapped: our timeout is not the caller's
	default:
		return err
	}
}

// queueRow scans a query's row, if it has one, into targets.
func queueRow(batch *pgx.Batch, sql string, args []any, targets ...any) {
	queueEach(batch, sql, args, targets, func() {})
}

// queueEach scans each of a query's rows into targets, and then calls visit.
func queueEach(batch *pgx.Batch, sql string, args, targets []any, visit func()) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error { return eachRow(rows, targets, visit) })
}

// eachRow is pgx.ForEachRow for a visit that cannot fail.
func eachRow(rows pgx.Rows, targets []any, visit func()) error {
	_, err := pgx.ForEachRow(rows, targets, func() error {
		visit()
		return nil
	})
	return err
}

// queueAll reads a query's rows into found, each with scan.
func queueAll[T any](batch *pgx.Batch, found *[]T, scan pgx.RowToFunc[T], sql string, args ...any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		*found, err = pgx.CollectRows(rows, scan)
		return err
	})
}

// selectAll is [queueAll] for a query that is sent alone.
func selectAll[T any](ctx context.Context, p pool, scan pgx.RowToFunc[T], sql string, args ...any) (found []T, err error) {
	var batch pgx.Batch
	queueAll(&batch, &found, scan, sql, args...)
	err = p.send(ctx, &batch)
	return found, err
}

// lockOn is the statement that makes transactions take turns at some work on a table, and blocks nothing else.
func lockOn(table string) string {
	return `SELECT pg_advisory_xact_lock('` + table + `'::regclass::integer, 0)`
}

// firstOr returns the first row that a query found, its error, or else missing.
func firstOr[T any](missing error, found []T, err error) (first T, _ error) {
	if err != nil || len(found) == 0 {
		return first, cmp.Or(err, missing)
	}
	return found[0], nil
}
