package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

var errSharedSessions = errors.New("this leads to a connection pooler in transaction or statement mode, where one connection's " +
	"settings, locks and LISTEN would leak into another's. Connect to Postgres directly, or set pool_mode = session")

// RequireSessions fails unless each connection to url keeps a Postgres session to itself. Call it before anything
// else uses the database, since even a migration would leave its lock behind in a shared session.
func RequireSessions(ctx context.Context, url string) error {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol // a pooler may not keep prepared statements
	var conns [2]*pgx.Conn
	for i := range conns {
		if conns[i], err = pgx.ConnectConfig(ctx, config.ConnConfig); err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
		defer conns[i].Close(ctx)
	}

	// A pooler that reuses its latest session gives both connections the same one. A pooler that takes its sessions
	// in turn gives one connection a new one for its next query.
	var sessions [2]int
	for _, i := range []int{0, 0, 1, 1, 0, 1, 0, 0, 1, 1} {
		var session int
		if err := conns[i].QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&session); err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
		if sessions[i] = cmp.Or(sessions[i], session); session != sessions[i] || session == sessions[1-i] {
			return errSharedSessions
		}
	}
	return nil
}
