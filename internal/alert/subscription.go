package alert

import (
	"crypto/ecdh"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

// ModeratorGap is the least time between two pushes to a moderator.
const ModeratorGap = 5 * time.Minute

// The hosts of the browsers' push services. One that starts with a dot stands for its subdomains.
var knownPushHosts = []string{"fcm.googleapis.com", "jmt17.google.com", "updates.push.services.mozilla.com", ".push.apple.com", ".notify.windows.com"}

// Subscription is where and how to push to one browser, as PushSubscription.toJSON gives it.
type Subscription struct {
	Endpoint string `json:"endpoint"`
	Keys     struct {
		P256dh string `json:"p256dh"`
		Auth   string `json:"auth"`
	} `json:"keys"`
	Language string `json:"-"`
}

// Check finds the faults of a subscription that cannot be pushed to, or must not be.
func (s *Subscription) Check(settings Settings) (issues spot.Issues) {
	if !settings.AllowsEndpoint(s.Endpoint) {
		issues.Add(spot.CodeInvalidValue, "subscription", i18n.M("api.issue.pushEndpoint"))
	}
	if _, err := ecdh.P256().NewPublicKey(normalizeKey(&s.Keys.P256dh)); err != nil || len(normalizeKey(&s.Keys.Auth)) != 16 {
		issues.Add(spot.CodeInvalidValue, "subscription", i18n.M("api.issue.pushKeys"))
	}
	return issues
}

// normalizeKey decodes a key in either base64 alphabet, and leaves it in one spelling.
func normalizeKey(key *string) []byte {
	decoded, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(*key))
	if err != nil {
		return nil
	}
	*key = base64.RawURLEncoding.EncodeToString(decoded)
	return decoded
}

// AllowsEndpoint reports whether a push may go to a URL. Anyone can subscribe, so the server must not call just any.
func (s Settings) AllowsEndpoint(endpoint string) bool {
	link := parseLink(endpoint)
	if link == nil || link.User != nil {
		return false
	}
	host := strings.ToLower(link.Host)
	if slices.Contains(s.PushHosts, host) || slices.Contains(s.PushHosts, strings.ToLower(link.Hostname())) {
		return true
	}
	return link.Scheme == "https" && slices.ContainsFunc(knownPushHosts, func(known string) bool {
		return host == known || known[0] == '.' && strings.HasSuffix(host, known)
	})
}
