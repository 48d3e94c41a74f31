package alert

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// ErrBlocked means that a webhook would reach into the server's own network.
var ErrBlocked = errors.New("address is not public")

// reserved has the ranges that are not on the public internet, or that can be translated to one that is not, besides
// those that netip knows.
var reserved = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"::/96", "64:ff9b::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10",
}

// Allows reports whether a webhook may connect to addr.
func (s Settings) Allows(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	isReserved := slices.ContainsFunc(reserved, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) })
	isListed := slices.ContainsFunc(s.WebhookAllow, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
	return isListed || addr.IsGlobalUnicast() && !addr.IsPrivate() && !isReserved
}

// GuardDial is a net.Dialer's Control. It sees the address that is really dialled, whatever a name resolved to earlier.
func (s Settings) GuardDial(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !s.Allows(to.Addr()) {
		return ErrBlocked
	}
	return nil
}

// numericHost matches spellings of an address such as 2130706433 or 0x7f.1, which some resolvers accept.
var numericHost = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[0-9a-f]*)\.?$`)

// allowsHost passes a name that does not resolve now, since GuardDial will judge it when it does.
func (s Settings) allowsHost(ctx context.Context, host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return s.Allows(addr)
	}
	if numericHost.MatchString(host) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	addrs, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	return !slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !s.Allows(addr) })
}
