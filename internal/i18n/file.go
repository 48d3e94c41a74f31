package i18n

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
)

const (
	englishCode = "en"
	// settingsFile holds a language's name and locale, and no messages.
	settingsFile = "language"
	// countArgument chooses among a message's plural forms.
	countArgument = "count"
)

var (
	pluralCategories = []string{"zero", "one", "two", "few", "many", "other"}
	placeholder      = regexp.MustCompile(`\{\{\.([A-Za-z]\w*)\}\}`)
)

// forms is one message's text by plural category. A message without plurals has only "other".
type forms map[string]string

// arguments lists the names that a message must be given, in order.
func (f forms) arguments() []string {
	var names []string
	if len(f) > 1 {
		names = append(names, countArgument)
	}
	for _, text := range f {
		for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reader gathers message files. The first English that it reads defines the keys, and all later files are checked
// against it. We walk the JSON ourselves because go-i18n's reader reserves keys such as "description" and "id".
type reader struct {
	languages map[string]*Language
	original  map[string]forms
	unknown   []string
}

func (r *reader) readAll(source fs.FS) error {
	if stray, _ := fs.Glob(source, "*.json"); len(stray) > 0 {
		return fmt.Errorf("%s: a message file belongs in its language's folder, as in lg/map.json", stray[0])
	}
	if r.original == nil {
		if err := r.readFolders(source, englishCode); err != nil {
			return err
		}
		r.original = maps.Clone(r.languages[englishCode].messages)
	}
	return r.readFolders(source, "[^.]*")
}

func (r *reader) readFolders(source fs.FS, pattern string) error {
	names, err := fs.Glob(source, pattern+"/[^.]*.json")
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := r.readFile(source, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (r *reader) readFile(source fs.FS, name string) error {
	tag, err := language.Parse(path.Dir(name))
	if err != nil {
		return errors.New("the folder's name must be a language code, such as lg or pt-BR")
	}
	l := r.languages[tag.String()]
	if l == nil {
		l = newLanguage(tag)
		r.languages[l.Code] = l
	}
	data, err := fs.ReadFile(source, name)
	if err != nil {
		return err
	}
	file := strings.TrimSuffix(path.Base(name), ".json")
	if file == settingsFile {
		if err := decode(data, &l.Settings); err != nil {
			return err
		}
		if _, err := language.Parse(l.Locale); err != nil || strings.Contains(l.Locale, "_") {
			return errors.New("locale must be a language code, such as en-GB")
		}
		return nil
	}
	var group map[string]any
	if err := decode(data, &group); err != nil {
		return err
	}
	return r.readGroup(l, name, file, group)
}

func decode(data []byte, target any) error {
	if !utf8.Valid(data) {
		return errors.New("the file must be saved as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // Notepad writes a byte order mark
	err := json.Unmarshal(data, target)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return err
}

func (r *reader) readGroup(l *Language, fileName, prefix string, group map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		key, value := prefix+"."+name, group[name]
		_, keyInFile, _ := strings.Cut(key, ".")
		original, known := r.original[key]
		inner, isObject := value.(map[string]any)
		switch {
		case isObject && !known && (r.original != nil || !hasPluralForms(inner)):
			if err := r.readGroup(l, fileName, key, inner); err != nil {
				return err
			}
		case !known && r.original != nil:
			r.unknown = append(r.unknown, fileName+": "+keyInFile)
		case value != "": // an empty one is not translated yet
			message, err := readMessage(value, original)
			if err != nil {
				return fmt.Errorf("%s %w", keyInFile, err)
			}
			l.messages[key] = message
		}
	}
	return nil
}

func hasPluralForms(object map[string]any) bool {
	for name := range object {
		if !slices.Contains(pluralCategories, name) {
			return false
		}
	}
	return object["other"] != nil
}

// readMessage checks a message, and that it takes the arguments of its English original, if there is one.
func readMessage(value any, original forms) (forms, error) {
	object, isObject := value.(map[string]any)
	if !isObject {
		object = map[string]any{"other": value}
	}
	if !hasPluralForms(object) {
		return nil, errors.New(`must be a text, or plural forms that include "other"`)
	}
	message := forms{}
	for category, form := range object {
		text, _ := form.(string)
		if text == "" {
			return nil, errors.New("must be a text in quotes, as must each plural form")
		}
		if strings.ContainsAny(placeholder.ReplaceAllString(text, ""), "{}") {
			return nil, errors.New("has a brace that is not part of an argument such as {{.name}}")
		}
		message[category] = text
	}
	if original == nil {
		return message, nil
	}
	got, want := message.arguments(), original.arguments()
	// English may use the count only to choose a form, which a language without plurals has no need to do.
	if !strings.Contains(original["other"], "{{."+countArgument+"}}") && len(original) > 1 && !slices.Contains(got, countArgument) {
		want = slices.DeleteFunc(want, func(name string) bool { return name == countArgument })
	}
	if !slices.Equal(got, want) {
		return nil, fmt.Errorf("has the arguments %v, where English has %v", got, want)
	}
	return message, nil
}
