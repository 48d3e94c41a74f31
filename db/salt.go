package db

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// WithSalt returns a database URL on whose connections reports, votes and flags fail with [ErrUnavailable] once the
// database has another salt than this. It names them as the SQL function old_salt expects.
func WithSalt(url string, fingerprint []byte) string {
	address, query, _ := strings.Cut(url, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		return parameter == "" || strings.HasPrefix(parameter, "application_name=")
	})
	return address + "?" + strings.Join(append(parameters, fmt.Sprintf("application_name=spotwatch-salt-%.8x", fingerprint)), "&")
}

// SaltFingerprint returns the fingerprint of the salt behind the stored hashes, or nil if there is none yet.
func (s *Store) SaltFingerprint(ctx context.Context) (fingerprint []byte, err error) {
	err = s.pool.row(ctx, `SELECT fingerprint FROM salt`, nil, &fingerprint)
	return fingerprint, err
}

// ClaimSalt records a fingerprint unless the database already has one, and returns the one that stands.
func (s *Store) ClaimSalt(ctx context.Context, fingerprint []byte) ([]byte, error) {
	if _, err := s.pool.Exec(ctx, `INSERT INTO salt (fingerprint) VALUES ($1) ON CONFLICT DO NOTHING`, fingerprint); err != nil {
		return nil, err
	}
	return s.SaltFingerprint(ctx)
}

// OldSaltInUse reports whether a server that has another salt than the database's is still connected.
func (s *Store) OldSaltInUse(ctx context.Context) (inUse bool, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND old_salt(application_name))`).Scan(&inUse)
	return inUse, err
}

// RetrySecret returns the key of the hashes behind retries, which is first unless the database has one already.
func (s *Store) RetrySecret(ctx context.Context, first []byte) (secret []byte, err error) {
	if err := s.pool.QueryRow(ctx, `SELECT retry_secret FROM settings`).Scan(&secret); err != nil || secret != nil {
		return secret, err
	}
	err = s.pool.QueryRow(ctx, `UPDATE settings SET retry_secret = coalesce(retry_secret, $1) RETURNING retry_secret`, first).Scan(&secret)
	return secret, err
}

// RotateSalt records a new salt's fingerprint and, in the same transaction, forgets every hash made with the old
// one. The public sees no change to any spot, flags stay open, and retries are still known.
func (s *Store) RotateSalt(ctx context.Context, fingerprint []byte) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK spots IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		if err := s.forgetEveryone(ctx, tx); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			UPDATE flags SET flagger_hash = NULL, network_hash = NULL WHERE flagger_hash IS NOT NULL OR network_hash IS NOT NULL;
			DELETE FROM source_holds;
			DELETE FROM surges;
			DELETE FROM place_cache;
			DELETE FROM rate_limit_refusals;
			DELETE FROM salt`)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO salt (fingerprint) VALUES ($1)`, fingerprint)
		return err
	})
}

func (s *Store) forgetEveryone(ctx context.Context, tx pgx.Tx) error {
	rows, _ := tx.Query(ctx, `SELECT spot_id FROM votes UNION SELECT id FROM spots WHERE reporter_hash IS NOT NULL`)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	for step := range slices.Chunk(ids, purgeStep) {
		err := s.writeWithin(ctx, tx, time.Now(), func(w *write) error {
			locked, err := w.lock(step)
			for _, r := range locked {
				r.ForgetVotes(func(*spot.StoredVote) bool { return true }, w.rules)
				r.ForgetReporter(w.rules)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
