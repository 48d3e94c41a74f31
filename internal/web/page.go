package web

import (
	"bytes"
	"fmt"
	"html/template"
	"path"
	"regexp"
	"slices"

	"spotwatch/internal/i18n"
)

// pageData is what a page's template may ask.
type pageData struct {
	Embedded bool // the read-only map, for a frame on another site
}

// renderPage fills in a page's template, in which {{static "map/map.css"}} is a file's URL, {{message "page.tooOld"}}
// is a message, and {{imports "map/main.js"}} lists a module with all it imports, for a browser to fetch in one round trip.
func (e *edition) renderPage(name string, data pageData) []byte {
	functions := template.FuncMap{
		"static":    e.staticURL,
		"imports":   imports,
		"message":   func(key string) string { return e.language.Text(i18n.M(key)) },
		"language":  func() *i18n.Language { return e.language },
		"languages": func() string { return e.names },
	}
	page := must(template.New(path.Base(name)).Funcs(functions).ParseFS(embedded, "static/"+name))
	var rendered bytes.Buffer
	return must(&rendered, page.Execute(&rendered, data)).Bytes()
}

func findAsset(name string) (*asset, error) {
	file, found := static().assets[name]
	if !found {
		return nil, fmt.Errorf("no static file %s", name)
	}
	return file, nil
}

func (e *edition) staticURL(name string) (string, error) {
	_, err := findAsset(name)
	return "/static/" + e.version + "/" + name, err
}

var importStatement = regexp.MustCompile(`(?m)^(?:import|export)\s[^'";]*\bfrom ['"](\.[^'"]+)['"]|^import ['"](\.[^'"]+)['"]`)

// directImports lists the modules that a module names in its static imports.
func directImports(module *asset) []string {
	var names []string
	for _, statement := range importStatement.FindAllSubmatch(module.source, -1) {
		names = append(names, path.Join(path.Dir(module.name), string(statement[1])+string(statement[2])))
	}
	return names
}

// imports lists a module and all that it imports, directly or not.
func imports(entry string) ([]string, error) {
	modules := []string{entry}
	for i := 0; i < len(modules); i++ {
		module, err := findAsset(modules[i])
		if err != nil {
			return nil, err
		}
		for _, name := range directImports(module) {
			if !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules, nil
}
