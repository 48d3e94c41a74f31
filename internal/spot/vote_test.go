package spot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/spot"
)

func TestStatusFollowsTheLead(t *testing.T) {
	for tally, want := range map[spot.Tally]spot.Status{
		{Confirmations: 2}:             spot.Unverified,
		{Confirmations: 3}:             spot.Confirmed,
		{Confirmations: 4, Denials: 2}: spot.Unverified,
		{Confirmations: 1, Denials: 3}: spot.Unverified,
		{Confirmations: 1, Denials: 4}: spot.Disputed,
	} {
		assert.Equal(t, want, tally.Status(), "%+v", tally)
	}
}
