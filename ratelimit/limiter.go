// Package ratelimit decides whether a request may pass, by sliding windows that replicas share through Postgres.
//
// Requests gather while one statement is in flight, and go together as the next. Postgres locks their counters and
// returns them, Go judges the requests in order, and whatever the refused ones should not have been charged is given
// back before the locks are released. No replica ever judges by a count that is not final.
//
// Reads skip that round trip once their counters are under this replica's lease. See lease.go.
package ratelimit

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// maxWait is the longest that a batch waits for Postgres.
	maxWait = 500 * time.Millisecond
	// tickInterval is how often the hits of a flood, and refunds, are sent to Postgres.
	tickInterval = 500 * time.Millisecond
	// maintenanceTimeout bounds work that no request waits for.
	maintenanceTimeout = 5 * time.Second
)

// Config is what a limiter is made from.
type Config struct {
	Table       Table
	DatabaseURL string
	// InMemory counts in this process alone. Refusals are still recorded in the database.
	InMemory bool
	Observer Observer
	// OnOutage gets the cause when Postgres stops answering, and nil when it answers again.
	OnOutage func(error)
	// OnError gets the errors of maintenance work that Postgres rejected.
	OnError func(error)
	// MaxWait replaces maxWait, in tests whose own load could pass for an outage.
	MaxWait time.Duration
	// Now replaces the database's clock, in tests.
	Now func() time.Time
}

// Observer counts what the limiter does.
type Observer interface {
	Batch(requests int)
	Refusal(policy string)
	Fallback()
}

// Limiter is safe for concurrent use.
type Limiter struct {
	config   Config
	policies map[Rule][]uint32
	session  *session // nil in the memory store
	pool     *pgxpool.Pool
	wake     chan struct{}
	newLease chan int32

	// recovering lasts from an outage until its counts have been sent. It belongs to the goroutine that sends batches.
	recovering bool
	// saving makes a reader of refusals wait for those that are on their way to Postgres.
	saving sync.Mutex

	mu             sync.Mutex
	memory         memory
	recentRefusals recentRefusals
	refusals       map[refusalKey]int64
	waiting        *batch
	offline        bool // Postgres is down, or Run has ended
	lease          lease
	spread         float64 // a moving average; see noteSpread
	sync           syncState
	// The database's clock showed dbTime when ours showed dbTimeAt.
	dbTime   instant
	dbTimeAt time.Time
}

// New connects to a migrated database. Call [Limiter.Run] next: requests wait for it, and it disconnects.
func New(ctx context.Context, config Config) (*Limiter, error) {
	database, err := pgxpool.ParseConfig(config.DatabaseURL)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	started := time.Now()
	l := &Limiter{
		config: config, policies: map[Rule][]uint32{}, wake: make(chan struct{}, 1), newLease: make(chan int32, 1),
		memory:   memory{table: config.Table, entries: map[counterID]entry{}},
		refusals: map[refusalKey]int64{},
		dbTime:   instant(started.UnixMicro()), dbTimeAt: started,
	}
	l.recentRefusals.tick()
	for i, policy := range config.Table {
		for _, rule := range policy.Rules {
			if !policy.Off() {
				l.policies[rule] = append(l.policies[rule], uint32(i))
			}
		}
	}

	if !config.InMemory {
		l.memory.dirty = map[counterID]instant{}
		l.session = &session{config: database.ConnConfig.Copy(), table: config.Table, now: config.Now}
		if err = l.round(ctx, nil, true); err == nil { // reads the clock, and prepares the statements
			err = l.round(ctx, nil, false)
		}
		if err != nil {
			return nil, fmt.Errorf("start the rate limiter: %w", err)
		}
	}
	database.MinConns, database.MaxConns = 0, 2
	l.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), database)
	return l, err
}

// Run does the limiter's work until ctx ends, then sends Postgres what it still lacks.
func (l *Limiter) Run(ctx context.Context) error {
	defer l.pool.Close()
	var group sync.WaitGroup
	defer group.Wait()
	l.startMaintenance(ctx, &group)
	if l.session != nil {
		group.Go(func() { l.keepLeases(ctx) })
		l.sendBatches(ctx)
	}
	return nil
}

// Hit counts a request and judges it. Its only error is that of ctx: a caller who has gone needs no answer.
func (l *Limiter) Hit(ctx context.Context, rule Rule, caller Caller) (Verdict, error) {
	return l.HitN(ctx, rule, caller, 1)
}

// HitN is Hit for a request that counts as cost hits. One that costs more than a limit is charged that whole limit,
// or it could never pass.
func (l *Limiter) HitN(ctx context.Context, rule Rule, caller Caller, cost int) (Verdict, error) {
	req := l.newRequest(rule, caller, cost)
	if req.n == 0 {
		return Verdict{Allowed: true}, nil
	}
	for {
		if verdict := l.decide(req); !verdict.postponed || ctx.Err() != nil {
			return verdict, ctx.Err()
		}
		time.Sleep(recallPoll)
	}
}

// decide judges a request in memory if it may, and otherwise waits for a batch.
func (l *Limiter) decide(req request) Verdict {
	l.mu.Lock()
	if l.session == nil || l.offline || l.useLease(req) || l.flooding(req) {
		verdict := l.judgeInMemory(req)
		l.mu.Unlock()
		// On a saturated server, a connection that never waits would keep its core, and triple the slowest replies.
		runtime.Gosched()
		return verdict
	}
	if l.waiting == nil {
		l.waiting = &batch{started: time.Now(), judged: make(chan struct{})}
		l.wakeUp()
	}
	b, place := l.waiting, len(l.waiting.verdicts)
	b.verdicts = append(b.verdicts, Verdict{request: req})
	l.mu.Unlock()

	<-b.judged
	return b.verdicts[place]
}

// Refund takes back what an allowed request spent.
func (l *Limiter) Refund(verdict Verdict) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range verdict.request.all() {
		l.memory.count(id, counter{window: l.config.Table[id.policy].windowAt(verdict.at), current: -int32(verdict.request.cost)}, l.now())
	}
}

func (l *Limiter) newRequest(rule Rule, caller Caller, cost int) request {
	req := request{cost: cost, leasable: slices.Contains(leasableRules, rule)}
	for _, policy := range l.policies[rule] {
		req.ids[req.n] = counterID{policy, caller.key(l.config.Table[policy].Per)}
		req.n++
		req.cost = min(req.cost, l.config.Table[policy].Limit)
	}
	return req
}

func (l *Limiter) wakeUp() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// The methods below need l.mu.

func (l *Limiter) judgeInMemory(req request) Verdict {
	if l.offline {
		l.config.Observer.Fallback()
	}
	return l.record(l.memory.judge(req, l.now()))
}

// record notes a verdict if it is a refusal, and returns it.
func (l *Limiter) record(verdict Verdict) Verdict {
	if !verdict.Allowed {
		l.recentRefusals.thisTick[verdict.deciding]++
		l.recordRefusal(verdict.deciding, verdict.at)
		l.config.Observer.Refusal(verdict.Policy.Name)
	}
	return verdict
}

// now estimates the database's clock from its last reading.
func (l *Limiter) now() instant {
	if l.config.Now != nil {
		return instant(l.config.Now().UnixMicro())
	}
	return l.dbTime + instant(time.Since(l.dbTimeAt).Microseconds())
}
