package i18n

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// module follows the messages through one JavaScript file: from messages('file'), through imports, constants and
// destructuring, to where each is used.
type module struct {
	*usage
	name      string
	tree      *js.AST
	all       map[string]*module
	variables map[*js.Var][]string // the keys that each may stand for
	imports   map[string][]string
	recording bool
}

func readModules(t *testing.T, u *usage, sources map[string][]byte) {
	all := map[string]*module{}
	for name, source := range sources {
		tree, err := js.Parse(parse.NewInputBytes(source), js.Options{})
		require.NoError(t, err, name)
		all[name] = &module{usage: u, name: name, tree: tree, all: all, variables: map[*js.Var][]string{}, imports: map[string][]string{}}
	}
	// The earlier rounds carry names along chains of imports.
	const rounds = 4
	for round := 1; round <= rounds; round++ {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			u.file, all[name].recording = name, round == rounds
			js.Walk(all[name], all[name].tree)
		}
	}
}

func unquote(literal []byte) string { return strings.Trim(string(literal), `'"`) }

func declaration(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// keys lists the messages or groups that an expression may stand for.
func (m *module) keys(node js.INode) []string {
	switch n := node.(type) {
	case *js.Var:
		if declaration(n).Decl == js.NoDecl {
			return m.imports[string(n.Data)]
		}
		return m.variables[declaration(n)]
	case *js.CallExpr:
		if n.X.String() == "messages" && len(n.Args.List) == 1 {
			return []string{unquote([]byte(n.Args.List[0].Value.String()))}
		}
	case *js.DotExpr:
		return m.members(m.keys(n.X), n.Y.String())
	case *js.IndexExpr:
		return m.members(m.keys(n.X), "")
	case *js.GroupExpr:
		return m.keys(n.X)
	case *js.CondExpr:
		if yes, no := m.keys(n.X), m.keys(n.Y); yes != nil && no != nil {
			return slices.Concat(yes, no)
		}
	}
	return nil
}

// members lists the named member of each group, or all their members if name is empty. A message has none.
func (m *module) members(groups []string, name string) (keys []string) {
	for _, group := range groups {
		for _, key := range m.groups[group] {
			member, _, _ := strings.Cut(key[len(group)+1:], ".")
			if name == "" || member == name {
				keys = append(keys, group+"."+member)
			}
		}
	}
	if keys == nil && len(groups) == 1 && m.messages[groups[0]] == nil {
		return []string{groups[0] + "." + name}
	}
	return slices.Compact(keys)
}

func (m *module) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.ImportStmt:
		m.readImport(n)
		return nil
	case *js.BindingElement:
		if keys := m.keys(n.Default); keys != nil && (len(keys) > 1 || m.groups[keys[0]] != nil) {
			m.bind(n.Binding, keys)
			m.walkChoices(n.Default)
			return nil
		}
		js.Walk(m, n.Default)
		return nil
	case *js.CallExpr:
		if keys := m.keys(n.X); keys != nil {
			m.record(keys, argumentNames(n))
			m.walkChoices(n.X)
			js.Walk(m, &n.Args)
			return nil
		}
	}
	if keys := m.keys(node); keys != nil {
		m.record(keys, nil)
		m.walkChoices(node)
		return nil
	}
	return m
}

func (*module) Exit(js.INode) {}

// walkChoices visits the indexes and conditions that choose a message, which may use others.
func (m *module) walkChoices(node js.INode) {
	switch n := node.(type) {
	case *js.DotExpr:
		m.walkChoices(n.X)
	case *js.GroupExpr:
		m.walkChoices(n.X)
	case *js.IndexExpr:
		m.walkChoices(n.X)
		js.Walk(m, n.Y)
	case *js.CondExpr:
		js.Walk(m, n.Cond)
	}
}

func (m *module) readImport(statement *js.ImportStmt) {
	from := m.all[path.Join(path.Dir(m.name), unquote(statement.Module))]
	for _, alias := range statement.List {
		if alias.Name == nil {
			alias.Name = alias.Binding
		}
		for _, v := range from.tree.Declared {
			if string(v.Data) == string(alias.Name) {
				m.imports[string(alias.Binding)] = from.variables[v]
			}
		}
	}
}

func (m *module) bind(target js.IBinding, keys []string) {
	switch b := target.(type) {
	case *js.Var:
		m.variables[declaration(b)] = keys
	case *js.BindingObject:
		for _, item := range b.List {
			m.bind(item.Value.Binding, m.members(keys, item.Key.String()))
		}
	}
}

// record notes a use. A group that is handed on whole, as to Object.entries, counts as a use of all that is in it.
func (m *module) record(keys, arguments []string) {
	if !m.recording {
		return
	}
	messages := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return m.groups[key] != nil })
	if len(messages) > 0 {
		m.use(messages, arguments)
		return
	}
	for _, group := range keys {
		for _, key := range m.groups[group] {
			m.used[key] = true
		}
	}
}

func argumentNames(call *js.CallExpr) (names []string) {
	if len(call.Args.List) == 1 {
		if object, ok := call.Args.List[0].Value.(*js.ObjectExpr); ok {
			for _, property := range object.List {
				if property.Name != nil {
					names = append(names, property.Name.String())
				}
			}
			return names
		}
	}
	return []string{"no object literal"}
}
