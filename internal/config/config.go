// Package config reads the settings from the environment, and checks them once.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"
	"unicode/utf8"

	"spotwatch/handlers/throttle"
	"spotwatch/internal/alert"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
	"spotwatch/ratelimit"
)

const (
	minSaltLength = 32

	osmTiles       = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
	osmAttribution = `© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors`
)

// Config is every setting, with defaults filled in. docs/configuration.md describes each.
type Config struct {
	Addr        string
	PublicURL   string // no trailing slash; empty, if unset, until Bound
	MetricsAddr string
	LogLevel    slog.Level

	DatabaseURL string // empty for the embedded Postgres
	DataDir     string
	HashSalt    string

	TrustedProxies visitor.Proxies
	BehindProxy    bool
	CORSOrigins    []string

	RateLimits     ratelimit.Table
	LimitsInMemory bool
	LimitHeaders   throttle.HeaderStyle

	AdminEmail    string
	AdminPassword string

	OSM    osm.Settings
	Region spot.Region
	Alerts alert.Settings

	BasemapURL         string
	BasemapAttribution string
	RoadsAttribution   string // the credit beside routes and places; no setting changes it
	DataLicense        string
	Languages          *i18n.Catalog

	Demo bool // set by serve --demo
}

// Load reads the settings. Its error has a line for each bad one, naming it and the fix.
func Load(getenv func(string) string) (Config, error) {
	env := &environment{getenv: getenv}
	c := Config{
		Addr:        read(env, "ADDR", "127.0.0.1:3000", parseAddr),
		PublicURL:   read(env, "PUBLIC_URL", "", parseOrigin),
		MetricsAddr: read(env, "METRICS_ADDR", "", parseAddr),
		LogLevel:    read(env, "LOG_LEVEL", slog.LevelInfo, parseLogLevel),

		DatabaseURL: read(env, "DATABASE_URL", "", parseDatabaseURL),
		DataDir:     cmp.Or(env.text("DATA_DIR"), defaultDataDir(getenv)),
		HashSalt:    env.text("HASH_SALT"),

		TrustedProxies: readAlways(env, "TRUSTED_PROXIES", visitor.ParseProxies),
		BehindProxy:    env.text("TRUSTED_PROXIES") != "",
		CORSOrigins:    read(env, "CORS_ORIGINS", nil, listOf(parseOrigin)),

		RateLimits:     readAlways(env, "RATE_LIMITS", ratelimit.ParseTable),
		LimitsInMemory: read(env, "RATE_LIMIT_STORE", false, parseInMemory),
		LimitHeaders:   readAlways(env, "RATE_LIMIT_HEADERS", throttle.ParseHeaderStyle),

		AdminEmail:    env.text("ADMIN_EMAIL"),
		AdminPassword: getenv("ADMIN_PASSWORD"),

		OSM: osm.Settings{
			Contact:      env.text("OSM_CONTACT"),
			NominatimURL: env.text("NOMINATIM_URL"),
			PhotonURL:    env.text("PHOTON_URL"),
			OSRMURL:      env.text("OSRM_URL"),
			ValhallaURL:  env.text("VALHALLA_URL"),
			GeocoderPace: read(env, "GEOCODER_RATE", nil, parsePace),
			RouterPace:   read(env, "ROUTER_RATE", nil, parsePace),
		},
		Region: readRegion(env),
		Alerts: alert.Settings{
			WebhookAllow: read(env, "WEBHOOK_ALLOW", nil, listOf(parseRange)),
			PushContact:  read(env, "PUSH_CONTACT", "", parseContact),
			PushHosts:    read(env, "PUSH_HOSTS", nil, listOf(parseHost)),
		},

		BasemapURL:         read(env, "BASEMAP_URL", osmTiles, parseTileURL),
		BasemapAttribution: cmp.Or(env.text("BASEMAP_ATTRIBUTION"), osmAttribution),
		RoadsAttribution:   osm.Attribution,
		DataLicense:        env.text("DATA_LICENSE"),
		Languages:          read(env, "LOCALES_DIR", i18n.Builtin(), i18n.Load),
	}

	if (c.DatabaseURL != "" || c.HashSalt != "") && utf8.RuneCountInString(c.HashSalt) < minSaltLength {
		env.fail("HASH_SALT", fmt.Errorf("needs %d or more characters, the same on every replica; make one with: openssl rand -hex 32", minSaltLength))
	}
	if c.DatabaseURL == "" && c.DataDir == "" {
		env.fail("DATA_DIR", errors.New("has no default, since HOME is not set; name a folder for the database"))
	}
	if (c.AdminEmail == "") != (c.AdminPassword == "") {
		env.fail("ADMIN_EMAIL and ADMIN_PASSWORD", errors.New("set both, or neither to get a set-up link"))
	}
	return c, errors.Join(append(env.faults, c.OSM.Check())...)
}

// Bound returns c for a server that now listens on addr, which is where an unset PublicURL comes from.
func (c Config) Bound(addr net.Addr) Config {
	if c.PublicURL == "" {
		host, _, _ := net.SplitHostPort(c.Addr)
		_, port, _ := net.SplitHostPort(addr.String())
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		c.PublicURL = "http://" + net.JoinHostPort(host, port)
	}
	return c
}

// Notes are lines for the start-up message, on what is not set up.
func (c Config) Notes() []string {
	var notes []string
	if c.Region.Zone == time.UTC {
		notes = append(notes, "Incident dates are judged in UTC. Set REGION_TZ to the region's time zone.")
	}
	if len(c.Region.Emergency) == 0 {
		notes = append(notes, "The map shows no emergency numbers. Set REGION_EMERGENCY.")
	}
	if unknown := c.Languages.Unknown; len(unknown) > 0 {
		notes = append(notes, "LOCALES_DIR has keys that this version does not use: "+strings.Join(unknown, "; "))
	}
	return notes
}

// environment gathers faults, so that one start reports them all.
type environment struct {
	getenv func(string) string
	faults []error
}

func (e *environment) text(name string) string { return strings.TrimSpace(e.getenv(name)) }

func (e *environment) fail(name string, err error) {
	e.faults = append(e.faults, fmt.Errorf("%s: %w", name, err))
}

func read[T any](env *environment, name string, fallback T, parse func(string) (T, error)) T {
	if env.text(name) == "" {
		return fallback
	}
	return readAlways(env, name, parse)
}

// readAlways is for parsers that know their own default.
func readAlways[T any](env *environment, name string, parse func(string) (T, error)) T {
	value, err := parse(env.text(name))
	if err != nil {
		env.fail(name, err)
	}
	return value
}
