package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/auth"
)

// StartSession runs check on the locked account. If that succeeds, it stores check's changes and a session.
func (s *Store) StartSession(ctx context.Context, id int64, tokenHash []byte, expires time.Time, check func(*auth.Credentials) error) error {
	return s.pool.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, _, err := updateAccount(ctx, tx, id, check); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO sessions (token_hash, moderator_id, expires_at) VALUES ($1, $2, $3)`, tokenHash, id, expires)
		return err
	})
}

// SessionAccount returns the owner of a live session, or [auth.ErrNoSession].
func (s *Store) SessionAccount(ctx context.Context, tokenHash []byte, now time.Time) (auth.Account, error) {
	found, err := selectAll(ctx, s.pool, pgx.RowToStructByPos[auth.Account], `
		SELECT `+accountColumns+` FROM sessions JOIN moderators ON id = moderator_id
		WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now)
	return firstOr(auth.ErrNoSession, found, err)
}

// EndSession deletes a session, if there is one.
func (s *Store) EndSession(ctx context.Context, tokenHash []byte) error {
	return s.pool.exec(context.WithoutCancel(ctx), `DELETE FROM sessions WHERE token_hash = $1`, tokenHash)
}

// AddSetupLink stores the hash of a token that may create the first admin.
func (s *Store) AddSetupLink(ctx context.Context, tokenHash []byte, expires time.Time) error {
	return s.pool.exec(ctx, `INSERT INTO setup_links (token_hash, expires_at) VALUES ($1, $2)`, tokenHash, expires)
}

// HasSetupLink reports whether a set-up token is known and live.
func (s *Store) HasSetupLink(ctx context.Context, tokenHash []byte, now time.Time) (has bool, err error) {
	err = s.pool.row(ctx, `SELECT true FROM setup_links WHERE token_hash = $1 AND expires_at > $2`, []any{tokenHash, now}, &has)
	return has, err
}

// PurgeSessions deletes the sessions and set-up links that have expired.
func (s *Store) PurgeSessions(ctx context.Context, now time.Time) error {
	return errors.Join(
		s.purge(ctx, `DELETE FROM sessions`, `sessions WHERE expires_at <= $1`, now),
		s.purge(ctx, `DELETE FROM setup_links`, `setup_links WHERE expires_at <= $1`, now),
	)
}
