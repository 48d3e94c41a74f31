package spot_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestVotesAloneNeverTakeAGraveSpotOffARoute(t *testing.T) {
	disputed := func(severity int, verified bool) *spot.Spot {
		return &spot.Spot{Report: spot.Report{Severity: severity}, Status: spot.Disputed, ModeratorVerified: verified}
	}
	assert.False(t, disputed(3, false).Active())
	assert.True(t, disputed(4, false).Active())
	assert.True(t, disputed(1, true).Active())
}

// Voting adjusts the totals by one network's change. That must agree with counting every vote again.
func TestVotingAgreesWithARecount(t *testing.T) {
	const networks, votersPerNetwork = 3, 4
	random := rand.New(rand.NewPCG(1, 2))
	record := spot.Record{Moderation: spot.Approved}
	var votes [networks][votersPerNetwork]spot.Vote
	tallyOf := func(network int) (tally spot.Tally) {
		for _, vote := range votes[network] {
			tally = tally.Plus(spot.Tally{Confirmations: max(int(vote), 0), Denials: max(-int(vote), 0)})
		}
		return tally
	}

	for range 5000 {
		network, voter, next := random.IntN(networks), random.IntN(votersPerNetwork), spot.Vote(random.IntN(3)-1)
		standing := spot.Standing{Vote: votes[network][voter], Network: tallyOf(network)}
		switch next {
		case 0:
			record.ForgetVote(standing)
		case standing.Vote:
			require.ErrorIs(t, record.CastVote(standing, next, time.Time{}), spot.ErrSameVote)
		default:
			require.NoError(t, record.CastVote(standing, next, time.Time{}))
		}
		votes[network][voter] = next

		recounted := record
		recounted.Recount([]spot.Tally{tallyOf(0), tallyOf(1), tallyOf(2)})
		require.Equal(t, recounted.Tally, record.Tally)
	}
}
