package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	saveInterval  = time.Second
	purgeInterval = time.Minute
)

// startMaintenance ages the recent refusals, saves the records of refusals and purges, until ctx ends.
func (l *Limiter) startMaintenance(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		every(ctx, tickInterval, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.recentRefusals.tick()
		})
	})
	group.Go(func() {
		save := func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maintenanceTimeout)
			defer cancel()
			l.report("save refusals", l.saveRefusals(ctx))
		}
		every(ctx, saveInterval, save)
		save()
	})
	group.Go(func() { every(ctx, purgeInterval, func() { l.report("purge", l.Purge(ctx)) }) })
}

func every(ctx context.Context, interval time.Duration, do func()) {
	for ticks := time.Tick(interval); ; do() {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// report passes on an error, unless it is an outage, which is reported once elsewhere.
func (l *Limiter) report(task string, err error) {
	if err != nil && !isOutage(err) {
		l.config.OnError(fmt.Errorf("%s: %w", task, err))
	}
}

// isOutage is true of every failure but that of a statement which a working Postgres rejected.
func isOutage(err error) bool {
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	fault, answered := errors.AsType[*pgconn.PgError](err)
	return unreachable || !answered || pgerrcode.IsOperatorIntervention(fault.Code) ||
		pgerrcode.IsInsufficientResources(fault.Code) || fault.Code == pgerrcode.ReadOnlySQLTransaction
}
