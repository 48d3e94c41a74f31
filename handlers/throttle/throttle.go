// Package throttle puts the rate limiter in front of handlers.
package throttle

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/visitor"
	"spotwatch/ratelimit"
)

// verdictKey holds, in a request's context, the *ratelimit.Verdict that its headers describe.
const verdictKey = "throttle.verdict"

var errBadDevice = rest.Invalid(visitor.DeviceHeader, i18n.M("api.issue.device"))

// Throttle charges requests to their senders.
type Throttle struct {
	limiter  *ratelimit.Limiter
	visitors *visitor.Identifier
	hasher   *visitor.Hasher
	style    HeaderStyle
}

// New returns a Throttle whose hashes are its own, so that its records cannot be joined to reporters.
func New(limiter *ratelimit.Limiter, visitors *visitor.Identifier, keys *visitor.Keys, style HeaderStyle) *Throttle {
	return &Throttle{limiter: limiter, visitors: visitors, hasher: keys.Hasher("limiter"), style: style}
}

// Caller is the limiter's name for the sender of a request.
func (t *Throttle) Caller(c echo.Context) ratelimit.Caller {
	return t.caller(t.visitors.Client(c.Request()))
}

func (t *Throttle) caller(client visitor.Client) ratelimit.Caller {
	return ratelimit.Caller{Visitor: key(client.Visitor(t.hasher)), Network: key(client.Network(t.hasher))}
}

func key(hash [32]byte) ratelimit.Key { return ratelimit.Key(hash[:]) }

// Limit charges every request to rule.
func (t *Throttle) Limit(rule ratelimit.Rule) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if err := t.Charge(c, rule); err != nil {
				return err
			}
			return next(c)
		}
	}
}

// Charge spends one request of rule, sets the headers, and returns a refusal as a [*rest.Error].
// A request may be charged to several rules: its headers then describe the closest policy of all.
func (t *Throttle) Charge(c echo.Context, rule ratelimit.Rule) error {
	return t.ChargeN(c, rule, 1)
}

// ChargeN is Charge for a request that counts as cost hits.
func (t *Throttle) ChargeN(c echo.Context, rule ratelimit.Rule, cost int) error {
	return t.charge(c, rule, ratelimit.Key{}, cost)
}

// ChargeAccount is Charge for a rule that counts by account or browser.
func (t *Throttle) ChargeAccount(c echo.Context, rule ratelimit.Rule, account string) error {
	return t.charge(c, rule, key(t.hasher.Sum("account", account)), 1)
}

func (t *Throttle) charge(c echo.Context, rule ratelimit.Rule, account ratelimit.Key, cost int) error {
	client := t.visitors.Client(c.Request())
	caller := t.caller(client)
	caller.Account = account
	rest.ReadAhead(c.Request())
	verdict, err := t.limiter.HitN(c.Request().Context(), rule, caller, cost)
	if err != nil {
		return err
	}

	earlier, _ := c.Get(verdictKey).(*ratelimit.Verdict)
	if !verdict.Allowed {
		if earlier != nil { // a retry must also pass the rule that was charged earlier
			verdict.RetrySeconds = max(verdict.RetrySeconds, earlier.RetrySeconds)
		}
		t.style.writeRefusal(c.Response().Header(), verdict.Policy, verdict.RetrySeconds)
		return &rest.Error{
			Status: http.StatusTooManyRequests, Message: i18n.M("api.limit." + verdict.Policy.Name),
			RetryAfter: time.Duration(verdict.RetrySeconds) * time.Second,
		}
	}
	if verdict.Policy != nil && (earlier == nil || verdict.Remaining < earlier.Remaining) {
		t.style.write(c.Response().Header(), verdict.Policy, verdict.Remaining, verdict.ResetSeconds)
		c.Set(verdictKey, &verdict)
	}
	if client.BadDevice {
		return errBadDevice
	}
	return nil
}

// MarkRefused makes the headers of a request that passed agree with a 429 that has another cause.
func (t *Throttle) MarkRefused(c echo.Context, refusal *rest.Error) {
	if spent, ok := c.Get(verdictKey).(*ratelimit.Verdict); ok {
		t.style.writeRefusal(c.Response().Header(), spent.Policy, int(refusal.RetryAfter.Seconds()))
	}
}

// Flooding reports whether the caller is being refused under rule again and again. It spends nothing.
func (t *Throttle) Flooding(c echo.Context, rule ratelimit.Rule) bool {
	return t.limiter.Flooding(rule, t.Caller(c))
}

// RefundFailedWrites gives back what a request spent if it ends in a 5xx. It must come before [Throttle.Limit].
func (t *Throttle) RefundFailedWrites(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		spent, _ := c.Get(verdictKey).(*ratelimit.Verdict)
		if err != nil && spent != nil && !rest.ClientGone(c, err) && rest.Translate(err).Status >= http.StatusInternalServerError {
			t.limiter.Refund(*spent)
			t.style.write(c.Response().Header(), spent.Policy, spent.Remaining+1, spent.ResetSeconds)
		}
		return err
	}
}
