package ratelimit_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

func TestOverrides(t *testing.T) {
	table, err := ratelimit.ParseTable(" report=10/hour, LOGIN = 5/15min,read=50/2sec,tiles=off,vote=3/2 Days,flag=1/hr,export=2/minutes,")
	require.NoError(t, err)
	for name, want := range map[string]ratelimit.Rate{
		"report": {Limit: 10, Period: time.Hour}, "login": {Limit: 5, Period: 15 * time.Minute}, "read": {Limit: 50, Period: 2 * time.Second},
		"tiles": {}, "vote": {Limit: 3, Period: 48 * time.Hour}, "flag": {Limit: 1, Period: time.Hour},
		"export": {Limit: 2, Period: time.Minute}, "search": {Limit: 120, Period: time.Minute},
	} {
		policy, err := table.Find(name)
		require.NoError(t, err)
		assert.Equal(t, want, policy.Rate, name)
	}
	assert.Equal(t, 5, ratelimit.RATE_LIMITS[0].Limit, "the defaults stay")
}

func TestBadOverridesNameTheCause(t *testing.T) {
	for overrides, cause := range map[string]string{
		"reports=1/min":                     `no policy is called "reports"`,
		"report":                            "needs a name and a rate",
		"report=5":                          "not a rate",
		"report=-1/min":                     "not a rate",
		"report=0/min":                      "at least 1",
		"report=5/week":                     "sec, min, hour or day",
		"report=5/0min":                     "from 1 second",
		"report=5/999days":                  "to 366 days",
		"report=99999999999999999999/hours": "more requests than can be counted",
	} {
		_, err := ratelimit.ParseTable(overrides)
		assert.ErrorContains(t, err, cause, overrides)
	}
}

func FuzzParseRate(f *testing.F) {
	for _, seed := range []string{"5/15min", "1 / 2 Days", "9223372036854775807/366day", "0/0", "1/s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rate, err := ratelimit.ParseRate(text)
		if err != nil {
			return
		}
		assert.Positive(t, rate.Limit)
		assert.Positive(t, rate.Seconds())
		again, err := ratelimit.ParseRate(rate.String())
		require.NoError(t, err)
		assert.Equal(t, rate, again)
	})
}
