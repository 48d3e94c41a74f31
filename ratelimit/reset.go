package ratelimit

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// awaitReplicas gives running replicas time to act. Tests replace it.
var awaitReplicas = time.Sleep

// Reset deletes the counters of a policy, or of all if it is empty, and returns how many there were.
// It takes over a second, after which running replicas go by the new counts.
func Reset(ctx context.Context, databaseURL, policy string) (counters int64, err error) {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	if policy != "" {
		policy += ":"
	}
	if counters, err = deleteCounters(ctx, conn, policy); err != nil {
		return 0, err
	}
	// A replica that has counted hits in memory will still send them, so they are deleted again once it has.
	awaitReplicas(tickInterval * 5 / 2)
	if _, err = deleteCounters(ctx, conn, policy); err != nil {
		return 0, err
	}
	// The claims have gone with the rows, so no lease may outlast the reset.
	_, err = conn.Exec(ctx, `UPDATE rate_limit_leases SET recalled = true`)
	awaitReplicas(leaseTerm)
	return counters, err
}

// deleteCounters goes in steps, and in the order that replicas lock rows, so that they are neither held up nor deadlocked.
func deleteCounters(ctx context.Context, conn *pgx.Conn, prefix string) (counters int64, err error) {
	for last := prefix; ; {
		var deleted int64
		err := conn.QueryRow(ctx, `
			WITH gone AS (
				DELETE FROM rate_limits WHERE key = ANY (ARRAY(
					SELECT key FROM rate_limits WHERE key > $1 AND starts_with(key, $2) ORDER BY key LIMIT $3 FOR UPDATE))
				RETURNING key)
			SELECT coalesce(max(key), ''), count(*) FROM gone`, last, prefix, purgeStep).Scan(&last, &deleted)
		if counters += deleted; err != nil || deleted == 0 {
			return counters, err
		}
	}
}
