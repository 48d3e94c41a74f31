package admin_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func category(id string, more JSON) JSON {
	c := JSON{"id": id, "label": JSON{"en": id}}
	maps.Copy(c, more)
	return c
}

func (d desk) putCategories(categories ...any) apitest.Reply {
	return d.admin.Do(http.MethodPut, "/api/admin/categories", JSON{"categories": categories})
}

func TestCategoriesReachEveryReplicaAndKeepThoseInUse(t *testing.T) {
	t.Parallel()
	d := open(t)
	replica, robbery := d.Replica(), d.report(nil)
	version := d.admin.Get("/api/admin/categories").Text("version")
	saved := d.putCategories(category("crash", nil), category("groping", JSON{"rough": true, "half_life_days": nil})).Expect(http.StatusOK)
	assert.Equal(t, []string{"crash", "groping", "robbery"}, column[string](saved, "categories", "id"))
	assert.Equal(t, []bool{false, false, true}, column[bool](saved, "categories", "retired"))
	assert.Equal(t, []any{365.0, 150.0, "warning"}, []any{saved.Value("categories.0.half_life_days"), saved.Value("categories.0.radius_m"), saved.Value("categories.0.icon")})
	d.admin.Do(http.MethodPut, "/api/admin/categories", JSON{"categories": []any{category("late", nil)}, "version": version}).Expect(http.StatusConflict)

	replica.CatchUp()
	assert.Equal(t, []any{"crash", "groping"}, replica.Visitor().Get("/api/region").Value("categories"))
	assert.Equal(t, []any{"crash", "groping", "robbery"}, replica.Visitor().Get("/openapi.json").Value("components.schemas.Category.enum"))
	reported := replica.Visitor().Report(JSON{"category": "groping"})
	assert.True(t, reported.Rough)
	assert.Nil(t, reported.FadesAt)
	for _, closed := range []string{"robbery", "murder"} {
		refusal := replica.Visitor().Post("/api/spots", apitest.NewReport(JSON{"category": closed})).Expect(http.StatusBadRequest)
		assert.Equal(t, "category must be one of crash, groping", refusal.Text("error"))
	}
	d.edit(robbery, JSON{"title": "Still editable"}).Expect(http.StatusOK)

	d.edit(robbery, JSON{"category": "crash"}).Expect(http.StatusOK)
	assert.Contains(t, column[string](d.putCategories(category("crash", nil)), "categories", "id"), "robbery", "a revert could bring it back")
}

func TestSavingTheSameCategoriesAgainChangesNothing(t *testing.T) {
	t.Parallel()
	d := open(t)
	first := d.putCategories(category("crash", nil)).Expect(http.StatusOK)
	assert.Equal(t, first.Text("version"), d.putCategories(category("crash", nil)).Text("version"))
	assert.Equal(t, []string{"categories", "account_added"}, column[string](d.admin.Get("/api/admin/log"), "entries", "action"))
}

func TestANewHalfLifeAppliesToStoredSpots(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	d.putCategories(category("robbery", JSON{"half_life_days": 0.5})).Expect(http.StatusOK)
	s := d.public(id)
	assert.Equal(t, 36*time.Hour, s.FadesAt.Sub(s.SupportAt))
}

func TestAHundredCategoriesCanEachBeFilteredBy(t *testing.T) {
	t.Parallel()
	d := open(t)
	var categories []any
	for i := range spot.MaxCategories {
		categories = append(categories, category(fmt.Sprint("c", i), nil))
	}
	d.putCategories(append(categories, category("extra", nil))...).Expect(http.StatusBadRequest)
	d.putCategories(categories...).Expect(http.StatusOK)
	ids := map[string]int64{}
	for _, name := range []string{"c0", "c16", "c32", "c64", "c99"} {
		ids[name] = d.report(JSON{"category": name})
	}
	for name, id := range ids {
		assert.Equal(t, []int64{id}, column[int64](d.Visitor().Get("/api/spots?category="+name), "spots", "id"))
	}
}

func TestBadCategoriesAreRefusedByName(t *testing.T) {
	t.Parallel()
	d := open(t)
	for fault, bad := range map[string]JSON{
		"categories.1.id is used twice":       category("fine", nil),
		"categories.1.id must be":             category("Road crash", nil),
		"categories.1.label":                  category("a", JSON{"label": JSON{}}),
		"categories.1.half_life_days must be": category("a", JSON{"half_life_days": 0}),
		"categories.1.half_life is not":       category("a", JSON{"half_life": 30}),
		"categories.1.radius_m must be from":  category("a", JSON{"radius_m": 5}),
		"categories.1.radius_m must be of":    category("a", JSON{"radius_m": "wide"}),
		"categories.1.modes":                  category("a", JSON{"modes": []string{"boat"}}),
		"categories.1.icon":                   category("a", JSON{"icon": "<svg>"}),
		"categories.1.severities":             category("a", JSON{"severities": JSON{"en": []string{"Bad"}}}),
	} {
		assert.Contains(t, d.putCategories(category("fine", nil), bad).Expect(http.StatusBadRequest).Text("error"), fault)
	}
	for name, preset := range spot.Presets() {
		require.Equal(t, http.StatusOK, d.admin.Do(http.MethodPut, "/api/admin/categories", spot.CategoryFile{Categories: preset}).Status, name)
	}
}
