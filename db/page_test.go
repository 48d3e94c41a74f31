package db

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
)

func TestAPageOfOneModeratorsEntriesPassesOverNoOthers(t *testing.T) {
	conn := dbtest.Connect(t, dbtest.New(t))
	_, err := conn.Exec(t.Context(), `
		INSERT INTO moderation_log (at, action, moderator_id, after)
		SELECT now(), 'edit', n / 500 % 2, jsonb_build_object('x', repeat('x', 1000)) FROM generate_series(0, 3999) n;
		ANALYZE moderation_log`)
	require.NoError(t, err)

	query := Page{Size: 50}.query("log.id")
	query.within("moderator_id", 0)
	query.where(`batch_id IS NULL`)
	var plan string
	require.NoError(t, conn.QueryRow(t.Context(), `EXPLAIN (ANALYZE, FORMAT JSON) `+selectEntries+query.String(), query.args...).Scan(&plan))
	assert.NotRegexp(t, `"Rows Removed by Filter": [1-9]|"Actual Rows": \d{3}`, plan)
}
