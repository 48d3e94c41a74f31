package dump

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnArchivesHeaderSaysWhichPostgresCanReadIt(t *testing.T) {
	for header, want := range map[string]int{"PGDMP\x01\x0e": 14, "PGDMP\x01\x0f": 16, "PGDMP\x01\x10": 17, "PGDMP\x01\x11": 19} {
		major, err := oldestReader(strings.NewReader(header))
		require.NoError(t, err)
		assert.Equal(t, want, major)
	}
	for _, other := range []string{"", "PGDMP", "title,lat,lng"} {
		_, err := oldestReader(strings.NewReader(other))
		assert.ErrorIs(t, err, ErrNotBackup)
	}
}
