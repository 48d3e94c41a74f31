package config

import (
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"strings"

	"spotwatch/internal/alert"
	"spotwatch/internal/visitor"
)

func readAlerts(env *environment) alert.Settings {
	return alert.Settings{
		WebhookAllow: read(env, "WEBHOOK_ALLOW", nil, parseRanges),
		PushContact:  read(env, "PUSH_CONTACT", "", parseContact),
		PushHosts:    read(env, "PUSH_HOSTS", nil, parseHosts),
	}
}

func parseRanges(text string) (ranges []netip.Prefix, err error) {
	for _, item := range splitList(text) {
		prefix, err := visitor.ParseRange(item)
		if err != nil {
			return nil, fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", item)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func parseContact(text string) (string, error) {
	address, err := mail.ParseAddress(strings.TrimPrefix(text, "mailto:"))
	if err != nil {
		return "", fmt.Errorf("%q is not an e-mail address", text)
	}
	return address.Address, nil
}

func parseHosts(text string) ([]string, error) {
	hosts := splitList(strings.ToLower(text))
	for _, host := range hosts {
		if link, err := url.Parse("//" + host); err != nil || link.Host != host {
			return nil, fmt.Errorf("%q is not a host such as push.example.org or 127.0.0.1:8080", host)
		}
	}
	return hosts, nil
}
