package admin_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/auth"
)

func cookieOf(t *testing.T, reply apitest.Reply, name string) *http.Cookie {
	t.Helper()
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		if cookie.Name == name {
			return cookie
		}
	}
	require.FailNow(t, "no cookie "+name)
	return nil
}

// together sends n requests at once, and counts their statuses.
func together(n int, send func(i int) apitest.Reply) map[int]int {
	var (
		group    sync.WaitGroup
		statuses = make([]int, n)
		counts   = map[int]int{}
	)
	for i := range n {
		group.Go(func() { statuses[i] = send(i).Status })
	}
	group.Wait()
	for _, status := range statuses {
		counts[status]++
	}
	return counts
}

func TestTheSetUpLinkWorksOnce(t *testing.T) {
	t.Parallel()
	server := apitest.Start(t)
	offered := func(s *apitest.Server) []string {
		return regexp.MustCompile(`/admin#/setup\?token=(\w+)`).FindStringSubmatch(strings.Join(s.App.Notes, "\n"))
	}
	setUp := func(token string, n int) apitest.Reply {
		return server.Visitor().Post("/api/auth/setup", JSON{"token": token, "email": fmt.Sprint(n, "@example.org"), "password": password})
	}
	setUp("", 0).Expect(http.StatusForbidden)
	server.Advance(25 * time.Hour)
	setUp(offered(server)[1], 0).Expect(http.StatusForbidden)

	token := offered(server.Replica())[1]
	assert.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusForbidden: 2}, together(3, func(i int) apitest.Reply { return setUp(token, i) }))
	assert.Nil(t, offered(server.Replica()))
}

func TestTheFirstAdminIsCreatedOnce(t *testing.T) {
	t.Parallel()
	d := open(t)
	restarted := d.Replica("ADMIN_PASSWORD=another password")
	login(restarted.Visitor(), adminEmail, "another password", "").Expect(http.StatusUnauthorized)
	assert.Equal(t, "admin", login(restarted.Visitor(), " ADMIN@example.org", password, "").Expect(http.StatusOK).Text("user.role"))
}

func TestEveryFailedSignInReadsAlike(t *testing.T) {
	t.Parallel()
	d := open(t)
	wrong := login(d.Visitor(), adminEmail, "not the password", "").Expect(http.StatusUnauthorized)
	for _, email := range []string{"nobody@example.org", "not an address", "\x00", ""} {
		assert.Equal(t, wrong.Body, login(d.Visitor(), email, password, "").Expect(http.StatusUnauthorized).Body)
	}
}

func TestCookiesAreGuardedAndSecretsAreNotStored(t *testing.T) {
	t.Parallel()
	d := open(t)
	for scheme, secure := range map[string]bool{"http": false, "https": true} {
		reply := login(d.Visitor().With("X-Forwarded-Proto", scheme), adminEmail, password, "")
		for _, name := range []string{"spotwatch_session", "spotwatch_browser"} {
			cookie := cookieOf(t, reply, name)
			assert.True(t, cookie.HttpOnly)
			assert.Equal(t, http.SameSiteStrictMode, cookie.SameSite)
			assert.Equal(t, secure, cookie.Secure)
		}
		assert.Empty(t, d.tablesWith(reply.Text("token")))
	}
	assert.Empty(t, d.tablesWith(password))
}

func TestSessionsEndOnEveryReplica(t *testing.T) {
	t.Parallel()
	d := open(t)
	replica := d.Replica()
	signedIn := func(c apitest.Client) bool { return c.On(replica).Get("/api/auth/me").Status == http.StatusOK }

	phone, account := d.hire("mod@example.org", "moderator")
	laptop := d.signIn("mod@example.org")
	require.True(t, signedIn(laptop))
	assert.Negative(t, cookieOf(t, laptop.Post("/api/auth/logout", nil).Expect(http.StatusNoContent), "spotwatch_session").MaxAge)
	assert.False(t, signedIn(laptop), "signed out")
	require.True(t, signedIn(phone))

	phone.Post("/api/auth/password", JSON{"password": "not the password", "new_password": "a newer password"}).Expect(http.StatusForbidden)
	renewed := d.bearer(phone.Post("/api/auth/password", JSON{"password": password, "new_password": "a newer password"}).Text("token"))
	assert.False(t, signedIn(phone), "password changed")
	require.True(t, signedIn(renewed))
	login(d.Visitor(), "mod@example.org", password, "").Expect(http.StatusUnauthorized)

	d.admin.Do(http.MethodPatch, account, JSON{"password": password}).Expect(http.StatusOK)
	assert.False(t, signedIn(renewed), "password reset")

	phone = d.signIn("mod@example.org")
	d.admin.Do(http.MethodDelete, account, nil).Expect(http.StatusNoContent)
	assert.False(t, signedIn(phone), "removed")

	d.Advance(auth.SessionLife - time.Hour)
	require.True(t, signedIn(d.admin))
	d.Advance(time.Hour)
	assert.False(t, signedIn(d.admin), "expired")
}

func TestEveryAttemptCountsBeforeThePasswordIsChecked(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=login=5/day")
	for _, path := range []string{"login", "setup", "password", "totp", "totp/confirm"} {
		d.admin.Post("/api/auth/"+path, "{").Expect(http.StatusBadRequest)
	}
	login(d.admin.With("User-Agent", "another"), adminEmail, password, "").Expect(http.StatusTooManyRequests)
}

func TestStrangersCannotLockAKnownBrowserOut(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=login=2/day,login-account=4/day,login-browser=3/day")
	d.hire("mod@example.org", "moderator")
	carrier := d.Visitor()
	pass := cookieOf(t, login(carrier, "mod@example.org", password, ""), "spotwatch_browser").Value
	browser := carrier.With("Cookie", "spotwatch_browser="+pass)

	login(carrier, "MOD@example.org", "a guess", "").Expect(http.StatusUnauthorized)
	login(d.Visitor(), "Mod@Example.org", "a guess", "").Expect(http.StatusUnauthorized)
	login(d.Visitor(), "mod@example.org", password, "").Expect(http.StatusTooManyRequests)
	login(carrier.With("Cookie", "spotwatch_browser=X"+pass), "mod@example.org", password, "").Expect(http.StatusTooManyRequests)
	login(browser, adminEmail, password, "").Expect(http.StatusTooManyRequests)

	again := login(browser, "mod@example.org", password, "").Expect(http.StatusOK)
	assert.Equal(t, pass, cookieOf(t, again, "spotwatch_browser").Value, "signing in must not refill the browser's budget")
	login(browser, "mod@example.org", "a guess", "").Expect(http.StatusUnauthorized)
	login(browser, "mod@example.org", "a guess", "").Expect(http.StatusUnauthorized)
	login(browser, "mod@example.org", password, "").Expect(http.StatusTooManyRequests)
}

func TestANewPasswordVoidsBrowsersPasses(t *testing.T) {
	t.Parallel()
	d := open(t)
	pass := cookieOf(t, login(d.Visitor(), adminEmail, password, ""), "spotwatch_browser").Value
	browser := d.Visitor().With("Cookie", "spotwatch_browser="+pass)
	d.admin.Post("/api/auth/password", JSON{"password": password, "new_password": "a newer password"}).Expect(http.StatusOK)
	renewed := cookieOf(t, login(browser, adminEmail, "a newer password", ""), "spotwatch_browser").Value
	assert.NotEqual(t, strings.Split(pass, ".")[0], strings.Split(renewed, ".")[0], "the browser counts as a new one")
}
