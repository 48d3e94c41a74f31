package web

import (
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoModuleImportsItselfThroughOthers(t *testing.T) {
	for name, file := range static().assets {
		if path.Ext(name) != ".js" {
			continue
		}
		for _, imported := range directImports(file) {
			reached, err := imports(imported)
			require.NoError(t, err)
			assert.NotContains(t, reached, name, "%s imports %s, which leads back to it", name, imported)
		}
	}
}

// A browser remembers a failed import, and importOnDemand can retry only the module that it was asked for.
func TestModulesLoadedOnDemandImportOnlyWhatThePageHas(t *testing.T) {
	preloaded, err := imports("map/main.js")
	require.NoError(t, err)
	call, found := regexp.MustCompile(`importOnDemand\('([^']+)'\)`), 0
	for _, file := range static().assets {
		for _, match := range call.FindAllSubmatch(file.source, -1) {
			found++
			module, err := findAsset("map/" + string(match[1]))
			require.NoError(t, err)
			assert.False(t, slices.Contains(preloaded, module.name), "%s is part of a first visit", module.name)
			assert.Subset(t, preloaded, directImports(module), module.name)
		}
	}
	assert.NotZero(t, found)
}
