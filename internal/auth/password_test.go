package auth

import (
	"context"
	"testing"
	"time"

	"github.com/matthewhartstonge/argon2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPasswordMatchesHoweverItsAccentsAreComposed(t *testing.T) {
	h := newHasher()
	stored, err := h.hash(t.Context(), "caf\u00e9 au lait")
	require.NoError(t, err)
	assert.NoError(t, h.verify(t.Context(), "cafe\u0301 au lait", stored))
	assert.ErrorIs(t, h.verify(t.Context(), "cafe au lait", stored), ErrWrongPassword)
}

func TestTheDecoyCostsWhatARealHashDoes(t *testing.T) {
	stored, err := newHasher().hash(t.Context(), "a long password")
	require.NoError(t, err)
	genuine, err := argon2.Decode([]byte(stored))
	require.NoError(t, err)
	decoy, err := argon2.Decode([]byte(decoyHash))
	require.NoError(t, err)
	assert.Equal(t, genuine.Config, decoy.Config)
}

func TestAHashFromTheFirstReleaseVerifies(t *testing.T) {
	const stored = "$argon2id$v=19$m=19456,t=2,p=1$2f/1zx6fPMdGzL2vWMnYJg$X0h5nip0pShAnneGXPXLOvEyPXEUNXyANlaYU9LS46c"
	h := newHasher()
	require.NoError(t, h.verify(t.Context(), "caf\u00e9 au lait", stored))
	for _, wrong := range []string{"cafe au lait", ""} {
		assert.ErrorIs(t, h.verify(t.Context(), wrong, stored), ErrWrongPassword)
	}

	// A replica that has not been upgraded yet reads new hashes too.
	fresh, err := h.hash(t.Context(), "a long password")
	require.NoError(t, err)
	assert.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$[\w+/]{22}\$[\w+/]{43}$`, fresh)
}

func TestEvenAnUnknownAddressWaitsForAHashingSlot(t *testing.T) {
	s := NewService(nil, time.Now)
	for range maxConcurrentHashes {
		s.hasher.slots <- struct{}{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := s.SignIn(ctx, "nobody", "a guess", "")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	<-s.hasher.slots
	_, err = s.SignIn(t.Context(), "nobody", "a guess", "")
	assert.ErrorIs(t, err, ErrSignIn)
}
