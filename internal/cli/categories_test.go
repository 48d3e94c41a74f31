package cli_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCategoriesAreLoadedFromPresetsAndFiles(t *testing.T) {
	t.Parallel()
	site := external(t)
	running := site.serve()
	assert.Equal(t, http.StatusCreated, running.report("a visitor"))

	own := site.file("\ufeff" + `{"categories": [{"id": "dogs", "label": {"lg": "Embwa"}}]}`)
	assert.Contains(t, site.run("categories", "load", "road-safety", "harassment", own), "poor_lighting, other, dogs")
	shown := site.run("categories", "show")
	assert.Contains(t, shown, `"retired": true`, "the reported spot's category stays")
	site.feed(shown, "categories", "load", "-")

	assert.Contains(t, site.fails("categories", "load", "roads"), "the presets are crime, flooding, harassment, road-safety")
	assert.Contains(t, site.fails("categories", "load", site.file(`{"categories": [{"id": "a"}]}`)), "categories.0.label is required")
	assert.Contains(t, site.fails("categories", "load", site.file(`id,label`)), "must be JSON")
	assert.Contains(t, site.fails("categories", "load", site.file("{\"categories\": [{\"id\": \"a\", \"label\": {\"fr\": \"Caf\xe9\"}}]}")), "UTF-8")
	assert.Contains(t, site.fails("categories", "load", site.file(`{"categories": [{"radius_m": "30"}]}`)), "categories.radius_m cannot be this string")
	assert.Regexp(t, `line \d\d+: .* after top-level value`, site.fails("categories", "load", site.file(shown+shown)), "two files joined")
	assert.Equal(t, shown, site.run("categories", "show"))
}
