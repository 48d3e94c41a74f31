package config_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/config"
)

func load(settings ...string) (config.Config, error) {
	env := map[string]string{"HOME": "/home/operator"}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	return config.Load(func(name string) string { return env[name] })
}

func TestDefaults(t *testing.T) {
	cfg, err := load()
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:3000", cfg.Addr)
	assert.Equal(t, "http://127.0.0.1:3000", cfg.Bound(&net.TCPAddr{Port: 3000}).PublicURL)
	assert.Contains(t, []string{"/var/lib/spotwatch", "/home/operator/.local/share/spotwatch", "/home/operator/Library/Application Support/spotwatch"}, cfg.DataDir)
	assert.Equal(t, "Uganda", cfg.Region.Name)
	assert.Equal(t, []string{"999", "112"}, cfg.Region.Emergency)
	assert.Zero(t, cfg.OSM, "nothing leaves the server")
}

func TestOtherBoundsDropEveryUgandanDefault(t *testing.T) {
	cfg, err := load("REGION_BOUNDS=-0.5,51.2,0.3,51.7")
	require.NoError(t, err)
	assert.NotContains(t, cfg.Region.Name, "Uganda")
	assert.Empty(t, cfg.Region.Country)
	assert.Empty(t, cfg.Region.Emergency)
	assert.Equal(t, time.UTC, cfg.Region.Zone)
	assert.Contains(t, strings.Join(cfg.Notes(), "\n"), "REGION_EMERGENCY")
}

func TestValuesAreNormalised(t *testing.T) {
	cfg, err := load("ADDR=:8080", "CORS_ORIGINS= https://App.Example.org:443/ , http://localhost:5173", "GEOCODER_RATE=30/min", "REGION_COUNTRY=ke")
	require.NoError(t, err)
	assert.Equal(t, "http://localhost:8080", cfg.Bound(&net.TCPAddr{Port: 8080}).PublicURL)
	assert.Equal(t, []string{"https://app.example.org", "http://localhost:5173"}, cfg.CORSOrigins)
	assert.Equal(t, 2*time.Second, *cfg.OSM.GeocoderPace)
	assert.Equal(t, "KE", cfg.Region.Country)
}

func TestABadSettingIsNamed(t *testing.T) {
	for _, setting := range []string{
		"ADDR=3000", "METRICS_ADDR=localhost", "PUBLIC_URL=example.org", "PUBLIC_URL=https://example.org/map", "LOG_LEVEL=loud",
		"DATABASE_URL=mysql://localhost", "HASH_SALT=short", "TRUSTED_PROXIES=caddy", "CORS_ORIGINS=*", "RATE_LIMITS=reports=5/hour",
		"RATE_LIMIT_STORE=redis", "RATE_LIMIT_HEADERS=both", "ADMIN_EMAIL=a@example.org", "GEOCODER_RATE=fast", "ROUTER_RATE=0/sec",
		"OSRM_URL=localhost", "REGION_BOUNDS=1,2,3", "REGION_BOUNDS=1,2,1,2", "REGION_COUNTRY=Uganda", "REGION_COUNTRY=UK", "REGION_TZ=Kampala",
		"REGION_EMERGENCY=police", "BASEMAP_URL=https://tiles.example.org",
	} {
		name, _, _ := strings.Cut(setting, "=")
		_, err := load(setting)
		assert.ErrorContains(t, err, name)
	}
}

func TestAnExternalDatabaseNeedsASaltAndKeepsItsPassword(t *testing.T) {
	_, err := load("DATABASE_URL=postgres://user:hunter2@localhost:port/db")
	require.ErrorContains(t, err, "HASH_SALT")
	assert.NotContains(t, err.Error(), "hunter2")
}
