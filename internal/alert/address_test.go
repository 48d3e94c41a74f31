package alert_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/alert"
)

// These are judged by the function alone. Nothing is dialled.
func TestOnlyPublicAddressesAreAllowed(t *testing.T) {
	settings := alert.Settings{WebhookAllow: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}}
	for want, addresses := range map[bool][]string{
		true: {"203.0.113.7", "2001:db8::1", "10.1.2.3", "::ffff:10.1.2.3"},
		false: {
			"127.0.0.1", "0.0.0.0", "0.1.2.3", "10.2.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "255.255.255.255",
			"::", "::1", "::ffff:127.0.0.1", "::7f00:1", "fe80::1%eth0", "fd00::1", "64:ff9b::7f00:1", "2002:7f00:1::",
		},
	} {
		for _, address := range addresses {
			assert.Equal(t, want, settings.Allows(netip.MustParseAddr(address)), address)
		}
	}
}

func TestOnlyPushServicesAreAllowed(t *testing.T) {
	settings := alert.Settings{PushHosts: []string{"push.example.org:8443"}}
	for want, endpoints := range map[bool][]string{
		true: {"https://fcm.googleapis.com/a", "https://web.push.apple.com/a", "https://push.example.org:8443/a"},
		false: {
			"http://fcm.googleapis.com/a", "https://fcm.googleapis.com:22/a", "https://fcm.googleapis.com.example.org/a", "https://notpush.apple.com/a",
			"https://fcm.googleapis.com@example.org/a", "https://example.org/.push.apple.com", "https://push.example.org/a", "",
			"https://fcm.googleapis.com/a#\x00",
		},
	} {
		for _, endpoint := range endpoints {
			assert.Equal(t, want, settings.AllowsEndpoint(endpoint), endpoint)
		}
	}
}
