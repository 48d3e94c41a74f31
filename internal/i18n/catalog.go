// Package i18n loads the message files, chooses a visitor's language and words messages in it. docs/languages.md
// describes the files.
package i18n

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/text/language"

	"spotwatch/locales"
)

// Catalog is every language that a server speaks. It never changes, so it is safe for concurrent use.
type Catalog struct {
	// Languages has English first.
	Languages []*Language
	// Unknown lists the keys that English lacks, as in "lg/map.json: tabs.old". They do not stop a start, because an
	// upgrade may retire a message.
	Unknown []string

	matcher language.Matcher
}

// Builtin is the languages that ship in the binary.
var Builtin = sync.OnceValue(func() *Catalog {
	catalog, err := load(locales.Files)
	if err != nil {
		panic(err) // only a broken build gets here
	}
	return catalog
})

// English is the built-in English, which logs and the command line use.
func English() *Language { return Builtin().Languages[0] }

// Load reads the files in dir on top of the built-in ones.
func Load(dir string) (*Catalog, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	return load(locales.Files, os.DirFS(dir))
}

func load(sources ...fs.FS) (*Catalog, error) {
	files := reader{languages: map[string]*Language{}}
	for _, source := range sources {
		if err := files.readAll(source); err != nil {
			return nil, err
		}
	}
	english := files.languages[englishCode]
	catalog := &Catalog{Languages: []*Language{english}, Unknown: files.unknown}
	for _, code := range slices.Sorted(maps.Keys(files.languages)) {
		if code != englishCode {
			catalog.Languages = append(catalog.Languages, files.languages[code])
		}
	}
	var tags []language.Tag
	for _, l := range catalog.Languages {
		if err := l.compile(english); err != nil {
			return nil, fmt.Errorf("%s: %w", l.Code, err)
		}
		tags = append(tags, l.tag)
	}
	catalog.matcher = language.NewMatcher(tags)
	return catalog, nil
}

// maxHeaderBytes is far more than a browser sends, and bounds the work that one request can cause.
const maxHeaderBytes = 256

// Match chooses the language for an Accept-Language header or a single code. It is English if none fits.
func (c *Catalog) Match(acceptLanguage string) *Language {
	if l := c.Find(acceptLanguage); l != nil {
		return l
	}
	if acceptLanguage == "" || len(acceptLanguage) > maxHeaderBytes {
		return c.Languages[0]
	}
	wanted, _, _ := language.ParseAcceptLanguage(acceptLanguage) // a malformed header asks for nothing
	// The matcher is given one at a time, because it would guess at English for Luganda before it tried a second choice.
	for _, tag := range wanted {
		_, i, confidence := c.matcher.Match(tag)
		if confidence != language.No && sameBase(tag, c.Languages[i].tag) {
			return c.Languages[i]
		}
	}
	return c.Languages[0]
}

func sameBase(a, b language.Tag) bool {
	baseA, _ := a.Base()
	baseB, _ := b.Base()
	return baseA == baseB
}

// Find returns the language with exactly this code, or nil.
func (c *Catalog) Find(code string) *Language {
	for _, l := range c.Languages {
		if l.Code == code {
			return l
		}
	}
	return nil
}
