package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// setupLife is short, because the set-up link is printed in a log that others may read later.
const setupLife = 24 * time.Hour

// EnsureAdmin creates the first admin unless there is one, and reports whether it did.
func (s *Service) EnsureAdmin(ctx context.Context, email, password string) (created bool, err error) {
	if has, err := s.store.HasAdmin(ctx); has || err != nil {
		return false, err
	}
	_, err = s.addFirstAdmin(ctx, email, password)
	if errors.Is(err, ErrSetupClosed) { // another replica was quicker
		return false, nil
	}
	return err == nil, err
}

// OfferSetup returns a token with which to create the first admin, or "" if there is an admin already.
func (s *Service) OfferSetup(ctx context.Context) (token string, err error) {
	if has, err := s.store.HasAdmin(ctx); has || err != nil {
		return "", err
	}
	token = rand.Text()
	return token, s.store.AddSetupLink(ctx, HashToken(token), s.now().Add(setupLife))
}

// SetUp creates the first admin and signs them in. It returns [ErrSetupClosed], [ErrEmailTaken] or an [InvalidError].
func (s *Service) SetUp(ctx context.Context, token, email, password string) (Session, error) {
	switch offered, err := s.store.HasSetupLink(ctx, HashToken(token), s.now()); {
	case err != nil:
		return Session{}, err
	case !offered:
		return Session{}, ErrSetupClosed
	}
	admin, err := s.addFirstAdmin(ctx, email, password)
	if err != nil {
		return Session{}, err
	}
	return s.startSession(ctx, admin, skipCode)
}

func (s *Service) addFirstAdmin(ctx context.Context, email, password string) (Credentials, error) {
	admin, err := s.newCredentials(ctx, email, password, Admin)
	if err != nil {
		return Credentials{}, err
	}
	admin.Account, err = s.store.AddFirstAdmin(ctx, admin)
	return admin, err
}
