package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The command is the one in docs/import.md.
func TestRealDataPoliceFile(t *testing.T) {
	file := outside(t, "data/police-uk-city-of-london-2020-01.csv")
	for name, ids := range map[string][]string{"with its ids": {"--map", "external_id=Crime ID"}, "without": nil} {
		t.Run(name, func(t *testing.T) {
			london := []string{"DATA_DIR=" + t.TempDir(), "REGION_NAME=London", "REGION_BOUNDS=-0.52,51.28,0.34,51.70", "REGION_COUNTRY=GB", "REGION_TZ=Europe/London"}
			args := append([]string{"import", file, "--map", "title=Crime type", "--map", "incident_date=Month", "--set", "category=other", "--set", "severity=2"}, ids...)

			output, err := binary.Command(london, args...).CombinedOutput()
			require.EqualError(t, err, "exit status 1")
			require.Contains(t, string(output), `68 rows, column "Latitude": lat is required`)

			for _, want := range []string{"729 added, 0 unchanged, 68 skipped", "0 added, 729 unchanged, 68 skipped"} {
				output, err = binary.Command(london, append(args, "--skip-bad")...).Output()
				require.NoError(t, err)
				require.Contains(t, string(output), ": "+want)
			}
			output, err = binary.Command(london, "export").Output()
			require.NoError(t, err)
			require.Equal(t, 1+729, strings.Count(string(output), "\n"))
		})
	}
}
