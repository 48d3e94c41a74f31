package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func eachOperation(do func(method, path string, operation *openapi3.Operation)) {
	for path, item := range apitest.Spec().Paths.Map() {
		for method, operation := range item.Operations() {
			do(method, path, operation)
		}
	}
}

func TestTheSpecIsValidAndServedAsItIs(t *testing.T) {
	require.NoError(t, apitest.Spec().Validate(t.Context()))
	client := apitest.Start(t).Visitor()
	const categories = "enum: [\"murder\",\"mob_action\",\"boda_gang\",\"robbery\",\"stabbing\",\"kidnapping\",\"other\"], "
	before, after, found := strings.Cut(string(client.Get("/openapi.yaml").Body), categories)
	assert.True(t, found, "the categories in force are listed")
	assert.YAMLEq(t, string(apitest.SpecYAML()), before+after, "the default limits must be those of RATE_LIMITS")
	assert.Equal(t, "3.1.0", client.Get("/openapi.json").Text("openapi"))
}

func TestTheSpecListsEveryRoute(t *testing.T) {
	var described []string
	eachOperation(func(method, path string, _ *openapi3.Operation) {
		if path, _, _ = strings.Cut(pathParameter.ReplaceAllString(path, ":$1"), ":y."); strings.HasSuffix(path, "/:x/") {
			path += ":y" // one route serves both kinds of tile
		}
		if route := method + " " + path; strings.HasPrefix(path, "/api/") && !slices.Contains(described, route) {
			described = append(described, route)
		}
	})
	served := slices.DeleteFunc(apitest.Start(t).App.Routes, func(route string) bool {
		return strings.HasPrefix(route, http.MethodHead) || !strings.Contains(route, " /api/")
	})
	assert.ElementsMatch(t, described, served)
}

func TestEachOperationSpendsThePoliciesThatTheSpecNames(t *testing.T) {
	// With push off, a watch would get a 503, whose refund reaches the table later, during another operation.
	s := apitest.Start(t, "ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long password", "PUSH_CONTACT=ops@example.org")
	conn, token := s.SQL(), ""
	eachOperation(func(method, path string, operation *openapi3.Operation) {
		client := s.Visitor()
		if strings.HasPrefix(path, "/api/admin/") || strings.HasPrefix(path, "/api/auth/") && path != "/api/auth/login" {
			if token == "" {
				token = s.Visitor().Post("/api/auth/login", apitest.JSON{"email": "admin@example.org", "password": "a long password"}).Text("token")
			}
			if client = client.With("Authorization", "Bearer "+token); path == "/api/auth/logout" {
				token = ""
			}
		}
		_, err := conn.Exec(t.Context(), `TRUNCATE rate_limits`)
		require.NoError(t, err)
		reply, err := http.DefaultClient.Do(client.Request(method, pathParameter.ReplaceAllString(path, "999"), `{"email": "a@example.org", "password": ""}`))
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())

		var spent []any
		_, err = conn.Exec(t.Context(), `BEGIN; LOCK TABLE rate_limits; COMMIT`) // waits for the limiter to commit
		require.NoError(t, err)
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT array_agg(split_part(key, ':', 1)) FROM rate_limits`).Scan(&spent))
		named, _ := operation.Extensions["x-rate-limits"].([]any)
		named = slices.DeleteFunc(slices.Clone(named), func(name any) bool { return name == "login-browser" }) // only with its cookie
		assert.ElementsMatch(t, named, spent, "%s %s", method, path)
		assert.Equal(t, len(named) > 0, reply.Header.Get("RateLimit-Policy") != "", "%s %s", method, path)
	})
}

func TestTheSpecsBoundsAreTheDomains(t *testing.T) {
	schemas := apitest.Spec().Components.Schemas
	for name, choices := range map[string]any{"Icon": spot.Icons, "TimeOfDay": spot.TimesOfDay, "Status": spot.Statuses, "FlagReason": spot.FlagReasons} {
		assert.JSONEq(t, encoded(t, choices), encoded(t, schemas[name].Value.Enum), name)
	}
	fields := schemas["ReportFields"].Value.Properties
	for name, most := range map[string]uint64{"title": spot.MaxTitle, "description": spot.MaxDescription, "area": spot.MaxArea, "source_url": spot.MaxSourceURL} {
		assert.Equal(t, &most, fields[name].Value.MaxLength, name)
	}
	assert.EqualValues(t, spot.MinTitle, fields["title"].Value.MinLength)
	assert.EqualValues(t, spot.MaxNote, *schemas["Note"].Value.MaxLength)
	assert.EqualValues(t, spot.MinSeverity, *schemas["Severity"].Value.Min)
	assert.EqualValues(t, spot.MaxSeverity, *schemas["Severity"].Value.Max)
}

func TestTheDocsListEveryPolicy(t *testing.T) {
	page, err := os.ReadFile("../docs/rate-limits.md")
	require.NoError(t, err)
	var want []string
	for _, p := range ratelimit.RATE_LIMITS {
		want = append(want, fmt.Sprintf("| `%s` | %s | %s | %s |", p.Name, p.Rate, p.Per, p.Covers))
	}
	assert.Equal(t, want, regexp.MustCompile("(?m)^\\| `[a-z-]+` \\| \\d+/.*$").FindAllString(string(page), -1))
}
