package i18n

import (
	"slices"
	"strings"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// Settings is what a language's language.json holds.
type Settings struct {
	Name   string `json:"name"`   // in the language itself
	Locale string `json:"locale"` // whose dates and numbers the pages use
}

// Language is one language's messages. Where it lacks one, it gives the English.
type Language struct {
	Settings
	Code      string // as in "sw"
	Direction string // "ltr" or "rtl"

	tag       language.Tag
	messages  map[string]forms // by file and key, as in "map.tabs.route"
	localizer *goi18n.Localizer
	english   *Language
}

var rightToLeftScripts = []string{"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}

func newLanguage(tag language.Tag) *Language {
	code := tag.String()
	l := &Language{Settings: Settings{Name: code, Locale: code}, Code: code, Direction: "ltr", tag: tag, messages: map[string]forms{}}
	if script, _ := tag.Script(); slices.Contains(rightToLeftScripts, script.String()) {
		l.Direction = "rtl"
	}
	return l
}

// compile hands the messages to go-i18n, which has the plural rules and fills in the arguments.
func (l *Language) compile(english *Language) error {
	var messages []*goi18n.Message
	for key, f := range l.messages {
		messages = append(messages, &goi18n.Message{ID: key, Zero: f["zero"], One: f["one"], Two: f["two"], Few: f["few"], Many: f["many"], Other: f["other"]})
	}
	bundle := goi18n.NewBundle(l.tag)
	err := bundle.AddMessages(l.tag, messages...)
	if err != nil { // Unicode has no plural rules for some languages, such as Acholi. They count as English does.
		bundle = goi18n.NewBundle(language.English)
		err = bundle.AddMessages(language.English, messages...)
	}
	l.localizer, l.english = goi18n.NewLocalizer(bundle), english
	return err
}

// Text words a message in this language.
func (l *Language) Text(m Message) string {
	message, found := l.messages[m.key]
	switch {
	case !found && l != l.english:
		return l.english.Text(m)
	case !found:
		return m.key
	case len(m.arguments) == 0:
		return message["other"]
	}
	data := make(map[string]any, len(m.arguments)/2)
	for pair := range slices.Chunk(m.arguments, 2) {
		name, value := pair[0].(string), pair[1]
		if inner, ok := value.(Message); ok {
			value = l.Text(inner)
		}
		data[name] = value
	}
	// The only error left is a missing plural form, and then the text is that of "other".
	text, _ := l.localizer.Localize(&goi18n.LocalizeConfig{MessageID: m.key, TemplateData: data, PluralCount: data[countArgument]})
	return text
}

// ForPage returns one file's messages as nested groups, for shared/i18n.js. A message with plurals is a pair of its
// forms and the language whose rules choose among them, which is English for one that is not translated.
func (l *Language) ForPage(file string) map[string]any {
	root := map[string]any{}
	for key, original := range l.english.messages {
		keyInFile, ok := strings.CutPrefix(key, file+".")
		if !ok {
			continue
		}
		names, group := strings.Split(keyInFile, "."), root
		for _, name := range names[:len(names)-1] {
			if group[name] == nil {
				group[name] = map[string]any{}
			}
			group = group[name].(map[string]any)
		}
		from := l
		if l.messages[key] == nil {
			from = l.english
		}
		if message, name := from.messages[key], names[len(names)-1]; len(message) > 1 || len(original) > 1 {
			group[name] = []any{message, from.Code}
		} else {
			group[name] = message["other"]
		}
	}
	return root
}
