package ratelimit

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// maxRefusalRows is how many keys one save may name. Further refusals are counted under the zero Key.
const maxRefusalRows = 500

// A Refusal counts the requests that one policy refused to one key in one minute.
type Refusal struct {
	Minute time.Time `json:"minute"`
	Policy string    `json:"policy"`
	Key    string    `json:"key"`
	Count  int64     `json:"count"`
}

type refusalKey struct {
	id     counterID
	minute int64
}

// recordRefusal needs l.mu.
func (l *Limiter) recordRefusal(id counterID, at instant) {
	key := refusalKey{id, int64(at) / time.Minute.Microseconds()}
	if len(l.refusals) >= maxRefusalRows && l.refusals[key] == 0 {
		key.id.key = Key{}
	}
	l.refusals[key]++
}

// saveRefusals does not retry, since losing a second's records is better than counting them twice.
func (l *Limiter) saveRefusals(ctx context.Context) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	l.mu.Lock()
	none := len(l.refusals) == 0
	l.mu.Unlock()
	if none {
		return nil
	}
	conn, err := l.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()

	var (
		minutes        []time.Time
		policies, keys []string
		counts         []int64
	)
	l.mu.Lock()
	for r, count := range l.refusals {
		minutes, counts = append(minutes, time.Unix(r.minute*60, 0)), append(counts, count)
		policies, keys = append(policies, l.config.Table[r.id.policy].Name), append(keys, string(r.id.key.appendText(nil)))
	}
	clear(l.refusals)
	l.mu.Unlock()

	_, err = conn.Exec(ctx, `
		INSERT INTO rate_limit_refusals AS kept (minute, policy, key, count)
		SELECT * FROM unnest($1::timestamptz[], $2::text[], $3::text[], $4::bigint[]) ORDER BY 1, 2, 3
		ON CONFLICT (minute, policy, key) DO UPDATE SET count = kept.count + excluded.count`,
		minutes, policies, keys, counts)
	return err
}

// ErrUnavailable means that Postgres is down or too slow.
var ErrUnavailable = errors.New("the rate limiter's database is unavailable")

// Refusals lists the records that follow after, newest first. policy may be empty, and after nil.
func (l *Limiter) Refusals(ctx context.Context, policy string, after *Refusal, limit int) ([]Refusal, error) {
	refusals, err := l.readRefusals(ctx, policy, after, limit)
	if err != nil && isOutage(err) {
		err = errors.Join(ErrUnavailable, err)
	}
	return refusals, err
}

func (l *Limiter) readRefusals(ctx context.Context, policy string, after *Refusal, limit int) ([]Refusal, error) {
	ctx, cancel := context.WithTimeout(ctx, maintenanceTimeout)
	defer cancel()
	if err := l.saveRefusals(ctx); err != nil {
		return nil, err
	}
	if after == nil {
		after = &Refusal{Minute: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
	}
	query, policyOrAfter := `(minute, policy, key) < ($1, $2, $3) ORDER BY minute DESC, policy DESC, key DESC`, after.Policy
	if policy != "" {
		query, policyOrAfter = `policy = $2 AND (minute, key) < ($1, $3) ORDER BY minute DESC, key DESC`, policy
	}
	rows, _ := l.pool.Query(ctx, `SELECT minute, policy, key, count FROM rate_limit_refusals WHERE `+query+` LIMIT $4`,
		after.Minute, policyOrAfter, after.Key, limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Refusal, err error) {
		err = row.Scan(&r.Minute, &r.Policy, &r.Key, &r.Count)
		r.Minute = r.Minute.UTC()
		return r, err
	})
}
