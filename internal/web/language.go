package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"sync"

	"spotwatch/internal/i18n"
)

// languageCookie holds the choice made in the switcher. shared/switcher.js sets it.
const languageCookie = "language"

// edition is the static files in one language. Its version ends in the language's code, as in 0a1b2c3d4e5f.sw, so a
// module's relative imports stay in the language and each file can be cached for good.
type edition struct {
	site
	language *i18n.Language
	names    string // every language's name by code, in JSON, for the switcher
}

// editions builds each language's edition when it is first asked for.
type editions struct {
	catalog *i18n.Catalog
	built   map[*i18n.Language]func() *edition
}

func newEditions(catalog *i18n.Catalog) editions {
	all, names := editions{catalog, map[*i18n.Language]func() *edition{}}, map[string]string{}
	for _, language := range catalog.Languages {
		names[language.Code] = language.Name
		all.built[language] = sync.OnceValue(func() *edition {
			return &edition{translate(static(), language), language, string(must(json.Marshal(names)))}
		})
	}
	return all
}

// forPage follows ?lang=, then the switcher's cookie, then Accept-Language.
func (e editions) forPage(r *http.Request) *edition {
	language := e.catalog.Find(r.URL.Query().Get("lang"))
	if cookie, err := r.Cookie(languageCookie); language == nil && err == nil {
		language = e.catalog.Find(cookie.Value)
	}
	if language == nil {
		language = e.catalog.Match(r.Header.Get("Accept-Language"))
	}
	return e.built[language]()
}

func (e editions) forCode(code string) *edition { return e.built[e.catalog.Match(code)]() }

var messagesCall = regexp.MustCompile(`\bmessages\('([\w-]+)'\)`)

// translate writes a file's messages into each messages('file') call. They then cost no request of their own, and
// arrive only with the screen that uses them.
func translate(source site, language *i18n.Language) site {
	assets := make(map[string]*asset, len(source.assets))
	for name, file := range source.assets {
		if messagesCall.Match(file.source) {
			file = newAsset(name, messagesCall.ReplaceAllFunc(file.source, func(call []byte) []byte {
				messageFile := string(messagesCall.FindSubmatch(call)[1])
				return fmt.Appendf(nil, "messages('%s', %s)", messageFile, must(json.Marshal(language.ForPage(messageFile))))
			}))
		}
		assets[name] = file
	}
	return site{version: versionOf(assets) + "." + language.Code, assets: assets}
}
