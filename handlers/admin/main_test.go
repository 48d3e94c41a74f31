package admin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
)

const (
	adminEmail = "admin@example.org"
	password   = "a long password"
)

type JSON = apitest.JSON

func TestMain(m *testing.M) { dbtest.Main(m) }

// desk is a server with its admin signed in.
type desk struct {
	*apitest.Server
	admin apitest.Client
	t     *testing.T
}

func open(t *testing.T, settings ...string) desk {
	t.Helper()
	server := apitest.Start(t, append([]string{"ADMIN_EMAIL=" + adminEmail, "ADMIN_PASSWORD=" + password}, settings...)...)
	d := desk{Server: server, t: t}
	d.admin = d.signIn(adminEmail)
	return d
}

func login(c apitest.Client, email, password, code string) apitest.Reply {
	return c.Post("/api/auth/login", JSON{"email": email, "password": password, "code": code})
}

func (d desk) bearer(token string) apitest.Client {
	return d.Visitor().With("Authorization", "Bearer "+token)
}

func (d desk) signIn(email string) apitest.Client {
	d.t.Helper()
	return d.bearer(login(d.Visitor(), email, password, "").Expect(http.StatusOK).Text("token"))
}

// hire adds an account, and returns it signed in, with its path.
func (d desk) hire(email, role string) (apitest.Client, string) {
	d.t.Helper()
	added := d.admin.Post("/api/admin/team", JSON{"email": email, "password": password, "role": role}).Expect(http.StatusCreated)
	return d.signIn(email), fmt.Sprint("/api/admin/team/", added.Int("user.id"))
}

func spotPath(id int64, suffix string) string {
	return fmt.Sprintf("/api/admin/spots/%d%s", id, suffix)
}

// report adds a spot from a network of its own.
func (d desk) report(changes JSON) int64 {
	d.t.Helper()
	return d.Visitor().Report(changes).ID
}

// vote casts votes from as many networks.
func (d desk) vote(id int64, value, networks int) {
	d.t.Helper()
	for range networks {
		d.Visitor().Vote(id, value).Expect(http.StatusOK)
	}
}

func (d desk) flag(id int64, networks int) {
	d.t.Helper()
	for range networks {
		d.Visitor().Flag(id).Expect(http.StatusOK)
	}
}

func (d desk) act(id int64, action string) apitest.Reply {
	d.t.Helper()
	return d.admin.Post(spotPath(id, "/moderate"), JSON{"action": action}).Expect(http.StatusOK)
}

func (d desk) edit(id int64, fields JSON) apitest.Reply {
	return d.admin.Do(http.MethodPatch, spotPath(id, ""), fields)
}

func (d desk) erase(id int64) apitest.Reply {
	return d.admin.Do(http.MethodDelete, spotPath(id, ""), nil)
}

func (d desk) merge(id, into int64) apitest.Reply {
	return d.admin.Post(spotPath(id, "/merge"), JSON{"into": into})
}

// revert undoes the change that got this reply.
func (d desk) revert(change apitest.Reply) apitest.Reply {
	d.t.Helper()
	return d.admin.Post(fmt.Sprintf("/api/admin/log/%d/revert", change.Int("log_id")), nil)
}

func (d desk) configure(settings JSON) {
	d.t.Helper()
	d.admin.Do(http.MethodPut, "/api/admin/settings", settings).Expect(http.StatusOK)
}

// read returns a spot as moderators see it.
func (d desk) read(id int64) JSON {
	d.t.Helper()
	var reply struct{ Spot JSON }
	d.admin.Get(spotPath(id, "")).Expect(http.StatusOK).Decode(&reply)
	return reply.Spot
}

// expect requires some fields of a spot.
func (d desk) expect(id int64, want JSON) {
	d.t.Helper()
	got := d.read(id)
	for name, value := range want {
		require.EqualValues(d.t, value, got[name], "%s of spot %d", name, id)
	}
}

// listed returns the ids on one page of spots.
func (d desk) listed(query string) []int64 {
	d.t.Helper()
	return column[int64](d.admin.Get("/api/admin/spots?"+query), "spots", "id")
}

// column returns one member of each item in a list.
func column[T any](reply apitest.Reply, list, member string) []T {
	values := []T{}
	for i := range reply.Expect(http.StatusOK).List(list) {
		value := reply.Value(fmt.Sprintf("%s.%d.%s", list, i, member))
		if number, ok := value.(float64); ok {
			value = int64(number)
		}
		values = append(values, value.(T))
	}
	return values
}
