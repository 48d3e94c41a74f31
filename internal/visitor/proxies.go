package visitor

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// As net/http spells them, so that they index a header map directly.
const (
	forwardedFor   = "X-Forwarded-For"
	realIP         = "X-Real-Ip"
	cfConnectingIP = "Cf-Connecting-Ip"
)

// Cloudflare publishes these at https://www.cloudflare.com/ips/.
var cloudflareRanges = mustParseRanges(`
	103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 108.162.192.0/18 131.0.72.0/22
	141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 173.245.48.0/20 188.114.96.0/20 190.93.240.0/20 197.234.240.0/22
	198.41.128.0/17 2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32 2803:f800::/32 2a06:98c0::/29
	2c0f:f248::/32`)

// Proxies are the hops whose forwarding headers count. The zero value trusts nobody.
type Proxies struct {
	listed     ranges
	cloudflare ranges // empty unless trusted
}

// ParseProxies reads a comma list of addresses, CIDR ranges and the word cloudflare.
func ParseProxies(text string) (Proxies, error) {
	var p Proxies
	for item := range strings.SplitSeq(text, ",") {
		switch item = strings.TrimSpace(item); strings.ToLower(item) {
		case "":
		case "cloudflare":
			p.cloudflare = cloudflareRanges
		default:
			prefix, err := ParseRange(item)
			if err != nil {
				return Proxies{}, fmt.Errorf("%q is not an address such as 127.0.0.1, a range such as 10.0.0.0/8, or the word cloudflare", item)
			}
			p.listed = append(p.listed, prefix)
		}
	}
	return p, nil
}

func (p Proxies) trust(hop netip.Addr) bool {
	return p.listed.contain(hop) || p.cloudflare.contain(hop)
}

// origin walks back from the TCP peer for as long as a trusted hop vouches for the one before it. Whatever stands
// further left was written by the client. A hop that vouches for something unreadable is itself the origin.
func (p Proxies) origin(peer netip.Addr, header http.Header) netip.Addr {
	chain := strings.Join(header[forwardedFor], ",")
	if chain == "" {
		chain = last(header[realIP])
	}
	hop := peer
	for p.trust(hop) {
		if p.cloudflare.contain(hop) {
			if client, ok := parseHop(last(header[cfConnectingIP])); ok {
				return client
			}
		}
		chain = strings.TrimRight(chain, ", \t")
		start := strings.LastIndexByte(chain, ',') + 1
		before, ok := parseHop(chain[start:])
		if !ok {
			break
		}
		hop, chain = before, chain[:start]
	}
	return hop
}

// parseHop reads an address as proxies write it: bare, in brackets or with a port. IPv4 mapped into IPv6 comes out as IPv4.
func parseHop(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		text, _, _ = strings.Cut(inner, "]")
	} else if host, port, _ := strings.Cut(text, ":"); !strings.Contains(port, ":") {
		text = host
	}
	addr, err := netip.ParseAddr(text)
	return addr.Unmap().WithZone(""), err == nil
}

func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

type ranges []netip.Prefix

func (r ranges) contain(addr netip.Addr) bool {
	return slices.ContainsFunc(r, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// ParseRange reads a CIDR range, or one address as a range.
func ParseRange(text string) (netip.Prefix, error) {
	if !strings.Contains(text, "/") {
		addr, err := netip.ParseAddr(text)
		return netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()), err
	}
	prefix, err := netip.ParsePrefix(text)
	if mapped := prefix.Masked(); mapped.Addr().Is4In6() {
		prefix = netip.PrefixFrom(mapped.Addr().Unmap(), mapped.Bits()-96)
	}
	return prefix, err
}

func mustParseRanges(text string) (r ranges) {
	for field := range strings.FieldsSeq(text) {
		r = append(r, netip.MustParsePrefix(field))
	}
	return r
}
