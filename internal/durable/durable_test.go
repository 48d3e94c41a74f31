package durable

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func list(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func writing(text string, result error) func(*os.File) error {
	return func(file *os.File) error {
		_, err := file.WriteString(text)
		return errors.Join(err, result)
	}
}

func TestOnlyAWholeFileReplacesTheOldOne(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "backup")
	require.NoError(t, Write(path, writing("first", nil)))
	require.NoError(t, Write(path, writing("second", nil)))
	require.Error(t, Write(path, writing("thi", errors.New("the disk is full"))))

	require.ErrorContains(t, Write(filepath.Join(dir, "absent", "backup"), nil), "absent: no such file")

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "second", string(content))
	assert.Equal(t, []string{"backup"}, list(t, dir))
}

func TestAWriteRemovesAbandonedDraftsAndSparesThoseInUse(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{draftPrefix + "abandoned", draftPrefix + "in-use", ".another-file"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("half a backup"), 0o600))
	}
	inUse, err := os.Open(filepath.Join(dir, draftPrefix+"in-use"))
	require.NoError(t, err)
	defer inUse.Close()
	require.NoError(t, lock(inUse))

	require.NoError(t, Write(filepath.Join(dir, "backup"), writing("whole", nil)))
	assert.Equal(t, []string{".another-file", draftPrefix + "in-use", "backup"}, list(t, dir))
}
