package dataset_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/geo"
	"spotwatch/internal/dataset"
	"spotwatch/internal/spot"
)

var audit = db.AuditInfo{At: now}

// edit changes a spot as a moderator does, and returns the log entry.
func (d database) edit(t *testing.T, id int64, fields string) int64 {
	t.Helper()
	var edit spot.Edit
	require.NoError(t, json.Unmarshal([]byte(fields), &edit))
	result, err := d.Edit(id, edit, spot.Uganda(), audit)
	require.NoError(t, err)
	return result.EntryID
}

func (d database) update(t *testing.T, content string, with options) outcome {
	t.Helper()
	with.Update = true
	o := d.try(t, content, with)
	require.NoError(t, o.err, o.messages())
	return o
}

func (d database) undo(t *testing.T, source string) (removal db.Removal) {
	t.Helper()
	require.NoError(t, d.Import(t.Context(), func(target *db.Importer) (err error) {
		removal, err = dataset.Undo(t.Context(), target, source, spot.Uganda())
		return err
	}))
	return removal
}

func (d database) record(t *testing.T, id int64) spot.Record {
	t.Helper()
	r, _, err := d.Spot(t.Context(), id)
	require.NoError(t, err)
	return r
}

func TestUpdateSparesWhatModeratorsDid(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	const withID = "external_id," + header
	d.add(t, lines(withID+",description", "a,Plain,0.3,32.5,other,1,Kept", "b,Edited,0.3,32.5,other,1,", "c,Reverted,0.3,32.5,other,1,",
		"d,Erased,0.3,32.5,other,1,", "e,Rejected,0.3,32.5,other,1,", "f,Same,0.3,32.5,other,1,"), options{})
	d.edit(t, 2, `{"title": "By a moderator", "lat": 0.31}`)
	_, _, err := d.Revert(t.Context(), d.edit(t, 3, `{"title": "A slip"}`), audit)
	require.NoError(t, err)
	require.NoError(t, d.Erase(4, nil, audit))
	_, err = d.Moderate(5, nil, spot.Decision{Action: "reject"}, audit)
	require.NoError(t, err)
	_, _, err = d.CastVote(1, spot.Author{Person: []byte("voter"), Network: []byte("other")}, spot.Confirm, now)
	require.NoError(t, err)

	file := lines(withID, "a,New a,0.4,32.6,other,3", "b,New b,0.4,32.6,other,3", "c,New c,0.4,32.6,other,3",
		"d,New d,0.4,32.6,other,3", "e,New e,0.4,32.6,other,3", "f,Same,0.3,32.5,other,1", "g,Added,0.3,32.5,other,1")
	before := d.spots(t)
	for _, with := range []options{{DryRun: true}, {}} {
		require.Equal(t, before, d.spots(t))
		o := d.update(t, file, with)
		require.Equal(t, [3]int{1, 4, 2}, [3]int{o.Added, o.Updated, o.Unchanged})
		require.Contains(t, strings.Join(o.Notes, " "), "a moderator has edited a field (1)")
	}
	require.Equal(t, []string{"New c", "By a moderator", "New a", "Added", "Same"}, d.titles(t))
	plain, edited := d.record(t, 1), d.record(t, 2)
	require.Equal(t, []any{"Kept", 0.4, 1, 2}, []any{plain.Description, plain.Lat, plain.Confirmations, plain.Version})
	require.Equal(t, []any{geo.Point{Lat: 0.31, Lng: 32.5}, 3}, []any{edited.Point(), edited.Severity})

	again := d.update(t, file, options{})
	require.Equal(t, [3]int{0, 0, 7}, [3]int{again.Added, again.Updated, again.Unchanged})
	require.Empty(t, d.try(t, file, options{}).Notes, "the new values are remembered")
	d.refuses(t, titled("Stage"), options{Update: true}, "--map external_id=COLUMN")
}

func TestUpdateAppliesANewTranslationAndMovesADerivedArea(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	with := byRef
	with.AreaAt = func(p geo.Point) (string, error) {
		return map[float64]string{0.3: "Kalerwe", 0.4: "Bwaise"}[p.Lat], nil
	}
	d.add(t, titled("Stage:a"), with)
	with.Values = []string{"severity:1=5"}
	require.Equal(t, 1, d.update(t, titled("Stage:a"), with).Updated)
	require.Equal(t, 5, d.spots(t)[0].Severity)
	d.update(t, strings.Replace(titled("Stage:a"), "0.3", "0.4", 1), with)
	require.Equal(t, "Bwaise", d.spots(t)[0].Area)
}

func TestUndo(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file, police := titled("Plain", "Erased", "Rejected", "Absorber", "Twin", "Twin"), options{Source: "police"}
	d.add(t, file, police)
	d.add(t, titled("Plain"), options{Source: "clinic"})
	require.NoError(t, d.Erase(2, nil, audit))
	_, err := d.Moderate(3, nil, spot.Decision{Action: "reject"}, audit)
	require.NoError(t, err)
	report := d.report(t, "A visitor's")
	_, err = d.Merge(t.Context(), report.ID, spot.Merge{Into: 4}, audit)
	require.NoError(t, err)

	require.Equal(t, db.Removal{Forgotten: []int64{1, 5, 6}, Rejected: 1, Kept: 1}, d.undo(t, "police"))
	require.Equal(t, []string{"Plain", "Absorber"}, d.titles(t))
	require.Equal(t, "A visitor's", d.record(t, report.ID).Title)
	require.Equal(t, [2]int{3, 3}, d.add(t, file, police))
	require.Equal(t, [2]int{0, 1}, d.add(t, titled("Plain"), options{Source: "clinic"}))

	err = d.Import(t.Context(), func(target *db.Importer) error {
		_, err := dataset.Undo(t.Context(), target, "polcie", spot.Uganda())
		return err
	})
	require.ErrorContains(t, err, `"clinic", "police"`)
}

func TestAnUndoneListComesBackWithItsIDs(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.add(t, longList(3), options{})
	before := d.spots(t)
	d.undo(t, dataset.UnnamedSource)
	require.Empty(t, d.spots(t))
	require.Equal(t, [2]int{3, 0}, d.add(t, longList(3), options{}))
	require.Equal(t, before, d.spots(t))
}

func TestACorrectedDateMovesTheEvidence(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	dated := func(date string) string {
		return lines("external_id,date,"+header, "a,"+date+",Stage,0.3,32.5,other,1")
	}
	d.add(t, dated("2016-06-01"), options{})
	require.False(t, d.spots(t)[0].ActiveAt(now))
	d.update(t, dated("2026-06-01"), options{})
	require.True(t, d.spots(t)[0].ActiveAt(now))
}
