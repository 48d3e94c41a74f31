package dataset_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/dataset"
	"spotwatch/internal/spot"
)

// titled makes a file with a row at one position for each title. "title:id" fills the column Ref too.
func titled(titles ...string) string {
	rows := []string{header + ",Ref"}
	for _, title := range titles {
		title, id, _ := strings.Cut(title, ":")
		rows = append(rows, title+",0.3,32.5,other,1,"+id)
	}
	return lines(rows...)
}

func (d database) titles(t *testing.T) (titles []string) {
	t.Helper()
	for _, s := range d.spots(t) {
		titles = append(titles, s.Title)
	}
	return titles
}

// longList spans several batches, and ends with its highest id.
func longList(count int) string {
	var list strings.Builder
	for id := 1; id <= count; id++ {
		fmt.Fprintf(&list, `,{"id":%d,"title":"Stage","lat":0.3,"lng":32.5,"category":"other","severity":1,"created_at":"2026-01-01T00:00:00Z"}`, id)
	}
	return `{"spots":[` + list.String()[1:] + "]}"
}

var byRef = options{Map: []string{"external_id=Ref"}}

func TestEachRowCountsOnce(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	require.Equal(t, [2]int{3, 0}, d.add(t, titled("Twin", "Twin", "Neighbour"), options{}))
	require.Equal(t, [2]int{0, 3}, d.add(t, titled("Neighbour", "Twin", "Twin"), options{}))
	require.Equal(t, [2]int{1, 2}, d.add(t, titled("Twin", "Twin", "Twin"), options{}))
	require.Equal(t, [2]int{1, 0}, d.add(t, titled("Twin"), options{Source: "another survey"}))

	require.Equal(t, [2]int{1, 0}, d.add(t, titled("Café corner"), options{}))
	require.Equal(t, [2]int{0, 1}, d.add(t, titled("Cafe\u0301\u00a0corner"), options{}))

	first := d.spots(t)[0]
	require.True(t, first.Seeded)
	require.Equal(t, now, first.CreatedAt)
	require.Zero(t, first.Tally)
}

const moderate = `
	UPDATE spots SET moderation = 'rejected' WHERE title = 'Hidden';
	UPDATE spots SET moderation = 'rejected', merged_into = 1 WHERE title = 'Merged';
	UPDATE spots SET title = 'Mended', lat = 1, version = 2 WHERE title = 'Edited';
	DELETE FROM spots WHERE title = 'Erased'`

func TestImportingAgainUndoesNoModeration(t *testing.T) {
	t.Parallel()
	for _, with := range []options{{}, byRef} {
		d := newDatabase(t)
		file := titled("Edited:1", "Hidden:2", "Merged:3", "Erased:4")
		d.add(t, file, with)
		d.exec(t, moderate)
		require.Equal(t, [2]int{0, 4}, d.add(t, file, options{}))
		require.Equal(t, [2]int{0, 4}, d.add(t, file, byRef))
		require.Equal(t, []string{"Mended"}, d.titles(t))
	}
}

func TestOwnExportAddsNothing(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.add(t, titled("Imported"), options{})
	for _, title := range []string{"Edited", "Hidden", "Merged", "Erased"} {
		d.report(t, title)
	}
	exports := []string{d.export(t, dataset.CSV), d.export(t, dataset.GeoJSON), d.export(t, dataset.JSON)}
	d.exec(t, moderate)
	for _, export := range exports {
		require.Equal(t, [2]int{0, 5}, d.add(t, export, options{}))
	}
	require.Equal(t, []string{"Mended", "Imported"}, d.titles(t))
}

func TestExternalIDs(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := titled("Same:a", "Same:b", "Same:", "Same:", "Other:b")
	require.Equal(t, [2]int{5, 0}, d.add(t, file, byRef), "empty and repeated ids lose no row")
	require.Equal(t, [2]int{0, 5}, d.add(t, file, byRef))
	require.Equal(t, [2]int{1, 0}, d.add(t, titled("Other:c"), byRef), "a new id is a new spot")

	edited := d.try(t, titled("Reworded:a"), byRef)
	require.Equal(t, [2]int{0, 1}, [2]int{edited.Added, edited.Unchanged})
	require.Contains(t, strings.Join(edited.Notes, " "), "--update")
	require.Equal(t, [2]int{1, 0}, d.add(t, titled("Elsewhere:a"), options{Map: byRef.Map, Source: "clinic"}))

	require.Equal(t, [2]int{1, 2}, d.add(t, titled("Third:b", "Same:b", "Other:b"), byRef))
	require.Equal(t, "Third", d.titles(t)[0])
}

func TestARowThatGainsAnIDIsStillKnown(t *testing.T) {
	t.Parallel()
	for _, first := range []options{{}, byRef} {
		d := newDatabase(t)
		d.add(t, titled("Erased:"), first)
		d.exec(t, moderate)
		for _, later := range []string{"Erased:7", "Erased:7", "Reworded:7", "Erased:"} {
			require.Equal(t, [2]int{0, 1}, d.add(t, titled(later), byRef), later)
		}
		require.Equal(t, [2]int{1, 1}, d.add(t, titled("Erased:7", "Erased:8"), byRef), "a twin is new")
	}
}

func TestAnExportWithRoundedTimesAddsNothing(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.report(t, "Edited")
	d.report(t, "Erased")
	d.exec(t, `UPDATE spots SET created_at = '2026-06-01T10:20:30.456Z'`)
	export := d.export(t, dataset.CSV)
	d.exec(t, `UPDATE spots SET title = 'Mended', version = 2; DELETE FROM spots WHERE id = 2`)
	saved := func(as string) string { return strings.ReplaceAll(export, "2026-06-01T10:20:30.456Z", as) }
	for _, as := range []string{"2026-06-01T10:20:30Z", "2026-06-01 13:20"} {
		require.Equal(t, [2]int{0, 2}, d.add(t, saved(as), options{}), as)
	}
	require.Equal(t, [2]int{2, 0}, d.add(t, saved("2026-06-01T10:20:30.400Z"), options{}), "another server's spots")
}

func TestBadRows(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := titled(strings.Fields(strings.Repeat("Good ", 5000) + "X")...)
	d.refuses(t, file, options{}, `row 5002, column "title", value "X": title must have at least 3 characters`)

	for _, with := range []options{{SkipBad: true, DryRun: true}, {SkipBad: true}} {
		require.Empty(t, d.spots(t))
		o := d.try(t, file, with)
		require.NoError(t, o.err)
		require.Equal(t, [3]int{5000, 0, 1}, [3]int{o.Added, o.Unchanged, o.Skipped})
	}
	require.Equal(t, [2]int{1, 5000}, d.add(t, strings.Replace(file, "X", "Mended", 1), options{}))
}

func TestIDsAreKeptOnlyInAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	const seventh = `{"spots":[` + otherServersSpot + `]}`

	d := newDatabase(t)
	d.add(t, seventh, options{DryRun: true})
	require.EqualValues(t, 1, d.report(t, "First").ID, "a dry run leaves even the next id alone")
	d.exec(t, `DELETE FROM spots`)
	require.Equal(t, [2]int{1, 0}, d.add(t, longList(1), options{}))
	require.EqualValues(t, 2, d.spots(t)[0].ID, "an erased spot's id is not given out again")
	require.Equal(t, [2]int{0, 1}, d.add(t, longList(1), options{}))

	d = newDatabase(t)
	d.refuses(t, strings.Replace(seventh, "]}", ",{}]}", 1), options{}, "spot 2")
	d.add(t, seventh, options{})
	require.EqualValues(t, 7, d.spots(t)[0].ID, "a failed import leaves the database empty")
	require.Greater(t, d.report(t, "Next").ID, int64(7))
}

func TestReportsAndVotesGoOnDuringAnImport(t *testing.T) {
	t.Parallel()
	const count = 5000
	d := newDatabase(t)
	var reported []int64
	d.add(t, longList(count), options{OnProgress: func(float64) {
		r := d.report(t, "Meanwhile")
		_, _, err := d.CastVote(r.ID, spot.Author{Person: []byte("voter"), Network: []byte("other")}, spot.Confirm, now)
		require.NoError(t, err)
		reported = append(reported, r.ID)
		require.Len(t, d.spots(t), len(reported), "nothing shows before the end")
	}})
	require.Greater(t, len(reported), 1)
	require.EqualValues(t, count+1, reported[0])
	require.Len(t, d.spots(t), count+len(reported))
}

func TestTwoImportsAtOnce(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := titled(strings.Fields(strings.Repeat("Twin ", 3000))...)
	var (
		both     sync.WaitGroup
		outcomes [2]outcome
	)
	for i := range outcomes {
		both.Go(func() { outcomes[i] = d.try(t, file, options{}) })
	}
	both.Wait()
	require.NoError(t, outcomes[0].err)
	require.NoError(t, outcomes[1].err)
	require.ElementsMatch(t, []int{0, 3000}, []int{outcomes[0].Added, outcomes[1].Added})
	require.Len(t, d.spots(t), 3000)
}

func TestLostConnectionLeavesNothing(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file, batches := longList(5000), 0
	d.refuses(t, file, options{OnProgress: func(float64) {
		if batches++; batches == 2 {
			d.exec(t, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
				WHERE datname = current_database() AND state = 'idle in transaction'`)
		}
	}}, "store spots")
	require.Equal(t, [2]int{5000, 0}, d.add(t, file, options{}))
}

func TestAnotherServersSpotOfTheSameMinuteIsAdded(t *testing.T) {
	t.Parallel()
	here, there := newDatabase(t), newDatabase(t)
	here.report(t, "Ours")
	there.report(t, "Theirs")
	require.Equal(t, [2]int{1, 0}, here.add(t, there.export(t, dataset.JSON), options{}))
}

func TestProblemsAreGroupedByCause(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := lines(header) + strings.Repeat("Stage,0.3,32.5,theft,1\n", 27_999) + lines("Stage,0.3,32.5,fraud,1", "X,0.3,32.5,other,1")
	o := d.try(t, file, options{})
	require.Len(t, o.problems, 2)
	require.Regexp(t, `^28000 rows, column "category": category must be one of [a-z_, ]+
  row 2 "theft", row 3 "theft", row 4 "theft", row 5 "theft", row 6 "theft", row 28001 "fraud", and 27994 more`, o.problems[0])
	require.Contains(t, o.problems[1], `row 28002, column "title", value "X": title must have`)
	require.Len(t, d.try(t, file, options{ListBad: true}).problems, 28_001)
}

func TestTheSummaryTellsOfSpotsThatArriveFaded(t *testing.T) {
	t.Parallel()
	o := newDatabase(t).try(t, lines(header+",date", "Old,0.3,32.5,other,1,2015-03-01", "Recent,0.3,32.5,other,1,2025-03-01", "Undated,0.3,32.5,other,1,"), options{})
	require.NoError(t, o.err)
	require.Contains(t, strings.Join(o.Notes, " "), "have faded (1)")
}
