package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestASurgeThatStartsDuringAReportHoldsIt(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, "RATE_LIMITS=report=off")
	flooder := s.Visitor()
	for range 3 {
		flooder.Report(nil)
	}
	// The view stops a statement that reads the surges, after it has taken its snapshot.
	runSQL(t, s, `ALTER TABLE surges RENAME TO stored_surges;
		CREATE VIEW surges AS SELECT * FROM stored_surges WHERE (SELECT pg_advisory_xact_lock_shared(1) IS NOT NULL)`)
	starter, err := s.SQL().Begin(t.Context())
	require.NoError(t, err)
	_, err = starter.Exec(t.Context(), `INSERT INTO stored_surges (kind, started_at, ends_at, passes_used)
		SELECT $1, now(), now() + interval '1 hour', $2 FROM pg_advisory_xact_lock(1)`, spot.Reports, spot.SparePasses)
	require.NoError(t, err)

	reply := make(chan apitest.Reply, 1)
	go func() { reply <- flooder.Post("/api/spots", apitest.NewReport(nil)) }()
	waitFor(t, "the report to read the surges", func() bool {
		return countRows(t, s, "pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory' AND query LIKE '%kind = $1%'") > 0
	})
	require.NoError(t, starter.Commit(t.Context()))
	assert.Equal(t, true, (<-reply).Expect(http.StatusCreated).Value("pending"))
}
