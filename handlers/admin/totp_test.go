package admin_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

// enrol turns two-step sign-in on, and returns the app, the code that it used up, and the recovery codes.
func (d desk) enrol(c apitest.Client) (app func() string, used string, recovery []string) {
	secret := c.Post("/api/auth/totp", JSON{"password": password}).Expect(http.StatusOK).Text("secret")
	app = func() string {
		code, err := totp.GenerateCode(secret, d.Now())
		require.NoError(d.t, err)
		return code
	}
	var reply struct {
		Codes []string `json:"recovery_codes"`
	}
	used = app()
	c.Post("/api/auth/totp/confirm", JSON{"code": used}).Expect(http.StatusOK).Decode(&reply)
	return app, used, reply.Codes
}

func TestACodeSignsInOnce(t *testing.T) {
	t.Parallel()
	d := open(t)
	app, used, recovery := d.enrol(d.admin)
	wrong := login(d.Visitor(), adminEmail, "not the password", "").Body
	for _, code := range []string{"", "guess", used} {
		assert.Equal(t, wrong, login(d.Visitor(), adminEmail, password, code).Expect(http.StatusUnauthorized).Body)
	}

	d.Advance(time.Minute)
	replicas := []*apitest.Server{d.Server, d.Replica()}
	for _, code := range []string{app(), strings.ToUpper(recovery[0])} {
		statuses := together(3, func(i int) apitest.Reply { return login(replicas[i%2].Visitor(), adminEmail, password, code) })
		assert.Equal(t, map[int]int{http.StatusOK: 1, http.StatusUnauthorized: 2}, statuses)
	}
	assert.Empty(t, d.tablesWith(strings.ReplaceAll(recovery[1], "-", "")))
}

func TestTwoStepSignInChangesOnlyWithProof(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=login=100/hour")
	moderator, account := d.hire("mod@example.org", "moderator")
	moderator.Post("/api/auth/totp", JSON{"password": "a guess"}).Expect(http.StatusForbidden)
	moderator.Post("/api/auth/totp", JSON{"password": password}).Expect(http.StatusOK)
	moderator.Post("/api/auth/totp/confirm", JSON{"code": "guess"}).Expect(http.StatusForbidden)
	d.signIn("mod@example.org")

	_, _, recovery := d.enrol(moderator)
	moderator.Post("/api/auth/totp", JSON{"password": password}).Expect(http.StatusConflict)
	moderator.Post("/api/auth/totp/disable", JSON{"password": password, "code": ""}).Expect(http.StatusForbidden)
	moderator.Post("/api/auth/totp/disable", JSON{"password": "a guess", "code": recovery[0]}).Expect(http.StatusForbidden)
	moderator.Post("/api/auth/totp/disable", JSON{"password": password, "code": recovery[0]}).Expect(http.StatusNoContent)
	d.signIn("mod@example.org")

	d.enrol(moderator)
	d.admin.Do(http.MethodPatch, account, JSON{"remove_totp": true}).Expect(http.StatusOK)
	d.signIn("mod@example.org")
}

func TestRenewedRecoveryCodesReplaceTheOldOnes(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=login=100/hour")
	renew := func(password, code string) apitest.Reply {
		return d.admin.Post("/api/auth/totp/recovery-codes", JSON{"password": password, "code": code})
	}
	renew(password, "").Expect(http.StatusConflict)
	_, _, old := d.enrol(d.admin)
	renew(password, "").Expect(http.StatusForbidden)
	renew("a guess", old[0]).Expect(http.StatusForbidden)

	renewed := renew(password, old[0]).Expect(http.StatusOK)
	assert.Len(t, renewed.List("recovery_codes"), len(old))
	login(d.Visitor(), adminEmail, password, old[1]).Expect(http.StatusUnauthorized)
	login(d.Visitor(), adminEmail, password, renewed.Text("recovery_codes.0")).Expect(http.StatusOK)
	assert.Equal(t, "recovery_codes_renewed", d.admin.Get("/api/admin/log").Text("entries.0.action"))
}
