package web

import (
	"bytes"
	"fmt"
	"html/template"
	"path"
	"regexp"
	"slices"
)

// renderPage fills in a page's template, which has two functions: {{static "map/map.css"}} is a file's URL, and
// {{imports "map/main.js"}} lists a module with all it imports, for a browser to fetch in one round trip.
func renderPage(name string) []byte {
	functions := template.FuncMap{"static": staticURL, "imports": imports}
	page := must(template.New(path.Base(name)).Funcs(functions).ParseFS(embedded, "static/"+name))
	var rendered bytes.Buffer
	return must(&rendered, page.Execute(&rendered, nil)).Bytes()
}

func findAsset(name string) (*asset, error) {
	file, found := static().assets[name]
	if !found {
		return nil, fmt.Errorf("no static file %s", name)
	}
	return file, nil
}

func staticURL(name string) (string, error) {
	_, err := findAsset(name)
	return "/static/" + static().version + "/" + name, err
}

var importStatement = regexp.MustCompile(`(?m)^import\s[^'"]*['"](\.[^'"]+)['"]`)

func imports(entry string) ([]string, error) {
	modules := []string{entry}
	for i := 0; i < len(modules); i++ {
		module, err := findAsset(modules[i])
		if err != nil {
			return nil, err
		}
		for _, statement := range importStatement.FindAllSubmatch(module.source, -1) {
			if name := path.Join(path.Dir(module.name), string(statement[1])); !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules, nil
}
