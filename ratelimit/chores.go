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

// startChores ages the strikes, saves refusals and purges, until ctx ends.
func (l *Limiter) startChores(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		every(ctx, tickInterval, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.strikes.tick()
		})
	})
	group.Go(func() {
		save := func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), choreTimeout)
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

// report passes on what Postgres rejects. An outage has its own report.
func (l *Limiter) report(chore string, err error) {
	if err != nil && !isOutage(err) {
		l.config.OnError(fmt.Errorf("%s: %w", chore, err))
	}
}

// isOutage is true of every failure but that of a statement which a working Postgres rejected.
func isOutage(err error) bool {
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	fault, answered := errors.AsType[*pgconn.PgError](err)
	return unreachable || !answered || pgerrcode.IsOperatorIntervention(fault.Code) ||
		pgerrcode.IsInsufficientResources(fault.Code) || fault.Code == pgerrcode.ReadOnlySQLTransaction
}
