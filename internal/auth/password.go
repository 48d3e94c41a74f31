package auth

import (
	"context"
	"fmt"
	"time"

	"github.com/matthewhartstonge/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxConcurrentHashes bounds memory, since each hash allocates the whole of argonConfig.MemoryCost.
	maxConcurrentHashes = 2
	maxHashWait         = 10 * time.Second
)

// argonConfig is the cost of a new hash. Each stored hash records its own cost, so it still verifies if this is raised.
var argonConfig = argon2.Config{
	Mode: argon2.ModeArgon2id, Version: argon2.Version13,
	MemoryCost: 19 * 1024, TimeCost: 2, Parallelism: 1, SaltLength: 16, HashLength: 32,
}

// decoyHash matches no password. Checking it makes an unknown address take as long as a known one.
var decoyHash = string((&argon2.Raw{
	Config: argonConfig, Salt: make([]byte, argonConfig.SaltLength), Hash: make([]byte, argonConfig.HashLength),
}).Encode())

// hasher is a semaphore that lets only a few passwords be hashed at a time. Its methods return [ErrBusy] after a
// long wait.
type hasher struct{ slots chan struct{} }

func newHasher() hasher { return hasher{make(chan struct{}, maxConcurrentHashes)} }

func (h hasher) hash(ctx context.Context, password string) (string, error) {
	if err := h.acquire(ctx); err != nil {
		return "", err
	}
	defer h.release()
	encoded, err := argonConfig.HashEncoded(normalize(password))
	return string(encoded), err
}

// verify returns [ErrWrongPassword] unless stored was made from password.
func (h hasher) verify(ctx context.Context, password, stored string) error {
	if err := h.acquire(ctx); err != nil {
		return err
	}
	defer h.release()
	switch matches, err := argon2.VerifyEncoded(normalize(password), []byte(stored)); {
	case err != nil:
		return fmt.Errorf("read the stored password hash: %w", err)
	case !matches:
		return ErrWrongPassword
	default:
		return nil
	}
}

func (h hasher) acquire(ctx context.Context) error {
	select {
	case h.slots <- struct{}{}:
		return nil
	case <-time.After(maxHashWait):
		return ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h hasher) release() { <-h.slots }

// normalize is needed because keyboards differ in how they compose an accented letter.
func normalize(password string) []byte { return []byte(norm.NFKC.String(password)) }
