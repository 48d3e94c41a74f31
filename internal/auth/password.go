package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	argonMemoryKiB = 19 * 1024
	argonPasses    = 2
	saltBytes      = 16
	keyBytes       = 32

	// hashesAtOnce bounds memory: each takes argonMemoryKiB, and as much again until it is collected.
	hashesAtOnce    = 2
	longestHashWait = 10 * time.Second

	// phcFormat keeps the cost beside the hash, so that old hashes still verify when the cost is raised.
	phcFormat = "$argon2id$v=19$m=%d,t=%d,p=1$%s"
)

// passwordHash is a parsed argon2id hash.
type passwordHash struct {
	memoryKiB, passes uint32
	salt, key         []byte
}

// decoyHash matches no password. It is checked for unknown addresses, which then take as long as known ones.
var decoyHash = passwordHash{argonMemoryKiB, argonPasses, make([]byte, saltBytes), make([]byte, keyBytes)}.String()

func (h passwordHash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(phcFormat, h.memoryKiB, h.passes, encode(h.salt)+"$"+encode(h.key))
}

func parsePasswordHash(text string) (h passwordHash, err error) {
	var saltAndKey string
	if _, err := fmt.Sscanf(text, phcFormat, &h.memoryKiB, &h.passes, &saltAndKey); err != nil {
		return h, err
	}
	salt, key, _ := strings.Cut(saltAndKey, "$")
	if h.salt, err = base64.RawStdEncoding.DecodeString(salt); err != nil {
		return h, err
	}
	h.key, err = base64.RawStdEncoding.DecodeString(key)
	return h, err
}

// hasher lets only a few passwords be hashed at a time. Its methods return [ErrBusy] after a long wait.
type hasher struct{ slots chan struct{} }

func newHasher() hasher { return hasher{make(chan struct{}, hashesAtOnce)} }

func (h hasher) hash(ctx context.Context, password string) (string, error) {
	hash := passwordHash{memoryKiB: argonMemoryKiB, passes: argonPasses, salt: make([]byte, saltBytes)}
	rand.Read(hash.salt)
	var err error
	hash.key, err = h.derive(ctx, password, hash)
	return hash.String(), err
}

// verify returns [ErrWrongPassword] unless stored was made from password.
func (h hasher) verify(ctx context.Context, password, stored string) error {
	hash, err := parsePasswordHash(stored)
	if err != nil {
		return fmt.Errorf("read the stored password hash: %w", err)
	}
	key, err := h.derive(ctx, password, hash)
	if err == nil && subtle.ConstantTimeCompare(key, hash.key) != 1 {
		return ErrWrongPassword
	}
	return err
}

func (h hasher) derive(ctx context.Context, password string, like passwordHash) ([]byte, error) {
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-time.After(longestHashWait):
		return nil, ErrBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they compose an accented letter.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), like.salt, like.passes, like.memoryKiB, 1, keyBytes), nil
}
