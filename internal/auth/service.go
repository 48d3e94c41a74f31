package auth

import (
	"context"
	"crypto/sha256"
	"time"
)

// Store keeps accounts and sessions. Its methods return [ErrNoAccount] for an unknown address or id, and log
// each change as made by the account in the argument by.
type Store interface {
	Credentials(ctx context.Context, email string) (Credentials, error)
	// AddAccount returns [ErrEmailTaken].
	AddAccount(ctx context.Context, added Credentials, by Account) (Account, error)
	// ChangeAccount runs change on the locked account. A new password ends its sessions. It returns [ErrLastAdmin].
	ChangeAccount(ctx context.Context, id int64, by Account, now time.Time, change func(*Credentials) error) (Credentials, error)

	HasAdmin(ctx context.Context) (bool, error)
	AddSetupLink(ctx context.Context, tokenHash []byte, expires time.Time) error
	HasSetupLink(ctx context.Context, tokenHash []byte, now time.Time) (bool, error)
	// AddFirstAdmin returns [ErrSetupClosed] if there is an admin.
	AddFirstAdmin(ctx context.Context, added Credentials) (Account, error)

	// StartSession runs check on the locked account. If that succeeds, it stores check's changes and a session.
	StartSession(ctx context.Context, id int64, tokenHash []byte, expires time.Time, check func(*Credentials) error) error
	// SessionAccount returns [ErrNoSession].
	SessionAccount(ctx context.Context, tokenHash []byte, now time.Time) (Account, error)
	EndSession(ctx context.Context, tokenHash []byte) error
}

// Service signs moderators in and manages their accounts. It is safe for concurrent use.
type Service struct {
	store  Store
	hasher hasher
	now    func() time.Time
}

// NewService returns a Service. A process needs only one, since it is what caps the memory used on passwords.
func NewService(store Store, now func() time.Time) *Service {
	return &Service{store: store, hasher: newHasher(), now: now}
}

// HashToken hashes a long random secret. That cannot be guessed, so a fast hash with no key is enough, and the
// token outlasts a change of salt.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
