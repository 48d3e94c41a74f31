package visitor

import (
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"

	"spotwatch/internal/i18n"
)

// DeviceHeader carries a random id that a client chose for itself.
const DeviceHeader = "X-Device-Id"

// One IPv6 link is a /64, and one subscriber commonly holds a /56.
const (
	visitorBits = 64
	networkBits = 56
)

var proxyWarning = i18n.M("api.warning.proxy")

// Client is what a request says about its sender. It must never be stored or logged.
type Client struct {
	Addr      netip.Addr
	UserAgent string
	Device    string // empty unless well formed
	BadDevice bool   // a device id was sent, and is malformed
}

// Visitor hashes the client's address, User-Agent and device.
func (c Client) Visitor(h *Hasher) [32]byte {
	addr := c.masked(visitorBits)
	return h.Sum("visitor", string(addr[:]), c.UserAgent, c.Device)
}

// Network hashes the client's address alone.
func (c Client) Network(h *Hasher) [32]byte {
	addr := c.masked(networkBits)
	return h.Sum("network", string(addr[:]))
}

// masked keeps an IPv4 address whole, and the leading bits of an IPv6 one.
func (c Client) masked(bits int) [16]byte {
	addr := c.Addr.As16()
	if c.Addr.Is6() {
		clear(addr[bits/8:])
	}
	return addr
}

// Identifier reads clients from requests. It is safe for concurrent use.
type Identifier struct {
	proxies Proxies
	authors *Hasher
	retries *Hasher
	log     *slog.Logger
	warned  atomic.Bool
}

// NewIdentifier returns an Identifier that believes the forwarding headers of proxies only.
func NewIdentifier(keys *Keys, proxies Proxies, log *slog.Logger) *Identifier {
	return &Identifier{proxies: proxies, authors: keys.Hasher("author"), retries: keys.Hasher("retry owner"), log: log}
}

// Client returns the sender of r.
func (id *Identifier) Client(r *http.Request) Client {
	peer, _ := parseHop(r.RemoteAddr)
	client := Client{Addr: peer, UserAgent: r.UserAgent()}
	if id.proxies.trust(peer) {
		client.Addr = id.proxies.origin(peer, r.Header)
	} else if looksLikeProxy(peer, r.Header) && !id.warned.Swap(true) {
		id.log.Warn(proxyWarning.Error())
	}
	if device := last(r.Header[DeviceHeader]); wellFormed(device) {
		client.Device = device
	} else {
		client.BadDevice = device != ""
	}
	return client
}

// Author returns the hashes under which c's reports, votes and flags are kept. A device stays one person wherever it goes.
func (id *Identifier) Author(c Client) (person, network []byte) {
	who, where := c.Visitor(id.authors), c.Network(id.authors)
	if c.Device != "" {
		who = id.authors.Sum("device", c.Device)
	}
	return who[:], where[:]
}

// RetryOwner names c for the length of a retry. A device id is a secret already, and outlasts the salt. An address must
// be hashed with the salt, or a copy of the database would give it away.
func (id *Identifier) RetryOwner(c Client) string {
	if c.Device != "" {
		return "device " + c.Device
	}
	hash := c.Visitor(id.retries)
	return string(hash[:])
}

// ProxyWarning reports whether a proxy that should probably be trusted has been seen, and what to say about it.
func (id *Identifier) ProxyWarning() (warning i18n.Message, seen bool) {
	return proxyWarning, id.warned.Load()
}

// Secure reports whether the client spoke TLS, to us or to a trusted proxy.
func (id *Identifier) Secure(r *http.Request) bool {
	peer, _ := parseHop(r.RemoteAddr)
	scheme, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return r.TLS != nil || id.proxies.trust(peer) && strings.EqualFold(strings.TrimSpace(scheme), "https")
}

func looksLikeProxy(peer netip.Addr, header http.Header) bool {
	forwards := header[forwardedFor] != nil || header[realIP] != nil || header[cfConnectingIP] != nil || header["Forwarded"] != nil
	return forwards && (peer.IsLoopback() || peer.IsPrivate())
}

func wellFormed(device string) bool {
	return len(device) >= 16 && len(device) <= 64 && !strings.ContainsFunc(device, func(r rune) bool { return r < ' ' || r > '~' })
}
