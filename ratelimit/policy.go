package ratelimit

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Rule is a kind of request. It passes only if every policy of the rule has room for it.
type Rule string

// The rules.
const (
	Report       Rule = "report"
	Vote         Rule = "vote"
	Flag         Rule = "flag"
	Watch        Rule = "watch"
	Route        Rule = "route"
	Search       Rule = "search"
	Geocode      Rule = "geocode"
	Place        Rule = "place"
	Read         Rule = "read"
	Tiles        Rule = "tiles"
	Export       Rule = "export"
	Hotspots     Rule = "hotspots"
	Trends       Rule = "trends"
	Download     Rule = "download"      // charged by size, on top of Read or Export
	Nearby       Rule = "nearby"        // in place of Download, for a small area
	Login        Rule = "login"         // set-up, password and TOTP changes
	SignIn       Rule = "sign-in"       // Login, and the budget of the account named
	KnownBrowser Rule = "known-browser" // in place of SignIn, for a browser that has signed in before
	Moderator    Rule = "moderator"
)

// leasableRules are answered from memory, so a round trip would be most of their cost. The rest always ask Postgres.
var leasableRules = []Rule{Read, Tiles, Search, Place}

// A Scope says whose requests a policy counts together.
type Scope string

// The scopes. The last two both count by Caller.Account.
const (
	PerVisitor Scope = "visitor"
	PerNetwork Scope = "network"
	PerAccount Scope = "account"
	PerBrowser Scope = "browser"
)

// A Policy is one limit.
type Policy struct {
	Name string
	Rate // zero when the policy is off
	Per  Scope
	// AdmittedOnly is for a budget that strangers share, where one phone in a retry loop would otherwise lock a whole
	// carrier out, and for one that is charged by size. Any other policy also counts the requests that it refuses.
	AdmittedOnly bool
	Rules        []Rule
	Covers       string // what it counts, for tables of limits
}

// Off reports whether the policy has been switched off.
func (p Policy) Off() bool { return p.Limit == 0 }

// A Table lists policies. Where two of a rule tie for the headers, the earlier one wins.
type Table []Policy

// RATE_LIMITS holds every policy, at its default rate. What a refused user is told is under "limit" in locales/en/api.json.
var RATE_LIMITS = Table{ //nolint:revive // named after the setting that overrides it
	newPolicy("report", 5, time.Hour, PerVisitor, "new reports", Report),
	newPolicy("report-day", 20, day, PerVisitor, "new reports", Report),
	perNetwork("report-net", 30, time.Hour, "new reports", Report),
	perNetwork("report-net-day", 200, day, "new reports", Report),
	newPolicy("vote", 60, time.Hour, PerVisitor, "votes", Vote),
	perNetwork("vote-net", 600, time.Hour, "votes", Vote),
	newPolicy("flag", 20, time.Hour, PerVisitor, "flags and withdrawals", Flag),
	perNetwork("flag-net", 200, time.Hour, "flags and withdrawals", Flag),
	newPolicy("watch", 20, time.Hour, PerVisitor, "new and changed watches", Watch),
	perNetwork("watch-net", 300, time.Hour, "new and changed watches", Watch),
	newPolicy("route", 20, time.Minute, PerVisitor, "route checks", Route),
	perNetwork("route-net", 400, time.Minute, "route checks", Route),
	newPolicy("search", 120, time.Minute, PerVisitor, "searches", Search),
	perNetwork("search-net", 6000, time.Minute, "searches", Search),
	newPolicy("geocode", 30, time.Minute, PerVisitor, "new place lookups", Geocode),
	perNetwork("geocode-net", 300, time.Minute, "new place lookups", Geocode),
	newPolicy("place", 60, time.Minute, PerVisitor, "requests for the name of a point", Place),
	perNetwork("place-net", 3000, time.Minute, "requests for the name of a point", Place),
	newPolicy("read", 120, time.Minute, PerVisitor, "requests to read the map", Read),
	perNetwork("read-net", 6000, time.Minute, "requests to read the map", Read),
	newPolicy("tiles", 1200, time.Minute, PerVisitor, "tile requests", Tiles),
	perNetwork("tiles-net", 30000, time.Minute, "tile requests", Tiles),
	newPolicy("hotspots", 20, time.Minute, PerVisitor, "requests for hotspots", Hotspots),
	perNetwork("hotspots-net", 200, time.Minute, "requests for hotspots", Hotspots),
	newPolicy("trends", 120, time.Minute, PerVisitor, "requests for trends", Trends),
	perNetwork("trends-net", 3000, time.Minute, "requests for trends", Trends),
	newPolicy("export", 10, time.Hour, PerVisitor, "exports", Export),
	perNetwork("export-net", 60, time.Hour, "exports", Export),
	admittedOnly("download", 300, time.Minute, PerVisitor, "thousands of spots in long lists and exports", Download),
	admittedOnly("download-net", 1500, time.Minute, PerNetwork, "thousands of spots in long lists and exports", Download),
	admittedOnly("nearby", 300, time.Minute, PerVisitor, "thousands of spots in long lists of a small area", Nearby),
	newPolicy("login", 10, 15*time.Minute, PerNetwork, "sign-in, set-up, password and TOTP attempts", Login, SignIn),
	admittedOnly("login-account", 60, time.Hour, PerAccount, "sign-in attempts", SignIn),
	newPolicy("login-browser", 10, 15*time.Minute, PerBrowser, "sign-in attempts from a known browser", KnownBrowser),
	newPolicy("moderator", 600, time.Minute, PerAccount, "moderators' requests", Moderator),
}

// maxPolicies is the most policies that any rule has.
const maxPolicies = 4

func newPolicy(name string, limit int, period time.Duration, per Scope, covers string, rules ...Rule) Policy {
	return Policy{Name: name, Rate: Rate{limit, period}, Per: per, Rules: rules, Covers: covers}
}

func admittedOnly(name string, limit int, period time.Duration, per Scope, covers string, rule Rule) Policy {
	p := newPolicy(name, limit, period, per, covers, rule)
	p.AdmittedOnly = true
	return p
}

func perNetwork(name string, limit int, period time.Duration, covers string, rule Rule) Policy {
	return admittedOnly(name, limit, period, PerNetwork, covers, rule)
}

// ParseTable returns RATE_LIMITS with overrides such as "report=10/hour,tiles=off" applied.
func ParseTable(overrides string) (Table, error) {
	table := slices.Clone(RATE_LIMITS)
	for item := range strings.SplitSeq(strings.ToLower(overrides), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		name, rate, found := strings.Cut(item, "=")
		if !found {
			return nil, fmt.Errorf("%q needs a name and a rate, as in report=10/hour or tiles=off", item)
		}
		policy, err := table.Find(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(rate) == "off" {
			policy.Rate = Rate{}
		} else if policy.Rate, err = ParseRate(rate); err != nil {
			return nil, fmt.Errorf("%s: %w; off removes the limit", policy.Name, err)
		}
	}
	return table, nil
}

// Find returns the policy called name, or an error that lists the names there are.
func (t Table) Find(name string) (*Policy, error) {
	if i := slices.Index(t.Names(), name); i >= 0 {
		return &t[i], nil
	}
	return nil, fmt.Errorf("no policy is called %q; choose from %s", name, strings.Join(t.Names(), ", "))
}

// Names returns the name of every policy.
func (t Table) Names() []string {
	names := make([]string, len(t))
	for i, p := range t {
		names[i] = p.Name
	}
	return names
}
