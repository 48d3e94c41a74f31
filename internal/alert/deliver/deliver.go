// Package deliver runs the jobs that send webhooks and pushes. Every replica runs them, and River gives each to one.
package deliver

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"spotwatch/db"
	"spotwatch/internal/alert"
	"spotwatch/internal/i18n"
	"spotwatch/internal/wait"
)

const (
	// jobTimeout is longer than a send may take. The jobs of a replica that dies run again after twice that.
	jobTimeout = 15 * time.Second
	// finishedLifetime is how long a finished job's ids are kept.
	finishedLifetime = time.Hour
)

// retryDelays are the waits before each further attempt. After the last, a job is given up.
var retryDelays = []time.Duration{3 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 16 * time.Hour}

// Options are what a [Service] is made from.
type Options struct {
	alert.Settings
	Store     *db.Store
	PublicURL string
	Languages *i18n.Catalog
	Now       func() time.Time
	Log       *slog.Logger
	// OnDelivery hears of each attempt. channel is "webhook" or "push".
	OnDelivery func(channel string, outcome alert.Outcome)
}

// Service sends alerts. It is safe for concurrent use.
type Service struct {
	Options
	jobs             *river.Client[pgx.Tx]
	webhooks, pushes *sender
	pushKeys         db.PushKeys
	tokens           sync.Map // by push service
}

// New returns a service that is not yet running.
func New(ctx context.Context, o Options) (_ *Service, err error) {
	s := &Service{
		Options:  o,
		webhooks: newSender(&net.Dialer{Control: o.GuardDial}, 8),
		pushes:   newSender(&net.Dialer{}, 64),
	}
	if o.PushContact != "" {
		if s.pushKeys, err = loadPushKeys(ctx, o.Store); err != nil {
			return nil, err
		}
	}
	workers := river.NewWorkers()
	addWorker(workers, o.Log, s.sendWebhook)
	addWorker(workers, o.Log, s.pushToWatch)
	addWorker(workers, o.Log, s.pushToModerator)
	addWorker(workers, o.Log, func(ctx context.Context, job alert.WatchersJob) error {
		return o.Store.NotifyWatchers(ctx, job.SpotID, o.Now())
	})
	addWorker(workers, o.Log, func(ctx context.Context, job alert.BacklogJob) error {
		return o.Store.PlanBacklog(ctx, job.WatchID, o.Now())
	})
	addWorker(workers, o.Log, func(ctx context.Context, _ alert.ModeratorsJob) error { return o.Store.NotifyModerators(ctx) })

	// River would log an outage again and again, where the server says it once.
	quiet := slog.New(slog.DiscardHandler)
	if o.Log.Enabled(ctx, slog.LevelDebug) {
		quiet = o.Log
	}
	s.jobs, err = river.NewClient(riverpgxv5.New(o.Store.JobPool()), &river.Config{
		Workers: workers, Logger: quiet, RetryPolicy: retryPolicy{},
		Queues:            map[string]river.QueueConfig{alert.WebhookQueue: {MaxWorkers: 100}, alert.PushQueue: {MaxWorkers: 200}},
		FetchPollInterval: 2 * time.Second, JobTimeout: jobTimeout, RescueStuckJobsAfter: 2 * jobTimeout,
		CompletedJobRetentionPeriod: finishedLifetime, CancelledJobRetentionPeriod: finishedLifetime, DiscardedJobRetentionPeriod: finishedLifetime,
		ReindexerSchedule: river.NeverSchedule(),
	})
	return s, err
}

// Run works jobs until ctx ends. Those that it cuts short run again.
func (s *Service) Run(ctx context.Context, onError func(error)) {
	// River cannot start while Postgres is down, which the server has to outlast.
	err := s.jobs.Start(ctx)
	if err != nil {
		onError(err)
	}
	for ; err != nil; err = s.jobs.Start(ctx) {
		if wait.For(ctx, time.Second) != nil {
			return
		}
	}
	<-ctx.Done()
	select {
	case <-s.jobs.Stopped():
	case <-time.After(2 * time.Second): // Postgres is not answering, and River would go on trying it
	}
}

func addWorker[T river.JobArgs](workers *river.Workers, log *slog.Logger, work func(context.Context, T) error) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		err := work(ctx, job.Args)
		pause, paused := errors.AsType[pauseError](err)
		if paused && time.Since(job.CreatedAt) < 24*time.Hour {
			return river.JobSnooze(time.Duration(pause))
		}
		// Failed deliveries and outages are told elsewhere. Any other error would go unseen.
		if err != nil && !paused && !errors.Is(err, errUndelivered) && !errors.Is(err, db.ErrUnavailable) && ctx.Err() == nil {
			log.Error("an alert's job failed", "kind", job.Kind, "error", err)
		}
		if err != nil && job.Attempt > len(retryDelays) {
			return river.JobCancel(err)
		}
		return err
	}))
}

type retryPolicy struct{}

// NextRetry adds a little at random, so that jobs which failed together do not return together.
func (retryPolicy) NextRetry(job *rivertype.JobRow) time.Time {
	delay := retryDelays[min(len(job.Errors), len(retryDelays)-1)]
	return time.Now().Add(delay + rand.N(delay/10))
}
