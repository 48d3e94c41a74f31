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

// report passes on what Postgres rejects. Silence and broken connections are an outage, which has its own report.
func (l *Limiter) report(chore string, err error) {
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && !unreachable && !pgerrcode.IsOperatorIntervention(fault.Code) {
		l.config.OnError(fmt.Errorf("%s: %w", chore, err))
	}
}
