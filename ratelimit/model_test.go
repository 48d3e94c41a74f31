package ratelimit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

// model is the limiter at its plainest: it keeps the time of every hit.
type model struct {
	policies []ratelimit.Policy
	hits     map[string][]time.Time
	cost     int // of the current request
}

func policiesOf(table ratelimit.Table, rule ratelimit.Rule) []ratelimit.Policy {
	return slices.DeleteFunc(slices.Clone(table), func(p ratelimit.Policy) bool { return !slices.Contains(p.Rules, rule) })
}

func modelKey(p ratelimit.Policy, who ratelimit.Caller) string {
	keys := map[ratelimit.Scope]ratelimit.Key{
		ratelimit.PerVisitor: who.Visitor, ratelimit.PerNetwork: who.Network, ratelimit.PerAccount: who.Account, ratelimit.PerBrowser: who.Account,
	}
	return fmt.Sprint(p.Name, keys[p.Per])
}

// left is how many more requests p has room for.
func (m *model) left(p ratelimit.Policy, who ratelimit.Caller, now time.Time) int {
	start := midnight.Add(now.Sub(midnight).Truncate(p.Period))
	spent := time.Duration(0) // in requests times the period
	for _, hit := range m.hits[modelKey(p, who)] {
		if !hit.Before(start) {
			spent += p.Period
		} else if !hit.Before(start.Add(-p.Period)) {
			spent += p.Period - now.Sub(start)
		}
	}
	return int(max(time.Duration(p.Limit)*p.Period-spent, 0) / p.Period)
}

func (m *model) refusing(who ratelimit.Caller, now time.Time) []ratelimit.Policy {
	return slices.DeleteFunc(slices.Clone(m.policies), func(p ratelimit.Policy) bool { return m.left(p, who, now) >= m.cost })
}

func (m *model) hit(who ratelimit.Caller, now time.Time) (allowed bool) {
	refusing := m.refusing(who, now)
	for _, p := range m.policies {
		refuses := slices.ContainsFunc(refusing, func(q ratelimit.Policy) bool { return q.Name == p.Name })
		if len(refusing) == 0 || refuses && !p.AdmittedOnly {
			m.hits[modelKey(p, who)] = append(m.hits[modelKey(p, who)], slices.Repeat([]time.Time{now}, m.cost)...)
		}
	}
	return len(refusing) == 0
}

// requireSame counts a request, and fails the test unless the limiter's verdict on it is the model's.
func (m *model) requireSame(t *testing.T, verdict ratelimit.Verdict, who ratelimit.Caller, now time.Time) {
	before := m.refusing(who, now)
	require.Equal(t, m.hit(who, now), verdict.Allowed, "%v", m.policies)
	if verdict.Allowed {
		require.Equal(t, m.left(*verdict.Policy, who, now)/m.cost, verdict.Remaining)
		for _, p := range m.policies {
			require.LessOrEqual(t, verdict.Remaining, m.left(p, who, now), "%s is closer", p.Name)
		}
		sinceStart := now.Sub(midnight) % verdict.Policy.Period
		require.Equal(t, verdict.Policy.Seconds()-int(sinceStart/time.Second), verdict.ResetSeconds)
		return
	}
	wait := time.Duration(verdict.RetrySeconds) * time.Second
	require.Contains(t, before, *verdict.Policy)
	require.Contains(t, m.refusing(who, now.Add(wait-time.Second)), *verdict.Policy, "a second less must not do")
	require.Empty(t, m.refusing(who, now.Add(wait)))
}

func TestVerdictsMatchAPlainModel(t *testing.T) {
	var rules []ratelimit.Rule
	for _, policy := range ratelimit.RATE_LIMITS {
		rules = append(rules, policy.Rules...)
	}
	slices.Sort(rules)
	for seed, rule := range slices.Compact(rules) {
		for _, inMemory := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, in memory %t", rule, inMemory), func(t *testing.T) {
				checkHistory(t, rand.New(rand.NewPCG(uint64(seed), 7)), rule, inMemory)
			})
		}
	}
}

func checkHistory(t *testing.T, random *rand.Rand, rule ratelimit.Rule, inMemory bool) {
	var limits []string
	for _, p := range policiesOf(ratelimit.RATE_LIMITS, rule) {
		limits = append(limits, fmt.Sprintf("%s=%d/%dsec", p.Name, 1+random.IntN(6), []int{1, 5, 20, 60}[random.IntN(4)]))
	}
	d := deploy(t, strings.Join(limits, ","))
	d.inMemory = inMemory
	table, err := ratelimit.ParseTable(d.limits)
	require.NoError(t, err)
	r, plain := d.replica(), &model{policies: policiesOf(table, rule), hits: map[string][]time.Time{}}

	refusals := 0
	for range 300 {
		who := caller(random.IntN(2), random.IntN(2))
		who.Account[0] = byte(random.IntN(2))
		if random.IntN(4) == 0 {
			d.wait(time.Duration(random.Int64N(3_000_000)) * time.Microsecond)
		}
		cost := 1
		if random.IntN(4) == 0 {
			cost += random.IntN(4)
		}
		plain.cost = cost
		for _, p := range plain.policies {
			plain.cost = min(plain.cost, p.Limit)
		}
		hit := func() ratelimit.Verdict {
			verdict, err := r.HitN(t.Context(), rule, who, cost)
			require.NoError(t, err)
			return verdict
		}
		verdict := hit()
		plain.requireSame(t, verdict, who, d.now())
		if verdict.Allowed {
			continue
		}
		refusals++
		if random.IntN(8) == 0 {
			d.wait(time.Duration(verdict.RetrySeconds) * time.Second)
			require.True(t, plain.hit(who, d.now()) && hit().Allowed, "waiting Retry-After must do")
		}
	}
	require.Positive(t, refusals)
}
