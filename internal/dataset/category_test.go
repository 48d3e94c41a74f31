package dataset_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

func (d database) loadCategories(t *testing.T, categories string) {
	t.Helper()
	var details []spot.CategoryDetails
	require.NoError(t, json.Unmarshal([]byte("["+categories+"]"), &details))
	list, err := spot.NewCategoryList(details)
	require.NoError(t, err)
	_, err = d.ReplaceCategories(t.Context(), list, "", audit)
	require.NoError(t, err)
}

func inCategories(categories ...string) string {
	rows := []string{header}
	for _, category := range categories {
		rows = append(rows, "Stage,0.312345,32.512345,"+category+",1")
	}
	return lines(rows...)
}

func TestTheOperatorsCategoriesAreKnownByIDAndLabel(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	old := inCategories("robbery")
	d.add(t, old, options{})
	d.loadCategories(t, `{"id": "road_crash", "label": {"en": "Collision", "sw": "Ajali ya barabarani", "fr": "Danger"}},
		{"id": "flood", "label": {"en": "Danger", "am": "ጎርፍ"}}`)

	require.Equal(t, [2]int{4, 0}, d.add(t, inCategories("Road Crash", "COLLISION", "ajali ya barabarani", "ጎርፍ"), options{}))
	require.Equal(t, [2]int{0, 4}, d.add(t, inCategories("road_crash", "road_crash", "road_crash", "flood"), options{}))
	d.refuses(t, inCategories("Danger"), options{}, "category must be one of road_crash, flood")

	require.Equal(t, [2]int{0, 1}, d.add(t, old, options{}), "a retired category's rows are still known")
	d.refuses(t, strings.Replace(old, "Stage", "Lane", 1), options{}, "category is retired")
}

func TestARoughRowKeepsItsExactPositionNowhere(t *testing.T) {
	t.Parallel()
	const exact, rough = `{"id": "other", "label": {"en": "Other"}}`, `{"id": "other", "label": {"en": "Other"}, "rough": true}`
	file := inCategories("other")
	nearby := strings.Replace(file, "0.312345", "0.312346", 1)

	d := newDatabase(t)
	d.loadCategories(t, rough)
	d.add(t, file, options{})
	s := d.spots(t)[0]
	require.True(t, s.Rough)
	require.NotEqual(t, 0.312345, s.Lat)
	require.Equal(t, [2]int{0, 1}, d.add(t, nearby, options{}), "the hash cannot tell points of one cell apart")
	d.loadCategories(t, exact)
	require.Equal(t, [2]int{0, 1}, d.add(t, file, options{}))

	d.forget(t)
	d.add(t, file, options{})
	require.Equal(t, [2]int{1, 0}, d.add(t, nearby, options{}))
	require.Equal(t, [2]int{0, 1}, d.add(t, file, options{Set: []string{"rough=true"}}))
	d.loadCategories(t, rough)
	require.Equal(t, [2]int{0, 1}, d.add(t, file, options{}))
}

func TestSupportOfImportedSpots(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	const list = "id,created_at,confirmations,"
	for _, c := range []struct {
		columns, cells string
		support        float64
		at             string
	}{
		{"", "", 1, "2026-06-15"},
		{"date,", "2012-05-01,", 1, "2012-05-01"},
		{"date,last_confirmed_at,", "2012-05-01,2026-02-03T12:00:00Z,", 1, "2026-02-03"},
		{"date,seeded,support,resolved_at,", "2012-05-01,false,police,2013,", 1, "2012-05-01"},
		{list + "seeded,", "1,2026-01-02T12:00:00Z,2,true,", 1, "2026-01-02"},
		{list + "seeded,", "1,2026-01-02T12:00:00Z,2,false,", 0.8, "2026-01-02"},
		{list + "support,support_at,", `1,2026-01-02T12:00:00Z,2,"0,25",1950-03-04T12:00:00Z,`, 0.25, "1950-03-04"},
		{list + "resolved_at,", "1,2026-01-02T12:00:00Z,2,2026-02-03,", 0, "2026-01-02"},
	} {
		d.forget(t)
		d.add(t, lines(c.columns+header, c.cells+"Stage,0.3,32.5,other,1"), options{})
		s := d.spots(t)[0]
		require.Equal(t, []any{c.support, c.at}, []any{s.Support, s.SupportAt.Format(time.DateOnly)}, c.columns)
	}
	d.refuses(t, lines(list+"support,"+header, "9,2026-01-02,2,40,Stage,0.3,32.5,other,1"), options{}, "support must be from 0 to 1")
	d.refuses(t, lines(list+"support,"+header, "9,2026-01-02,2,0.4,Stage,0.3,32.5,other,1"), options{}, "support_at is required")
}
