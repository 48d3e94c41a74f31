package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// saltedName is the application_name that the function refuse_old_salt expects.
func saltedName(fingerprint []byte) string {
	return fmt.Sprintf("spotwatch salt %.8x", fingerprint)
}

// SaltFingerprint returns the fingerprint of the salt behind the stored hashes, or nil if there is none yet.
func (s *Store) SaltFingerprint(ctx context.Context) (fingerprint []byte, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		return s.pool.QueryRow(ctx, `SELECT fingerprint FROM salt`).Scan(&fingerprint)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return fingerprint, err
}

// ClaimSalt records a fingerprint unless the database already has one, and returns the one that stands.
func (s *Store) ClaimSalt(ctx context.Context, fingerprint []byte) ([]byte, error) {
	if _, err := s.pool.Exec(ctx, `INSERT INTO salt (fingerprint) VALUES ($1) ON CONFLICT DO NOTHING`, fingerprint); err != nil {
		return nil, err
	}
	return s.SaltFingerprint(ctx)
}

// BindSalt makes reports, votes and flags fail with [ErrUnavailable] once the database has another salt than this.
// Call it before the store is shared.
func (s *Store) BindSalt(ctx context.Context, fingerprint []byte) error {
	config := s.pool.Config()
	config.ConnConfig.RuntimeParams["application_name"] = saltedName(fingerprint)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	s.pool.Close()
	s.pool = pool
	return nil
}

// OtherSaltInUse reports whether a process that is bound to another salt is still connected.
func (s *Store) OtherSaltInUse(ctx context.Context, fingerprint []byte) (inUse bool, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM pg_stat_activity
			WHERE datname = current_database() AND application_name LIKE 'spotwatch salt %' AND application_name <> $1)`,
		saltedName(fingerprint)).Scan(&inUse)
	return inUse, err
}

// RotateSalt records a new salt's fingerprint and, in the same transaction, forgets every hash made with the old
// one. Spots keep their totals, and flags stay open.
func (s *Store) RotateSalt(ctx context.Context, fingerprint []byte) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// Every write starts at spots, so that lock waits for those under way and holds back the rest.
		_, err := tx.Exec(ctx, `
			LOCK spots IN EXCLUSIVE MODE;
			UPDATE spots
			SET carried_confirmations = confirmations, carried_denials = denials, reporter_hash = NULL, network_hash = NULL
			WHERE (carried_confirmations, carried_denials) <> (confirmations, denials)
				OR reporter_hash IS NOT NULL OR network_hash IS NOT NULL;
			UPDATE flags SET flagger_hash = NULL, network_hash = NULL WHERE flagger_hash IS NOT NULL OR network_hash IS NOT NULL;
			DELETE FROM votes;
			DELETE FROM idempotency_keys;
			DELETE FROM source_holds;
			DELETE FROM salt`)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO salt (fingerprint) VALUES ($1)`, fingerprint)
		return err
	})
}
