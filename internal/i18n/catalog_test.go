package i18n

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func loadSample(pairs ...string) (*Catalog, error) {
	return load(files("en/app.json", `{
		"hello": "Hello, {{.name}}.",
		"spots": {"one": "{{.count}} spot", "other": "{{.count}} spots"},
		"kinds": {"id": "Id", "description": "Description", "other": "Other"}
	}`), files(pairs...))
}

func TestTheFirstAcceptedLanguageThatWeSpeakWins(t *testing.T) {
	catalog, err := loadSample("sw/app.json", "{}", "fr/app.json", "{}", "pt/app.json", "{}", "pt-BR/app.json", "{}")
	require.NoError(t, err)
	for header, want := range map[string]string{
		"": "en", "*": "en", "de": "en", ";;;": "en", strings.Repeat("de,", 999) + "fr": "en",
		"SW": "sw", "sw-KE": "sw", "lg, sw;q=0.9, en;q=0.8": "sw", "en;q=0.5, fr": "fr", "fr;q=0, sw;q=0.1": "sw",
		"en-US,en;q=0.9,fr;q=0.8": "en", "rw": "en", "pt-BR,pt;q=0.9": "pt-BR", "qqx, fr;q=0.9": "fr",
	} {
		assert.Equal(t, want, catalog.Match(header).Code, header)
	}
}

func TestPluralsFollowTheLanguageOfTheText(t *testing.T) {
	catalog, err := loadSample(
		"fr/app.json", `{"spots": {"one": "{{.count}} lieu", "other": "{{.count}} lieux"}}`,
		"ar/app.json", `{"spots": {"two": "pair", "few": "{{.count}} few", "other": "{{.count}} rest"}}`,
		"ru/app.json", `{"spots": ""}`,
		"ach/app.json", `{"spots": {"one": "single", "other": "{{.count}} more"}}`,
	)
	require.NoError(t, err)
	for _, test := range []struct {
		code  string
		count int
		want  string
	}{
		{"en", 0, "0 spots"}, {"en", 1, "1 spot"}, {"fr", 0, "0 lieu"}, {"fr", 2, "2 lieux"},
		{"ar", 2, "pair"}, {"ar", 3, "3 few"}, {"ar", 11, "11 rest"}, {"ru", 21, "21 spots"}, {"ach", 1, "single"},
	} {
		assert.Equal(t, test.want, catalog.Find(test.code).Text(M("app.spots", "count", test.count)), test)
	}
	assert.Equal(t, "rtl", catalog.Find("ar").Direction)
	assert.Equal(t, "ltr", catalog.Find("ach").Direction)
}

func TestAFolderRewordsSingleMessagesAndTheRestStay(t *testing.T) {
	catalog, err := loadSample("en/app.json", `{"hello": "Hi {{.name}}"}`, "lg/app.json", "\ufeff"+`{"kinds": {"other": "Ekirala"}, "old": "x"}`)
	require.NoError(t, err)
	luganda := catalog.Find("lg")
	assert.Equal(t, "Hi {{.name}} <b>", luganda.Text(M("app.hello", "name", "{{.name}} <b>")))
	assert.Equal(t, map[string]any{
		"hello": "Hi {{.name}}",
		"spots": []any{forms{"one": "{{.count}} spot", "other": "{{.count}} spots"}, "en"},
		"kinds": map[string]any{"id": "Id", "description": "Description", "other": "Ekirala"},
	}, luganda.ForPage("app"))
	assert.Equal(t, []string{"lg/app.json: old"}, catalog.Unknown)
}

func TestABadFileIsNamedWithItsFault(t *testing.T) {
	for _, test := range [][3]string{
		{"lg/app.json", "{\n\"hello\": \"a\"\n\"spots\": \"b\"}", "line 3"},
		{"lg/app.json", `{"hello": "{{.erinnya}}"}`, "hello has the arguments [erinnya], where English has [name]"},
		{"lg/app.json", `{"hello": "{{.name}} {{printf}}"}`, "hello has a brace"},
		{"lg/app.json", `{"spots": {"one": "{{.count}}"}}`, `spots must be a text, or plural forms that include "other"`},
		{"lg/app.json", `{"kinds": {"id": 3}}`, "kinds.id must be a text"},
		{"lg/app.json", "{\"kinds\": {\"id\": \"caf\xe9\"}}", "the file must be saved as UTF-8"},
		{"lg/language.json", `{"locale": "en_GB"}`, "locale must be"},
		{"Luganda please/app.json", "{}", "the folder's name must be a language code"},
		{"lg.json", "{}", "a message file belongs in its language's folder"},
	} {
		_, err := loadSample(test[0], test[1])
		assert.ErrorContains(t, err, test[0]+": "+test[2])
	}
	_, err := Load(filepath.Join(t.TempDir(), "missing"))
	assert.ErrorContains(t, err, "missing")
}
