package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestALockedSpotHoldsUpOnlyItsOwnVotes(t *testing.T) {
	s := apitest.Start(t)
	ids := s.Seed(spot.Spot{}, spot.Spot{})
	holder, err := s.SQL().Begin(t.Context())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), `SELECT FROM spots WHERE id = $1 FOR UPDATE`, ids[0])
	require.NoError(t, err)

	held := make(chan apitest.Reply, 1)
	go func() { held <- s.Visitor().Vote(ids[0], 1) }()
	waitFor(t, "the vote to reach the lock", func() bool {
		return countRows(t, s, "pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'") > 0
	})
	s.Visitor().Vote(ids[1], 1).Expect(http.StatusOK)
	s.Visitor().Report(nil)
	require.Empty(t, held)

	require.NoError(t, holder.Commit(t.Context()))
	assert.Equal(t, 1, spotIn(<-held).Confirmations)
}

func TestAWriteThatPostgresRejectsFailsAlone(t *testing.T) {
	s := apitest.Start(t)
	runSQL(t, s, `ALTER TABLE spots ADD CHECK (title <> 'Rejected')`)
	titles := []string{"Rejected", "Stored", "Stored", "Stored"}
	replies := allAtOnce(80, func(i int) apitest.Reply {
		return reportUnchecked(t, s.Visitor(), apitest.JSON{"title": titles[i%len(titles)]})
	})
	assert.Len(t, replies[http.StatusInternalServerError], 20)
	assert.Len(t, replies[http.StatusCreated], 60)
	assert.Equal(t, 60, countRows(t, s, "spots"))
}
