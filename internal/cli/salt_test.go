package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEmbeddedServerTakesARotatedSalt(t *testing.T) {
	t.Parallel()
	home := embedded(t)
	running := home.serve()
	require.Equal(t, http.StatusCreated, running.report("amina"))
	old := home.run("salt", "show")

	require.NotContains(t, home.run("salt", "rotate"), "still runs")
	require.NotEqual(t, old, home.run("salt", "show"))
	require.Empty(t, running.votes("amina"))
	require.Equal(t, http.StatusOK, running.confirm("amina"))
	running.awaitList(listed{1, 2, "Dark junction"}) // the forgotten vote still counts
}

func TestRotationWhileReplicasRun(t *testing.T) {
	t.Parallel()
	s := external(t)
	stale := s.with("DATABASE_URL=" + s.url + "&application_name=mine").serve()
	require.Equal(t, http.StatusCreated, stale.report("amina"))
	stale.awaitSpots(1)

	require.Contains(t, s.with(secondSalt).fails(), "spotwatch salt rotate")
	require.Contains(t, s.fails("salt", "rotate"), "already in use")
	require.Contains(t, s.with(secondSalt).run("salt", "rotate"), "still runs with the old salt")

	require.Equal(t, http.StatusServiceUnavailable, stale.report("amina"))
	require.Equal(t, http.StatusServiceUnavailable, stale.confirm("okello"))
	require.Equal(t, http.StatusServiceUnavailable, stale.send("okello", "/api/spots/1/flag", `{"reason":"other"}`, nil))
	require.Equal(t, []listed{{1, 1, "Dark junction"}}, stale.spots())
	stale.await(func() bool { return strings.Contains(stale.Output(), "restarts with the new HASH_SALT") })

	require.Contains(t, s.fails(), "spotwatch salt rotate")
	fresh := s.with(secondSalt).serve()
	require.Empty(t, fresh.votes("amina"))
	require.Equal(t, http.StatusOK, fresh.confirm("okello"))
	fresh.awaitList(listed{1, 2, "Dark junction"})
}
