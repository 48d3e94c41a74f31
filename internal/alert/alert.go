// Package alert has the rules for telling people of events: webhooks, watches and moderators' pushes. Package deliver
// does the sending.
package alert

import (
	"errors"
	"net/netip"
)

// What a request about alerts can run into.
var (
	ErrPushOff   = errors.New("push is not set up")
	ErrNoWatch   = errors.New("no such watch")
	ErrNoWebhook = errors.New("no such webhook")
)

// Settings are the operator's.
type Settings struct {
	// WebhookAllow lists the addresses that are not public, and that webhooks may reach all the same.
	WebhookAllow []netip.Prefix
	// PushContact is the e-mail address that push services are given. Push is off without it.
	PushContact string
	// PushHosts are push services besides the browsers' own, each as a host or a host:port.
	PushHosts []string
}

// Outcome is how one attempt at a delivery ended.
type Outcome string

// The outcomes.
const (
	Delivered   Outcome = "delivered"
	Rejected    Outcome = "rejected"    // any other status, a redirect included
	Gone        Outcome = "gone"        // the receiver wants no more
	Throttled   Outcome = "throttled"   // it asked for a pause
	Unreachable Outcome = "unreachable" // it did not answer in time
	Blocked     Outcome = "blocked"     // its address is not allowed
)
