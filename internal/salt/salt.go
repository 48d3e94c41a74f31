// Package salt finds the secret behind the keyed hashes, checks it against the database and replaces it.
package salt

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"

	"spotwatch/db"
	"spotwatch/internal/visitor"
)

var (
	// ErrMismatch means that the stored hashes were made with a salt that is not at hand.
	ErrMismatch = errors.New("the database was written with another salt")
	// ErrUnchanged means that a rotation was given the salt already in use.
	ErrUnchanged = errors.New("HASH_SALT is the salt already in use")
)

// Keeper knows where the salt comes from. Only one process at a time can have a folder's Keeper open.
type Keeper struct {
	setting string
	folder  *folder // nil with an external database
}

// FromSetting returns the Keeper of an external database, whose salt the operator keeps.
func FromSetting(setting string) *Keeper {
	return &Keeper{setting: setting}
}

// OpenFolder returns the Keeper of an embedded database. The salt in use is kept in dir. A setting, if not
// empty, supplies it; otherwise it is made up.
func OpenFolder(ctx context.Context, dir, setting string) (*Keeper, error) {
	folder, err := lockFolder(ctx, dir)
	return &Keeper{setting, folder}, err
}

// Close lets other processes at the folder.
func (k *Keeper) Close() error {
	if k.folder == nil {
		return nil
	}
	return k.folder.lock.Unlock()
}

// New makes up a salt.
func New() string {
	secret := make([]byte, 32)
	rand.Read(secret)
	return hex.EncodeToString(secret)
}

// Fingerprint identifies a salt without giving it away.
func Fingerprint(salt string) []byte {
	return visitor.NewKeys(salt).Fingerprint()
}

// Current returns the database's salt, and gives a new database its first. It can return ErrMismatch.
func (k *Keeper) Current(ctx context.Context, store *db.Store) (string, error) {
	fingerprint, err := store.SaltFingerprint(ctx)
	if err == nil && fingerprint == nil {
		var first string
		if first, err = k.next(); err == nil {
			fingerprint, err = store.ClaimSalt(ctx, Fingerprint(first))
		}
	}
	if err != nil {
		return "", fmt.Errorf("check the salt: %w", err)
	}
	salt, err := k.Find(fingerprint)
	if err != nil {
		return "", err
	}
	return salt, k.settle(salt)
}

// Find returns the salt that has this fingerprint, or ErrMismatch.
func (k *Keeper) Find(fingerprint []byte) (string, error) {
	candidates := []string{k.setting}
	if k.setting == "" {
		var err error
		if candidates, err = k.folder.read(); err != nil {
			return "", err
		}
	}
	for _, salt := range candidates {
		if bytes.Equal(Fingerprint(salt), fingerprint) {
			return salt, nil
		}
	}
	return "", ErrMismatch
}

// Rotate moves the database to a new salt. It does not need the old one, and can return ErrUnchanged. If it is cut
// short, Current finds whichever of the two the database ended with.
func (k *Keeper) Rotate(ctx context.Context, store *db.Store) error {
	fingerprint, err := store.SaltFingerprint(ctx)
	if err != nil {
		return err
	}
	if old, err := k.Find(fingerprint); err == nil {
		if old == k.setting {
			return ErrUnchanged
		}
		if err := k.settle(old); err != nil { // finish a rotation that was cut short before staging over it
			return err
		}
	}
	salt, err := k.next()
	if err != nil {
		return err
	}
	if err := store.RotateSalt(ctx, Fingerprint(salt)); err != nil {
		return fmt.Errorf("rotate the salt: %w", err)
	}
	return k.settle(salt)
}

// next returns a salt for the database to take. One that is made up is on disk before the database hears of it.
func (k *Keeper) next() (string, error) {
	if k.setting != "" {
		return k.setting, nil
	}
	salt := New()
	return salt, k.folder.stage(salt)
}

func (k *Keeper) settle(salt string) error {
	if k.folder == nil {
		return nil
	}
	return k.folder.settle(salt)
}
