package db

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/auth"
	"spotwatch/internal/spot"
)

const (
	// These follow the order of the fields of [auth.Account] and [auth.Credentials].
	accountColumns    = `id, email, role, totp, version, created_at`
	selectCredentials = `SELECT ` + accountColumns + `, password_hash, totp_secret, totp_step, recovery_hashes FROM moderators `
	anyAdmin          = `SELECT EXISTS (SELECT FROM moderators WHERE role = 'admin')`
)

// queryAccount returns a statement's one row, or [auth.ErrNoAccount].
func queryAccount[T auth.Account | auth.Credentials](ctx context.Context, tx pgx.Tx, sql string, args ...any) (T, error) {
	rows, _ := tx.Query(ctx, sql, args...)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[T])
	return firstOr(auth.ErrNoAccount, found, err)
}

// Credentials returns the account with a folded address, or [auth.ErrNoAccount].
func (s *Store) Credentials(ctx context.Context, email string) (auth.Credentials, error) {
	found, err := selectAll(ctx, s.pool, pgx.RowToStructByPos[auth.Credentials], selectCredentials+`WHERE email = $1`, email)
	return firstOr(auth.ErrNoAccount, found, err)
}

// Team returns every account, by address.
func (s *Store) Team(ctx context.Context) ([]auth.Account, error) {
	return selectAll(ctx, s.pool, pgx.RowToStructByPos[auth.Account], `SELECT `+accountColumns+` FROM moderators ORDER BY email`)
}

// HasAdmin reports whether anyone is an admin.
func (s *Store) HasAdmin(ctx context.Context) (has bool, err error) {
	err = s.pool.row(ctx, anyAdmin, nil, &has)
	return has, err
}

// changeTeam runs change under a lock on the whole team, and rolls it back if it took away the last admin.
func (s *Store) changeTeam(ctx context.Context, change func(ctx context.Context, tx pgx.Tx, hadAdmin bool) error) error {
	return s.pool.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lockOn("moderators")); err != nil {
			return err
		}
		var hadAdmin, hasAdmin bool
		if err := tx.QueryRow(ctx, anyAdmin).Scan(&hadAdmin); err != nil {
			return err
		}
		if err := change(ctx, tx, hadAdmin); err != nil {
			return err
		}
		err := tx.QueryRow(ctx, anyAdmin).Scan(&hasAdmin)
		if err == nil && hadAdmin && !hasAdmin {
			return auth.ErrLastAdmin
		}
		return err
	})
}

// AddAccount stores a new account. It returns [auth.ErrEmailTaken].
func (s *Store) AddAccount(ctx context.Context, added auth.Credentials, by auth.Account) (auth.Account, error) {
	err := s.changeTeam(ctx, func(ctx context.Context, tx pgx.Tx, _ bool) error { return insertAccount(ctx, tx, &added, by) })
	return added.Account, err
}

// AddFirstAdmin is [Store.AddAccount] while there is no admin, and [auth.ErrSetupClosed] after.
func (s *Store) AddFirstAdmin(ctx context.Context, added auth.Credentials) (auth.Account, error) {
	err := s.changeTeam(ctx, func(ctx context.Context, tx pgx.Tx, hadAdmin bool) error {
		if hadAdmin {
			return auth.ErrSetupClosed
		}
		if _, err := tx.Exec(ctx, `DELETE FROM setup_links`); err != nil {
			return err
		}
		return insertAccount(ctx, tx, &added, auth.Account{})
	})
	return added.Account, err
}

func insertAccount(ctx context.Context, tx pgx.Tx, c *auth.Credentials, by auth.Account) (err error) {
	c.Account, err = queryAccount[auth.Account](ctx, tx, `
		INSERT INTO moderators (email, role, password_hash, created_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT DO NOTHING RETURNING `+accountColumns, c.Email, string(c.Role), c.PasswordHash, c.CreatedAt)
	if errors.Is(err, auth.ErrNoAccount) {
		return auth.ErrEmailTaken
	} else if err != nil {
		return err
	}
	return appendEntry(ctx, tx, AuditInfo{by, c.CreatedAt}.describing("account_added", nil, c.Account))
}

// ChangeAccount runs change on the locked account and stores the result. A new password ends the account's
// sessions. It returns [auth.ErrNoAccount] or [auth.ErrLastAdmin].
func (s *Store) ChangeAccount(
	ctx context.Context, id int64, by auth.Account, now time.Time, change func(*auth.Credentials) error,
) (after auth.Credentials, err error) {
	err = s.changeTeam(ctx, func(ctx context.Context, tx pgx.Tx, _ bool) error {
		var before auth.Credentials
		if before, after, err = updateAccount(ctx, tx, id, change); err != nil {
			return err
		}
		var action spot.Action
		switch {
		case after.PasswordHash != before.PasswordHash:
			action = "password_changed"
			if _, err := tx.Exec(ctx, `DELETE FROM sessions WHERE moderator_id = $1`, id); err != nil {
				return err
			}
		case after.Account != before.Account:
			action = "account_changed"
		case !slices.EqualFunc(after.RecoveryHashes, before.RecoveryHashes, bytes.Equal):
			action = "recovery_codes_renewed"
		default:
			return nil
		}
		after.Version++
		if _, err := tx.Exec(ctx, `UPDATE moderators SET version = $2 WHERE id = $1`, id, after.Version); err != nil {
			return err
		}
		return appendEntry(ctx, tx, AuditInfo{by, now}.describing(action, before.Account, after.Account))
	})
	return after, err
}

func updateAccount(ctx context.Context, tx pgx.Tx, id int64, change func(*auth.Credentials) error) (before, after auth.Credentials, err error) {
	if before, err = queryAccount[auth.Credentials](ctx, tx, selectCredentials+`WHERE id = $1 FOR NO KEY UPDATE`, id); err != nil {
		return before, after, err
	}
	after = before
	if err := change(&after); err != nil {
		return before, after, err
	}
	_, err = tx.Exec(ctx, `
		UPDATE moderators SET role = $2, password_hash = $3, totp = $4, totp_secret = $5, totp_step = $6, recovery_hashes = $7
		WHERE id = $1`, id, string(after.Role), after.PasswordHash, after.TOTP, after.TOTPSecret, after.TOTPStep, after.RecoveryHashes)
	return before, after, err
}

// RemoveAccount deletes an account and its sessions, given the version that the admin saw, or zero. It returns
// [auth.ErrNoAccount], [auth.ErrStale] or [auth.ErrLastAdmin].
func (s *Store) RemoveAccount(ctx context.Context, id int64, version int, audit AuditInfo) error {
	return s.changeTeam(ctx, func(ctx context.Context, tx pgx.Tx, _ bool) error {
		removed, err := queryAccount[auth.Account](ctx, tx, `DELETE FROM moderators WHERE id = $1 RETURNING `+accountColumns, id)
		if err := cmp.Or(err, removed.CheckVersion(version)); err != nil {
			return err
		}
		return appendEntry(ctx, tx, audit.describing("account_removed", removed, nil))
	})
}
