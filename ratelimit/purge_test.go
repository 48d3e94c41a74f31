package ratelimit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/ratelimit"
)

func (d *deployment) rows(table string) (count int) {
	require.NoError(d.t, dbtest.Connect(d.t, d.url).QueryRow(d.t.Context(), `SELECT count(*) FROM `+table).Scan(&count))
	return count
}

func TestCountersGoOnceTwoWindowsOld(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	inParallel(3000, 100, func(i int) { r.hit(ratelimit.Read, caller(i, 0)) })
	r.hit(ratelimit.Vote, caller(1, 1))
	eventually(t, "all is committed", func() bool { return d.counted("vote") == 1 && d.counted("read") == 3000 })

	d.wait(2*time.Minute - time.Second)
	require.NoError(t, r.Purge(t.Context()))
	assert.Equal(t, 6002, d.rows("rate_limits"))
	d.wait(time.Second)
	require.NoError(t, r.Purge(t.Context()))
	assert.Equal(t, 2, d.rows("rate_limits"))
}

func TestRefusalsAreKeptThirtyDays(t *testing.T) {
	d := deploy(t, "vote=1/day")
	r := d.replica()
	r.passes(3, ratelimit.Vote, caller(1, 1))
	d.wait(time.Hour)
	r.passes(1, ratelimit.Vote, caller(1, 1))
	r.passes(7, ratelimit.Report, caller(1, 1))

	var all []ratelimit.Refusal
	for after := (*ratelimit.Refusal)(nil); len(all) < 3; after = &all[len(all)-1] {
		page, err := r.Refusals(t.Context(), "", after, 1)
		require.NoError(t, err)
		require.Len(t, page, 1)
		all = append(all, page...)
	}
	key := all[0].Key
	assert.Equal(t, []ratelimit.Refusal{
		{Minute: d.now(), Policy: "vote", Key: key, Count: 1},
		{Minute: d.now(), Policy: "report", Key: key, Count: 2},
		{Minute: midnight, Policy: "vote", Key: key, Count: 2},
	}, all)

	d.wait(30*24*time.Hour - time.Minute)
	require.NoError(t, r.Purge(t.Context()))
	assert.Equal(t, 2, d.rows("rate_limit_refusals"))
}

func TestRefusalsAreListedWhileTheyAreBeingSaved(t *testing.T) {
	d := deploy(t, "vote=1/day")
	conn := dbtest.Connect(t, d.url)
	_, err := conn.Exec(t.Context(), `
		CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END';
		CREATE TRIGGER dawdle AFTER INSERT ON rate_limit_refusals EXECUTE FUNCTION dawdle()`)
	require.NoError(t, err)
	r := d.replica()
	r.passes(2, ratelimit.Vote, caller(1, 1))
	inParallel(2, 2, func(reader int) {
		time.Sleep(time.Duration(reader) * 100 * time.Millisecond) // the second comes during the first one's save
		refusals, err := r.Refusals(t.Context(), "", nil, 10)
		assert.NoError(t, err)
		assert.Len(t, refusals, 1)
	})
}

func TestRefusalsStayUnderAMillionRows(t *testing.T) {
	d := deploy(t, "")
	_, err := dbtest.Connect(t, d.url).Exec(t.Context(), `
		DROP INDEX rate_limit_refusals_by_policy;
		INSERT INTO rate_limit_refusals
		SELECT timestamptz '2030-01-01Z' + i / 1000 * interval '1 minute', 1, '', i FROM generate_series(0, 909999) AS i`)
	require.NoError(t, err)
	require.NoError(t, d.replica().Purge(t.Context()))
	assert.Equal(t, 900_000, d.rows("rate_limit_refusals WHERE minute >= '2030-01-01 00:10Z'"))
	assert.Equal(t, 900_000, d.rows("rate_limit_refusals"))
}

func TestManyRefusedVisitorsShareOneRow(t *testing.T) {
	d := deploy(t, "vote=1/day")
	d.inMemory = true
	r := d.replica()
	for i := range 20_000 {
		r.passes(2, ratelimit.Vote, caller(i, 1))
	}
	r.stop()
	var refused int
	require.NoError(t, dbtest.Connect(t, d.url).QueryRow(t.Context(), `SELECT sum(count) FROM rate_limit_refusals`).Scan(&refused))
	assert.Equal(t, 20_000, refused)
	assert.Less(t, d.rows("rate_limit_refusals"), 10_000)
}
