package visitor_test

import (
	"bytes"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/visitor"
)

var keys = visitor.NewKeys("a salt for tests, long enough to be accepted")

func identifier(t testing.TB, trusted string, log *slog.Logger) *visitor.Identifier {
	proxies, err := visitor.ParseProxies(trusted)
	require.NoError(t, err)
	return visitor.NewIdentifier(keys, proxies, log)
}

func request(peer string, headers ...string) *http.Request {
	r := &http.Request{RemoteAddr: peer, Header: http.Header{}}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	return r
}

func TestAddress(t *testing.T) {
	const loopback, cloudflare = "127.0.0.1:4000", "162.158.0.1"
	for _, c := range []struct {
		name, trusted string
		request       *http.Request
		want          string
	}{
		{"an untrusted peer's headers are ignored", "", request(loopback, "X-Forwarded-For: 192.0.2.1", "X-Real-IP: 192.0.2.2"), "127.0.0.1"},
		{"the rightmost untrusted entry", "127.0.0.1,10.0.0.0/8", request(loopback, "X-Forwarded-For: 192.0.2.9, 192.0.2.1, 10.1.1.1"), "192.0.2.1"},
		{"several header lines", "127.0.0.1", request(loopback, "X-Forwarded-For: 192.0.2.9", "X-Forwarded-For: 192.0.2.1"), "192.0.2.1"},
		{"a port", "127.0.0.1", request(loopback, "X-Forwarded-For: 192.0.2.1:5001"), "192.0.2.1"},
		{"brackets and a port", "127.0.0.1", request(loopback, "X-Forwarded-For: [2001:db8::1]:5001"), "2001:db8::1"},
		{"mapped IPv4", "::ffff:127.0.0.1", request("[::ffff:127.0.0.1]:1", "X-Forwarded-For: ::ffff:192.0.2.1"), "192.0.2.1"},
		{"nothing is believed beyond an unreadable entry", "127.0.0.1", request(loopback, "X-Forwarded-For: 192.0.2.9, unknown"), "127.0.0.1"},
		{"X-Real-IP alone", "127.0.0.1", request(loopback, "X-Real-IP: 192.0.2.2"), "192.0.2.2"},
		{"X-Real-IP loses to X-Forwarded-For", "127.0.0.1", request(loopback, "X-Real-IP: 192.0.2.2", "X-Forwarded-For: 192.0.2.1"), "192.0.2.1"},
		{"Cloudflare's header from Cloudflare", "127.0.0.1,cloudflare", request(loopback, "X-Forwarded-For: "+cloudflare, "CF-Connecting-IP: 192.0.2.3"), "192.0.2.3"},
		{"Cloudflare's header from elsewhere", "127.0.0.1,cloudflare", request(loopback, "X-Forwarded-For: 192.0.2.1", "CF-Connecting-IP: 192.0.2.3"), "192.0.2.1"},
		{"Cloudflare not trusted", "127.0.0.1", request(loopback, "X-Forwarded-For: "+cloudflare, "CF-Connecting-IP: 192.0.2.3"), cloudflare},
	} {
		got := identifier(t, c.trusted, slog.New(slog.DiscardHandler)).Client(c.request)
		assert.Equal(t, c.want, got.Addr.String(), c.name)
	}
}

func TestAnUnlistedProxyIsReportedOnce(t *testing.T) {
	var log bytes.Buffer
	id := identifier(t, "", slog.New(slog.NewTextHandler(&log, nil)))
	id.Client(request("192.0.2.7:1", "X-Forwarded-For: 192.0.2.1"))
	_, seen := id.ProxyWarning()
	assert.False(t, seen, "a stranger may send anything")
	for range 3 {
		id.Client(request("10.0.0.2:1", "X-Forwarded-For: 192.0.2.1"))
	}
	warning, seen := id.ProxyWarning()
	assert.True(t, seen)
	assert.Contains(t, warning.Error(), "TRUSTED_PROXIES")
	assert.Equal(t, 1, strings.Count(log.String(), "\n"))
	assert.NotContains(t, log.String(), "10.0.0.2")
}

// Stored votes and flags are found by these hashes, so they must never change.
func TestHashesArePinned(t *testing.T) {
	id := identifier(t, "", nil)
	client := visitor.Client{Addr: netip.MustParseAddr("192.0.2.1"), UserAgent: "Phone/1.0"}
	person, network := id.Author(client)
	client.Device = "0123456789abcdef"
	device, _ := id.Author(client)
	assert.Equal(t, "5b02c75d0d0cbe5a5475577b7dfe16e3aac65340a982b0074429c6792203a7eb", hex.EncodeToString(person))
	assert.Equal(t, "bb9e943fd920f408228dee3bc6aebd9513ca3792fd4cb6dc2fada09530ad74c3", hex.EncodeToString(network))
	assert.Equal(t, "20e0dc82b7c8e3f18c2ff9183da90cedbd829319b2ca55566e01ba6a7da030a3", hex.EncodeToString(device))
	assert.Equal(t, "7f4af382ccfd5ba5eb0dbda6188128d5bcaba43722c8d9aa839b49e70a4ce662", hex.EncodeToString(keys.Fingerprint()))
}

func FuzzForwardedAddress(f *testing.F) {
	for _, seed := range []string{"192.0.2.1", "[::1]:80, 10.0.0.1", ",,", "[", "fe80::1%eth0", "127.0.0.1"} {
		f.Add(seed)
	}
	id := identifier(f, "127.0.0.1,10.0.0.0/8,cloudflare", nil)
	f.Fuzz(func(t *testing.T, forged string) {
		assert.True(t, id.Client(request("127.0.0.1:1", "X-Forwarded-For: "+forged, "CF-Connecting-IP: "+forged)).Addr.IsValid())
		behindProxy := request("127.0.0.1:1", "X-Forwarded-For: "+forged+", 192.0.2.1", "X-Real-IP: "+forged, "CF-Connecting-IP: "+forged)
		assert.Equal(t, "192.0.2.1", id.Client(behindProxy).Addr.String())
	})
}
