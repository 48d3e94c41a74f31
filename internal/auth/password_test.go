package auth

import (
	"context"
	"testing"
	"time"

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
	genuine, err := parsePasswordHash(stored)
	require.NoError(t, err)
	decoy, err := parsePasswordHash(decoyHash)
	require.NoError(t, err)
	assert.Equal(t, genuine.memoryKiB, decoy.memoryKiB)
	assert.Equal(t, genuine.passes, decoy.passes)
}

func TestEvenAnUnknownAddressWaitsForAHashingSlot(t *testing.T) {
	s := NewService(nil, time.Now)
	for range hashesAtOnce {
		s.hasher.slots <- struct{}{}
	}
	impatient, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := s.SignIn(impatient, "nobody", "a guess", "")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	<-s.hasher.slots
	_, err = s.SignIn(t.Context(), "nobody", "a guess", "")
	assert.ErrorIs(t, err, ErrSignIn)
}
