package apitest

import (
	"bytes"
	"io"

	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/internal/config"
	"spotwatch/internal/roads"
)

// LoadRoads does what `spotwatch roads load` does with the extract that write makes, such as a streets.Map's WritePBF.
// This replica then uses them at once, and others within a second or so.
func (s *Server) LoadRoads(write func(io.Writer) error) {
	s.t.Helper()
	var extract bytes.Buffer
	require.NoError(s.t, write(&extract))
	cfg, err := config.Load(func(name string) string { return lookUp(s.settings, name) })
	require.NoError(s.t, err)
	store, err := db.Open(s.t.Context(), s.DatabaseURL)
	require.NoError(s.t, err)
	defer store.Close()
	_, err = roads.Load(s.t.Context(), store, bytes.NewReader(extract.Bytes()), roads.Options{Region: cfg.Region, Source: "a test"})
	require.NoError(s.t, err)
	require.NoError(s.t, s.App.RefreshRoads(s.t.Context()))
}
