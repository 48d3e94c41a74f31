package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/db/localpg"
	"spotwatch/internal/config"
)

var composeSecrets = []string{"DOMAIN=map.example.org", "POSTGRES_PASSWORD=secret", "HASH_SALT=0123456789abcdef0123456789abcdef"}

// composeConfig reads the file in an empty project folder, away from any .env of the developer's.
func composeConfig(t *testing.T, env ...string) *exec.Cmd {
	cmd := exec.Command("docker-compose", "--file=../docker-compose.yml", "--project-directory="+t.TempDir(), "config", "--format=json")
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	return cmd
}

func TestComposeHasNoDefaultSecrets(t *testing.T) {
	for i := range composeSecrets {
		output, err := composeConfig(t, slices.Delete(slices.Clone(composeSecrets), i, i+1)...).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(output), "is missing a value")
	}
}

func TestTheImageCanBackUpTheNewestPostgres(t *testing.T) {
	dockerfile, err := os.ReadFile("../Dockerfile")
	require.NoError(t, err)
	require.Contains(t, string(dockerfile), fmt.Sprintf(" postgresql%d-client ", localpg.NewestMajor))
}

func TestComposeServices(t *testing.T) {
	output, err := composeConfig(t, append(composeSecrets, "TRUSTED_PROXIES=cloudflare")...).Output()
	require.NoError(t, err)
	var project struct {
		Services map[string]struct {
			Ports       []any
			Environment map[string]string
			Networks    map[string]struct {
				Address string `json:"ipv4_address"`
			}
		}
	}
	require.NoError(t, json.Unmarshal(output, &project))
	require.Equal(t, []string{"app1", "app2", "caddy", "postgres"}, slices.Sorted(maps.Keys(project.Services)))
	for name, service := range project.Services {
		require.Equal(t, name == "caddy", len(service.Ports) > 0, "ports of %s", name)
	}
	for _, replica := range []string{"app1", "app2"} {
		settings := project.Services[replica].Environment
		require.Equal(t, project.Services["caddy"].Networks["backend"].Address+",cloudflare", settings["TRUSTED_PROXIES"])
		_, err := config.Load(func(name string) string { return settings[name] })
		require.NoError(t, err)
	}
}
