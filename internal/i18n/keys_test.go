package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

// Loading has already checked that each translation takes the arguments of its English.
func TestEveryBuiltInLanguageHasEveryMessage(t *testing.T) {
	assert.Empty(t, Builtin().Unknown, "these keys are not in English")
	for _, l := range Builtin().Languages {
		var missing []string
		for key := range English().messages {
			if l.messages[key] == nil {
				missing = append(missing, key)
			}
		}
		assert.Empty(t, missing, "%s lacks these", l.Code)
	}
}

func TestEachRateLimitHasItsMessage(t *testing.T) {
	var want []string
	for _, policy := range ratelimit.RATE_LIMITS {
		want = append(want, "api.limit."+policy.Name)
	}
	assert.ElementsMatch(t, want, newUsage(English().messages).groups["api.limit"])
}

// The pages swap a field's name for its label.
func TestEachIssueStartsWithItsField(t *testing.T) {
	for _, l := range Builtin().Languages {
		for _, key := range newUsage(l.messages).groups["api.issue"] {
			for _, text := range l.messages[key] {
				assert.True(t, strings.HasPrefix(text, "{{.field}} "), "%s in %s", key, l.Code)
			}
		}
	}
}

func TestTheSourceUsesEveryMessageWithItsArguments(t *testing.T) {
	for _, fault := range checkUsage(t, os.DirFS("../.."), English().messages) {
		t.Error(fault)
	}
}

func TestFaultyUsesAreFound(t *testing.T) {
	catalog, err := load(files("en/app.json", `{"a": "A", "hi": "Hi {{.name}}", "spare": "S", "group": {"b": "B", "c": "C"}, "any": {"d": "D"}}`))
	require.NoError(t, err)
	source := files(
		"main.go", `package main; var a, b = i18n.M("app.gone"), i18n.M("app.hi", "nome", 1)`,
		"index.html", `{{message "app.a"}}`,
		"text.js", `export const text = messages('app');`,
		"page.js", `import { text as words } from './text.js'; const { group } = words;
			show(group.b, group.x, words.any[key], words.hi, words.a({ n: 1 }), words.hi({ name }), (words) => words.spare);`,
	)
	assert.ElementsMatch(t, []string{
		"main.go: app.gone is not in the English files",
		"main.go: app.hi is given [nome] and takes [name]",
		"page.js: app.group.x is not in the English files",
		"page.js: app.hi is given [] and takes [name]",
		"page.js: app.a is given [n] and takes []",
		"app.group.c is never used",
		"app.spare is never used",
	}, checkUsage(t, source, catalog.Languages[0].messages))
}

// files takes names and contents in turn.
func files(pairs ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		folder[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return folder
}

var templateMessage = regexp.MustCompile(`\{\{message "([^"]+)"`)

// checkUsage compares the Go, HTML and JavaScript in source with the messages, and lists what is wrong.
func checkUsage(t *testing.T, source fs.FS, messages map[string]forms) []string {
	u, modules := newUsage(messages), map[string][]byte{}
	require.NoError(t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == "e2e" || strings.HasPrefix(entry.Name(), "leaflet") && entry.IsDir() || name != "." && name[0] == '.' && entry.IsDir() {
			return fs.SkipDir
		}
		if !slices.Contains([]string{".go", ".html", ".js"}, path.Ext(name)) || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		content, err := fs.ReadFile(source, name)
		switch u.file = name; path.Ext(name) {
		case ".go":
			readGo(t, u, content)
		case ".html":
			for _, match := range templateMessage.FindAllSubmatch(content, -1) {
				u.use([]string{string(match[1])}, nil)
			}
		default:
			modules[name] = content
		}
		return err
	}))
	readModules(t, u, modules)
	for _, key := range slices.Sorted(maps.Keys(messages)) {
		if !u.used[key] {
			u.faults = append(u.faults, key+" is never used")
		}
	}
	return u.faults
}

// usage gathers which messages the source uses, and its faults.
type usage struct {
	messages map[string]forms
	groups   map[string][]string // the messages in each group, at any depth
	used     map[string]bool
	file     string
	faults   []string
}

func newUsage(messages map[string]forms) *usage {
	u := &usage{messages: messages, groups: map[string][]string{}, used: map[string]bool{}}
	for _, key := range slices.Sorted(maps.Keys(messages)) {
		for i, r := range key {
			if r == '.' {
				u.groups[key[:i]] = append(u.groups[key[:i]], key)
			}
		}
	}
	return u
}

// use records a use of one of the keys, which the source chooses among as it runs. At least one must take the arguments.
func (u *usage) use(keys, arguments []string) {
	slices.Sort(arguments)
	fault, fits := "", false
	for _, key := range keys {
		takes := u.messages[key].arguments()
		if strings.HasPrefix(key, "api.issue.") {
			takes = slices.DeleteFunc(takes, func(name string) bool { return name == fieldArgument })
		}
		switch {
		case u.messages[key] == nil:
			fault = key + " is not in the English files"
		case len(keys) > 1 && len(takes) > 0 && !slices.ContainsFunc(takes, func(name string) bool { return !slices.Contains(arguments, name) }),
			slices.Equal(takes, arguments):
			u.used[key], fits = true, true
		default:
			u.used[key] = u.used[key] || len(keys) == 1
			fault = key + " is given [" + strings.Join(arguments, " ") + "] and takes [" + strings.Join(takes, " ") + "]"
		}
	}
	if !fits {
		u.faults = append(u.faults, u.file+": "+fault)
	}
}

// readGo finds the calls of i18n.M. A key that is a literal plus a variable stands for its whole group.
func readGo(t *testing.T, u *usage, content []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), u.file, content, parser.SkipObjectResolution)
	require.NoError(t, err)
	literal := func(expr ast.Expr) (text string) {
		if lit, ok := expr.(*ast.BasicLit); ok {
			text, _ = strconv.Unquote(lit.Value)
		}
		return text
	}
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || !slices.Contains([]string{"i18n.M", "M"}, string(content[call.Fun.Pos()-1:call.Fun.End()-1])) {
			continue
		}
		var arguments []string
		for pair := range slices.Chunk(call.Args[1:], 2) {
			arguments = append(arguments, literal(pair[0]))
		}
		if sum, ok := call.Args[0].(*ast.BinaryExpr); ok {
			u.use(u.groups[strings.TrimSuffix(literal(sum.X), ".")], arguments)
		} else if key := literal(call.Args[0]); key != "" {
			u.use([]string{key}, arguments)
		}
	}
}
