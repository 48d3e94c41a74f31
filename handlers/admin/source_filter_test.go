package admin_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/internal/dataset"
	"spotwatch/internal/spot"
)

func TestModeratorsFilterByImportSource(t *testing.T) {
	d := open(t)
	store, err := db.Open(t.Context(), d.DatabaseURL)
	require.NoError(t, err)
	defer store.Close()
	file := strings.NewReader("title,lat,lng,category,severity\nStage,0.3,32.5,other,1\n")
	for _, source := range []string{"Police 2025", ""} {
		require.NoError(t, store.Import(t.Context(), func(target *db.Importer) error {
			options := dataset.Options{Source: source, Region: spot.Uganda(), Now: d.Now(), OnProgress: func(float64) {}}
			_, err := dataset.Import(t.Context(), io.NewSectionReader(file, 0, file.Size()), target, options)
			return err
		}))
	}
	d.Visitor().Report(nil)

	assert.Equal(t, []int64{1}, d.listed("source=Police+2025"))
	assert.Equal(t, []int64{2}, d.listed("source=unnamed"))
	assert.Empty(t, d.listed("source=Police"))
	assert.Equal(t, "Police 2025", d.admin.Get(spotPath(1, "")).Text("spot.import_source"))
	assert.Nil(t, d.admin.Get(spotPath(3, "")).Value("spot.import_source"))
}
