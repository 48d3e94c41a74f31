package db

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/spot"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestTheChangeLogHearsOfEveryPublicColumn(t *testing.T) {
	conn := dbtest.Connect(t, dbtest.New(t))
	_, err := conn.Exec(t.Context(), `INSERT INTO spots (title, lat, lng, category, severity) VALUES ('A spot', 0, 0, 'other', 1)`)
	require.NoError(t, err)
	another := map[string]string{"text": `'other text'`, "boolean": `true`, "date": `'2001-02-03'`, "timestamp with time zone": `'2001-02-03'`}

	for _, name := range publicColumns(&spot.Spot{}).names() {
		var kind string
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT pg_typeof(`+name+`)::text FROM spots`).Scan(&kind))
		value, ok := another[kind]
		if !ok {
			value = name + ` + 1`
		}
		_, err := conn.Exec(t.Context(), fmt.Sprintf(`DELETE FROM change_outbox; UPDATE spots SET %s = %s`, name, value))
		require.NoError(t, err)
		var noted bool
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM change_outbox)`).Scan(&noted))
		assert.True(t, noted, "note_changed_spot misses %s", name)
	}
}

// A public field without a column would be lost on the way to the map.
func TestEveryPublicFieldHasAColumn(t *testing.T) {
	stored := append(publicColumns(&spot.Spot{}).names(), "id", "status")
	for name := range spot.FieldsOf(spot.Spot{}) {
		assert.Contains(t, stored, name)
	}
}
