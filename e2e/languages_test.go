package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLanguages(t *testing.T) {
	t.Parallel()
	locales := "LOCALES_DIR=" + writeLongLanguage(t)
	for _, subject := range []string{"languages", "languages-switcher", "panel-languages"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			browse(t, serveWithAdmin(t, locales), subject+".test.js", locales)
		})
	}
}

// writeLongLanguage makes up "ar", and returns its LOCALES_DIR. Each English text becomes Arabic letters, a third
// longer. Keys and arguments stay as they are.
func writeLongLanguage(t *testing.T) string {
	t.Helper()
	texts, words := regexp.MustCompile(`(?m): ".*",?$`), regexp.MustCompile(`\{\{\.\w+\}\}|\\u\w{4}|\\.|[A-Za-z]+`)
	lengthen := func(word string) string {
		if word[0] == '{' || word[0] == '\\' {
			return word
		}
		return strings.Map(func(r rune) rune { return 'ب' + r%19 }, word+word[:len(word)/3])
	}
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "ar"), 0o700))
	files, err := filepath.Glob("../locales/en/*.json")
	require.NoError(t, err)
	for _, file := range files {
		english, err := os.ReadFile(file)
		require.NoError(t, err)
		arabic := texts.ReplaceAllStringFunc(string(english), func(text string) string { return words.ReplaceAllStringFunc(text, lengthen) })
		if filepath.Base(file) == "language.json" {
			arabic = `{"name": "العربية"}`
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, "ar", filepath.Base(file)), []byte(arabic), 0o600))
	}
	return dir
}
