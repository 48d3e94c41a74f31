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
		WebhookAllow: read(env, "WEBHOOK_ALLOW", nil, listOf(parseRange)),
		PushContact:  read(env, "PUSH_CONTACT", "", parseContact),
		PushHosts:    read(env, "PUSH_HOSTS", nil, listOf(parseHost)),
	}
}

func parseRange(text string) (netip.Prefix, error) {
	prefix, err := visitor.ParseRange(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", text)
	}
	return prefix, nil
}

func parseContact(text string) (string, error) {
	address, err := mail.ParseAddress(strings.TrimPrefix(text, "mailto:"))
	if err != nil {
		return "", fmt.Errorf("%q is not an e-mail address", text)
	}
	return address.Address, nil
}

func parseHost(text string) (string, error) {
	host := strings.ToLower(text)
	if link, err := url.Parse("//" + host); err != nil || link.Host != host {
		return "", fmt.Errorf("%q is not a host such as push.example.org or 127.0.0.1:8080", host)
	}
	return host, nil
}
