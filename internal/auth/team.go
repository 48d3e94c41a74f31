package auth

import (
	"cmp"
	"context"
	"errors"
)

// Add creates an account. It returns [ErrEmailTaken] or an [InvalidError].
func (s *Service) Add(ctx context.Context, email, password string, role Role, by Account) (Account, error) {
	added, err := s.newCredentials(ctx, email, password, role)
	if err != nil {
		return Account{}, err
	}
	return s.store.AddAccount(ctx, added, by)
}

func (s *Service) newCredentials(ctx context.Context, email, password string, role Role) (Credentials, error) {
	if err := cmp.Or(CheckEmail(email), CheckPassword("password", password), role.check()); err != nil {
		return Credentials{}, err
	}
	hash, err := s.hasher.hash(ctx, password)
	return Credentials{Account: Account{Email: FoldEmail(email), Role: role, CreatedAt: s.now()}, PasswordHash: hash}, err
}

// Find returns the account with an address, or [ErrNoAccount].
func (s *Service) Find(ctx context.Context, email string) (Account, error) {
	found, err := s.credentials(ctx, email)
	return found.Account, err
}

// Update is what an admin may change in an account. Nil leaves a field as it is.
type Update struct {
	Role       *Role   `json:"role"`
	Password   *string `json:"password"`
	RemoveTOTP bool    `json:"remove_totp"` // for someone who has lost both their app and their recovery codes
	Version    int     `json:"version"`     // the version that the admin saw, or zero
}

// ErrOwnSecrets means that an admin tried to change how they sign in, without giving their current password.
var ErrOwnSecrets = errors.New("cannot reset one's own password or second step")

// Update changes an account. It returns [ErrNoAccount], [ErrStale], [ErrLastAdmin], [ErrOwnSecrets] or an [InvalidError].
func (s *Service) Update(ctx context.Context, id int64, update Update, by Account) (Account, error) {
	if id == by.ID && (update.Password != nil || update.RemoveTOTP) {
		return Account{}, ErrOwnSecrets
	}
	var (
		role Role
		hash string
		err  error
	)
	if update.Role != nil {
		role = *update.Role
		if err := role.check(); err != nil {
			return Account{}, err
		}
	}
	if update.Password != nil {
		if err := CheckPassword("password", *update.Password); err != nil {
			return Account{}, err
		}
		if hash, err = s.hasher.hash(ctx, *update.Password); err != nil {
			return Account{}, err
		}
	}
	changed, err := s.store.ChangeAccount(ctx, id, by, s.now(), func(c *Credentials) error {
		if err := c.CheckVersion(update.Version); err != nil {
			return err
		}
		c.Role, c.PasswordHash = cmp.Or(role, c.Role), cmp.Or(hash, c.PasswordHash)
		if update.RemoveTOTP {
			c.removeTOTP()
		}
		return nil
	})
	return changed.Account, err
}
