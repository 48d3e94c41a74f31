package cli_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/localpg"
	"spotwatch/internal/apitest"
)

// recording is what the first release answered while it wrote the backup beside it. record.sh has the scenario.
type recording struct {
	Reports map[string]struct { // by title
		ID               int64
		Token, Key, Body string
	}
	Log           map[string]int64 // entries that can be reverted, by action
	Replies       map[string]any   // to a GET, by path
	TOTPSecret    string           `json:"totp_secret"`
	RecoveryCodes []string         `json:"recovery_codes"`
	RecordedAt    time.Time        `json:"recorded_at"`
}

// upgraded is the current server on the first release's data, a minute after that was written.
type upgraded struct {
	*apitest.Server
	recording
	site  site
	admin apitest.Client
}

func releasedFile(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", "schema-8", name))
	require.NoError(t, err)
	return path
}

func TestTheFirstReleasesDataOpensWhole(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]func(site, string){
		"from its backup": func(s site, backup string) { s.run("restore", backup) },
		"in its own database": func(s site, backup string) {
			tools, err := localpg.ClientTools(s.t.Context(), localpg.OldestMajor)
			require.NoError(s.t, err)
			restore := exec.Command(filepath.Join(tools, "pg_restore"), "--exit-on-error", "--schema=public", "--dbname="+s.url, backup)
			output, err := restore.CombinedOutput()
			require.NoError(s.t, err, "%s", output)
			s.run("export") // Every command migrates.
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := upgraded{site: external(t).with("HASH_SALT=" + apitest.Salt)}
			content, err := os.ReadFile(releasedFile(t, "replies.json"))
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(content, &u.recording))
			fill(u.site, releasedFile(t, "backup.pgdump"))
			u.Server = apitest.StartAt(t, u.RecordedAt.Add(time.Minute), "DATABASE_URL="+u.site.url)
			u.admin = u.Visitor().With("Authorization", "Bearer "+u.signIn("amina", "").Expect(http.StatusOK).Text("token"))

			u.checkReplies(t)
			u.checkSupport(t)
			u.checkImports(t)
			u.checkAccounts(t)
			u.checkVisitors(t)
			u.checkRetries(t)
			u.checkReverts(t)
		})
	}
}

func (u upgraded) signIn(name, code string) apitest.Reply {
	body := apitest.JSON{"email": name + "@example.org", "password": "a long password"}
	if code != "" {
		body["code"] = code
	}
	return u.Visitor().Post("/api/auth/login", body)
}

// visitor is the one that record.sh calls by that number.
func (u upgraded) visitor(network int) apitest.Client {
	return u.From(fmt.Sprintf("2001:db8:%d::1", network)).With("User-Agent", "phone")
}

func (u upgraded) path(title string) string { return fmt.Sprint("/api/spots/", u.Reports[title].ID) }

func (u upgraded) spot(title string) apitest.Reply {
	return u.admin.Get(fmt.Sprint("/api/admin/spots/", u.Reports[title].ID)).Expect(http.StatusOK)
}

// checkReplies compares every spot, flag, log entry, account and setting with what the release said of it.
func (u upgraded) checkReplies(t *testing.T) {
	require.Greater(t, len(u.Replies), len(u.Reports))
	for path, then := range u.Replies {
		var now any
		u.admin.Get(path).Expect(http.StatusOK).Decode(&now)
		assert.Equal(t, then, withoutNewFields(now, then), path)
	}
}

// withoutNewFields drops from now the members of objects that then lacks.
func withoutNewFields(now, then any) any {
	switch now := now.(type) {
	case map[string]any:
		old, _ := then.(map[string]any)
		for name := range now {
			if _, known := old[name]; known {
				now[name] = withoutNewFields(now[name], old[name])
			} else {
				delete(now, name)
			}
		}
	case []any:
		old, _ := then.([]any)
		for i := range min(len(now), len(old)) {
			now[i] = withoutNewFields(now[i], old[i])
		}
	}
	return now
}

// checkSupport holds each stored spot to what its evidence is worth, with the default half-life of a year.
func (u upgraded) checkSupport(t *testing.T) {
	const day = 24 * time.Hour
	left := func(age time.Duration) float64 { return math.Exp2(-float64(age) / float64(365*day)) }
	since := func(year int, month time.Month) time.Duration {
		return u.Now().Sub(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC))
	}
	want := map[string]float64{
		"Imported with a date":           left(since(2025, time.June)),
		"Imported and confirmed later":   left(since(2026, time.March)),
		"Imported with no id or date":    1,
		"Verified":                       1,
		"Lone":                           0.4,
		"Flagged once":                   0.4,
		"Edited":                         0.4,
		"Keyed":                          0.4,
		"Has a voided vote":              0.4,
		"Confirmed from its own network": 0.4,
		"Confirmed a month ago":          0.8 * left(30*day),
		"Confirmed by two more networks": 1,
		"Merge target":                   0.8,
		"Votes lost to a new salt":       0.8,
		"Purged and confirmed today":     0.8,
		"Purged a year ago":              0.2,
		"Purged four years ago":          0.025,
		"Mild and disputed":              0,
		"Grave and disputed":             0.2,
	}
	type weighed struct {
		Title     string
		Support   float64
		SupportAt time.Time `json:"support_at"`
	}
	var all, active struct{ Spots []weighed }
	u.Visitor().Get("/api/spots").Decode(&all)
	u.Visitor().Get("/api/spots?active=1").Decode(&active)
	require.Len(t, all.Spots, len(want))
	for _, s := range all.Spots {
		assert.InDelta(t, want[s.Title], s.Support*left(u.Now().Sub(s.SupportAt)), 0.002, s.Title)
		assert.Equal(t, want[s.Title] >= 0.05, slices.Contains(active.Spots, s), "whether %q is active", s.Title)
	}
}

func (u upgraded) checkImports(t *testing.T) {
	before := u.site.run("export")
	u.site.run("import", releasedFile(t, "spots.csv"), "--source", "police")
	assert.Equal(t, before, u.site.run("export"), "its rows are known again, and the erased one stays erased")
}

func (u upgraded) checkAccounts(t *testing.T) {
	u.signIn("okello", "").Expect(http.StatusUnauthorized)
	u.signIn("okello", u.RecoveryCodes[0]).Expect(http.StatusOK)
	code, err := totp.GenerateCode(u.TOTPSecret, u.Now())
	require.NoError(t, err)
	u.signIn("okello", code).Expect(http.StatusOK)
}

func (u upgraded) checkVisitors(t *testing.T) {
	confirmed := "Confirmed by two more networks"
	assert.Equal(t, map[string]any{fmt.Sprint(u.Reports[confirmed].ID): 1.0}, u.visitor(105).Get("/api/me").Value("votes"))
	u.visitor(105).Post(u.path(confirmed)+"/vote", apitest.JSON{"value": 1}).Expect(http.StatusConflict)
	u.visitor(117).Post(u.path("Flagged once")+"/flag", apitest.JSON{"reason": "other"}).Expect(http.StatusConflict)

	u.Visitor().With("Authorization", "Bearer "+u.Reports["Lone"].Token).Do(http.MethodDelete, u.path("Lone"), nil).Expect(http.StatusNoContent)
	u.Visitor().Get(u.path("Lone")).Expect(http.StatusNotFound)
}

func (u upgraded) checkRetries(t *testing.T) {
	kept, withdrawn := u.Reports["Keyed"], u.Reports["Keyed and withdrawn"]
	retry := u.Visitor().With("Idempotency-Key", kept.Key).Post("/api/spots", kept.Body).Expect(http.StatusCreated)
	assert.Equal(t, kept.ID, retry.Int("spot.id"))
	assert.Equal(t, kept.Token, retry.Text("withdraw_token"))
	u.Visitor().With("Idempotency-Key", withdrawn.Key).Post("/api/spots", withdrawn.Body).Expect(http.StatusGone)

	assert.Greater(t, u.Visitor().Post("/api/spots", report).Expect(http.StatusCreated).Int("spot.id"), withdrawn.ID)
}

func (u upgraded) checkReverts(t *testing.T) {
	for action, id := range u.Log {
		want := http.StatusOK
		if action == "merge" { // The release kept no record of the votes that a merge moved.
			want = http.StatusConflict
		}
		u.admin.Post(fmt.Sprintf("/api/admin/log/%d/revert", id), nil).Expect(want)
	}
	for title, support := range map[string]float64{
		"Rejected": 0.4, "Rejected in bulk": 0.4, "Rejected with its source": 0.4, "Verified": 0.4, "Has a voided vote": 0.8,
	} {
		assert.InDelta(t, support, u.Visitor().Get(u.path(title)).Expect(http.StatusOK).Value("spot.support"), 0.002, title)
	}
	assert.Len(t, u.spot("Rejected").List("spot.flags"), 1)
	assert.Equal(t, false, u.spot("Verified").Value("spot.moderator_verified"))
	assert.Equal(t, "Men wait <b>here</b> & “follow” you.", u.spot("Edited").Text("spot.description"))
	assert.EqualValues(t, 2, u.spot("Has a voided vote").Int("spot.confirmations"))
}
