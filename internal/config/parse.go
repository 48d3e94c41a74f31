package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/mail"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"spotwatch/internal/visitor"
	"spotwatch/ratelimit"
)

func parseAddr(text string) (string, error) {
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%q must be host:port, as in 127.0.0.1:3000", text)
	}
	return text, nil
}

// parseOrigin returns the form that browsers send in the Origin header.
func parseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimRight(text, "/")))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" ||
		strings.Contains(u.Host, "*") || u.String() != u.Scheme+"://"+u.Host {
		return "", fmt.Errorf("%q must be a scheme and a host with no path, as in https://map.example.org", text)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return strings.TrimSuffix(u.String(), defaultPort), nil
}

// listOf makes a parser for items with commas between them.
func listOf[T any](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) ([]T, error) {
		values := []T{}
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			}
			value, err := parse(item)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, nil
	}
}

func parseLogLevel(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(text)) != nil {
		return 0, fmt.Errorf("%q must be debug, info, warn or error", text)
	}
	return level, nil
}

// parseDatabaseURL never repeats the value, which holds a password.
func parseDatabaseURL(text string) (string, error) {
	_, err := pgxpool.ParseConfig(text)
	if err != nil || !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
		return text, errors.New("must look like postgres://user:password@host:5432/spotwatch, with special characters percent-encoded")
	}
	return text, nil
}

func parseInMemory(text string) (bool, error) {
	if !strings.EqualFold(text, "postgres") && !strings.EqualFold(text, "memory") {
		return false, fmt.Errorf("%q must be postgres or memory", text)
	}
	return strings.EqualFold(text, "memory"), nil
}

// parsePace turns a rate into the gap between two calls.
func parsePace(text string) (*time.Duration, error) {
	if strings.EqualFold(text, "off") {
		return new(time.Duration), nil
	}
	rate, err := ratelimit.ParseRate(text)
	if err != nil {
		return nil, err
	}
	return new(rate.Period / time.Duration(rate.Limit)), nil
}

func parseTileURL(text string) (string, error) {
	if (!strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "http://")) ||
		!strings.Contains(text, "{z}") || !strings.Contains(text, "{x}") || !strings.Contains(text, "y}") {
		return "", fmt.Errorf("must be a template for raster tiles, as in %s", osmTiles)
	}
	return text, nil
}

// defaultDataDir is empty for a user with no home.
func defaultDataDir(getenv func(string) string) string {
	switch home, xdg := getenv("HOME"), getenv("XDG_DATA_HOME"); {
	case os.Geteuid() == 0:
		return "/var/lib/spotwatch"
	case filepath.IsAbs(xdg):
		return filepath.Join(xdg, "spotwatch")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "spotwatch")
	default:
		return filepath.Join(home, ".local", "share", "spotwatch")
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
