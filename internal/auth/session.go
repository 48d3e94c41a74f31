package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 14 * 24 * time.Hour

// Session is a fresh sign-in. Only a hash of its token is stored.
type Session struct {
	Token string  `json:"token"`
	User  Account `json:"user"`

	passwordHash string
}

// SignIn starts a session. Whichever of its arguments is wrong, it returns [ErrSignIn], and in the same time.
func (s *Service) SignIn(ctx context.Context, email, password, code string) (Session, error) {
	session, err := s.signIn(ctx, email, password, code)
	if errors.Is(err, ErrWrongPassword) || errors.Is(err, ErrWrongCode) || errors.Is(err, ErrNoAccount) {
		err = ErrSignIn
	}
	return session, err
}

func (s *Service) signIn(ctx context.Context, email, password, code string) (Session, error) {
	seen, err := s.checkPassword(ctx, email, password)
	if err != nil {
		return Session{}, err
	}
	useCode := func(c *Credentials) error { return c.useCode(code, s.now()) }
	// A wrong code is refused here, since a trip to the database would show that the password was right.
	if trial := seen; useCode(&trial) != nil {
		return Session{}, ErrWrongCode
	}
	return s.startSession(ctx, seen, useCode)
}

func (s *Service) checkPassword(ctx context.Context, email, password string) (Credentials, error) {
	found, err := s.credentials(ctx, email)
	if errors.Is(err, ErrNoAccount) {
		found.PasswordHash = decoyHash
	} else if err != nil {
		return Credentials{}, err
	}
	return found, s.hasher.verify(ctx, password, found.PasswordHash)
}

func (s *Service) credentials(ctx context.Context, email string) (Credentials, error) {
	if CheckEmail(email) != nil {
		return Credentials{}, ErrNoAccount
	}
	return s.store.Credentials(ctx, FoldEmail(email))
}

// ifPasswordUnchanged makes change fail if the password has been replaced since it was checked against seen.
func ifPasswordUnchanged(seen Credentials, change func(*Credentials) error) func(*Credentials) error {
	return func(locked *Credentials) error {
		if locked.PasswordHash != seen.PasswordHash {
			return ErrWrongPassword
		}
		return change(locked)
	}
}

func (s *Service) startSession(ctx context.Context, seen Credentials, check func(*Credentials) error) (Session, error) {
	session := Session{Token: rand.Text(), User: seen.Account, passwordHash: seen.PasswordHash}
	err := s.store.StartSession(ctx, seen.ID, HashToken(session.Token), s.now().Add(SessionLife), ifPasswordUnchanged(seen, check))
	return session, err
}

func skipCode(*Credentials) error { return nil }

// Authenticate returns the owner of a session token, or [ErrNoSession]. It always asks the store, so a session
// that has ended has ended on every replica.
func (s *Service) Authenticate(ctx context.Context, token string) (Account, error) {
	if token == "" {
		return Account{}, ErrNoSession
	}
	return s.store.SessionAccount(ctx, HashToken(token), s.now())
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.store.EndSession(ctx, HashToken(token))
}

// ChangePassword ends all of user's sessions and starts a new one. It returns [ErrWrongPassword] or an [InvalidError].
func (s *Service) ChangePassword(ctx context.Context, user Account, current, next string) (Session, error) {
	if err := CheckPassword("new_password", next); err != nil {
		return Session{}, err
	}
	hash, err := s.hasher.hash(ctx, next)
	if err != nil {
		return Session{}, err
	}
	changed, err := s.changeOwnAccount(ctx, user, current, func(c *Credentials) error {
		c.PasswordHash = hash
		return nil
	})
	if err != nil {
		return Session{}, err
	}
	return s.startSession(ctx, changed, skipCode)
}

// changeOwnAccount asks for the password again, so that a phone left unlocked is not enough to take an account over.
func (s *Service) changeOwnAccount(ctx context.Context, user Account, password string, change func(*Credentials) error) (Credentials, error) {
	seen, err := s.checkPassword(ctx, user.Email, password)
	if err != nil {
		return Credentials{}, err
	}
	return s.store.ChangeAccount(ctx, user.ID, user, s.now(), ifPasswordUnchanged(seen, change))
}
