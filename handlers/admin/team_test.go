package admin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
)

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	d := open(t)
	const first = "/api/admin/team/1"
	d.admin.Do(http.MethodDelete, first, nil).Expect(http.StatusConflict)
	d.admin.Do(http.MethodPatch, first, JSON{"role": "moderator"}).Expect(http.StatusConflict)

	other, second := d.hire("other@example.org", "admin")
	statuses := together(2, func(i int) apitest.Reply {
		return []apitest.Client{d.admin, other}[i].Do(http.MethodPatch, []string{first, second}[i], JSON{"role": "moderator"})
	})
	assert.Equal(t, map[int]int{http.StatusOK: 1, http.StatusConflict: 1}, statuses)
	assert.ElementsMatch(t, []int{http.StatusOK, http.StatusForbidden}, []int{d.admin.Get("/api/admin/team").Status, other.Get("/api/admin/team").Status})
}

func TestARemovedModeratorsEntriesStillRead(t *testing.T) {
	t.Parallel()
	d := open(t)
	moderator, account := d.hire("mod@example.org", "moderator")
	d.admin.Post("/api/admin/team", JSON{"email": "MOD@example.org", "password": password}).Expect(http.StatusConflict)
	rejection := moderator.Post(spotPath(d.report(nil), "/moderate"), JSON{"action": "reject", "note": "An advert"})
	d.admin.Do(http.MethodDelete, account, nil).Expect(http.StatusNoContent)

	assert.Equal(t, []string{adminEmail}, column[string](d.admin.Get("/api/admin/team"), "users", "email"))
	log := d.admin.Get("/api/admin/log")
	assert.Equal(t, []string{"account_removed", "reject", "account_added", "account_added"}, column[string](log, "entries", "action"))
	assert.Equal(t, "mod@example.org", log.Text("entries.1.moderator.email"))
	assert.Equal(t, "An advert", log.Text("entries.1.note"))
	assert.NotContains(t, string(log.Body), "argon2")
	d.revert(rejection).Expect(http.StatusOK)
}

func TestSettingsHoldOnEveryReplica(t *testing.T) {
	t.Parallel()
	d := open(t)
	replica := d.Replica()
	assert.JSONEq(t, `{"requireApproval": false, "autoHideThreshold": 3}`, string(d.admin.Get("/api/admin/settings").Body))
	id := d.report(nil)
	d.configure(JSON{"autoHideThreshold": 2})
	d.configure(JSON{"requireApproval": true})

	assert.True(t, replica.Visitor().Report(nil).Pending)
	d.flag(id, 1)
	assert.Equal(t, "hidden", replica.Visitor().Flag(id).Text("result"))
	log := d.admin.Get("/api/admin/log?moderator_id=1")
	assert.Equal(t, JSON{"requireApproval": false, "autoHideThreshold": 2.0}, log.Value("entries.0.before"))
	assert.Equal(t, JSON{"requireApproval": true, "autoHideThreshold": 2.0}, log.Value("entries.0.after"))
}

func TestOneFlagNeverOutnumbersAReportsAuthor(t *testing.T) {
	t.Parallel()
	d := open(t)
	d.configure(JSON{"autoHideThreshold": 1})
	id, named := d.report(nil), d.report(nil)
	assert.Equal(t, "flagged", d.Visitor().Flag(id).Text("result"))
	assert.Equal(t, "hidden", d.Visitor().Flag(id).Text("result"))

	d.Visitor().Post(fmt.Sprintf("/api/spots/%d/flag", named), JSON{"reason": "names_person"}).Expect(http.StatusOK)
	d.expect(named, JSON{"moderation": "approved", "withheld": true})
}

func TestASessionAloneCannotReplaceItsOwnSecrets(t *testing.T) {
	t.Parallel()
	d := open(t)
	_, colleague := d.hire("mod@example.org", "moderator")
	for _, change := range []JSON{{"password": "another password"}, {"remove_totp": true}} {
		d.admin.Do(http.MethodPatch, "/api/admin/team/1", change).Expect(http.StatusForbidden)
		d.admin.Do(http.MethodPatch, colleague, change).Expect(http.StatusOK)
	}
}

func TestAStaleTeamPageChangesNothing(t *testing.T) {
	t.Parallel()
	d := open(t)
	_, account := d.hire("other@example.org", "admin")
	seen := d.admin.Get("/api/admin/team").Int("users.1.version")
	demoted := d.admin.Do(http.MethodPatch, account, JSON{"role": "moderator", "version": seen}).Expect(http.StatusOK)

	d.admin.Do(http.MethodPatch, account, JSON{"role": "admin", "password": "another password", "version": seen}).Expect(http.StatusConflict)
	d.admin.Do(http.MethodDelete, fmt.Sprint(account, "?version=", seen), nil).Expect(http.StatusConflict)
	assert.Equal(t, "moderator", d.signIn("other@example.org").Get("/api/auth/me").Text("user.role"))

	// Signing in left the version alone, and of two admins who saw it only one succeeds.
	statuses := together(2, func(i int) apitest.Reply {
		return d.admin.Do(http.MethodPatch, account, JSON{"password": fmt.Sprint("new password ", i), "version": demoted.Int("user.version")})
	})
	assert.Equal(t, map[int]int{http.StatusOK: 1, http.StatusConflict: 1}, statuses)

	unchecked := d.admin.Do(http.MethodPatch, account, JSON{"role": "admin"}).Expect(http.StatusOK)
	d.admin.Do(http.MethodDelete, fmt.Sprint(account, "?version=", unchecked.Int("user.version")), nil).Expect(http.StatusNoContent)
}
