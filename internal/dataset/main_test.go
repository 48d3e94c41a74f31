package dataset_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/internal/dataset"
	"spotwatch/internal/spot"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var now = time.Date(2026, 6, 15, 9, 0, 0, 0, time.UTC)

type options = dataset.Options

type database struct {
	*db.Store
	url string
}

func newDatabase(t *testing.T) database {
	t.Helper()
	url := dbtest.New(t)
	store, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return database{store, url}
}

// outcome is all that an operator would be told.
type outcome struct {
	dataset.Summary
	problems []string
	err      error
}

func (o outcome) messages() string {
	if o.err == nil {
		return strings.Join(o.problems, "\n")
	}
	return strings.Join(append(o.problems, o.err.Error()), "\n")
}

func (d database) try(t *testing.T, content string, with options) (o outcome) {
	if with.Now = now; with.Region.Zone == nil {
		with.Region = spot.Uganda()
	}
	with.OnProblem = func(message string) { o.problems = append(o.problems, message) }
	if with.OnProgress == nil {
		with.OnProgress = func(float64) {}
	}
	o.err = d.Import(t.Context(), func(target *db.Importer) (err error) {
		o.Summary, err = dataset.Import(t.Context(), io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), target, with)
		return err
	})
	return o
}

// add imports content, and returns how many rows were added and how many were known.
func (d database) add(t *testing.T, content string, with options) [2]int {
	t.Helper()
	o := d.try(t, content, with)
	require.NoError(t, o.err, o.messages())
	return [2]int{o.Added, o.Unchanged}
}

// read returns the reports that content becomes, in the order of the list endpoint, and then forgets them.
func (d database) read(t *testing.T, content string, with options) (reports []spot.Report) {
	t.Helper()
	defer d.forget(t)
	d.add(t, content, with)
	for _, s := range d.spots(t) {
		reports = append(reports, s.Report)
	}
	return reports
}

func (d database) forget(t *testing.T) {
	t.Helper()
	d.exec(t, `DELETE FROM spots; DELETE FROM imports; DELETE FROM erased_spots`)
}

// refuses checks that nothing is imported, and that the messages hold each of the phrases.
func (d database) refuses(t *testing.T, content string, with options, phrases ...string) {
	t.Helper()
	before := len(d.spots(t))
	o := d.try(t, content, with)
	require.Error(t, o.err)
	for _, phrase := range phrases {
		require.Contains(t, o.messages(), phrase)
	}
	require.Len(t, d.spots(t), before)
}

func (d database) spots(t *testing.T) (spots []spot.Spot) {
	t.Helper()
	require.NoError(t, d.EachPublicSpot(t.Context(), func(s *spot.Spot) error {
		spots = append(spots, *s)
		return nil
	}))
	return spots
}

func (d database) export(t *testing.T, format dataset.Format) string {
	t.Helper()
	var out bytes.Buffer
	exporter := dataset.NewExporter(&out, format, "CC BY 4.0", false)
	require.NoError(t, errors.Join(d.EachPublicSpot(t.Context(), exporter.Write), exporter.Close()))
	return out.String()
}

func (d database) exec(t *testing.T, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), d.url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func (d database) report(t *testing.T, title string) spot.Record {
	t.Helper()
	report := spot.Report{Title: title, Lat: 0.3, Lng: 32.5, Category: "other", Severity: 1, TimeOfDay: spot.AnyTime}
	r, err := d.AddReport(t.Context(), spot.Submission{Report: report, Author: spot.Author{Person: []byte("p"), Network: []byte("n")}}, spot.Uganda(), nil, now)
	require.NoError(t, err)
	return r
}

// lines joins rows into a file.
func lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

const header = "title,lat,lng,category,severity"

// sample is what every spelling of the sample file must become.
var sample = []spot.Report{
	{
		Title: "Café corner", Description: "Dark, and \"quiet\"\nafter ten", Lat: 0.3476, Lng: 32.5825, Area: "Kalerwe",
		Category: "boda_gang", Severity: 4, TimeOfDay: spot.Night, IncidentDate: new("2026-03-31"),
	},
	{Title: "Bus park", Lat: -0.6072, Lng: 30.6545, Category: "robbery", Severity: 2, TimeOfDay: spot.AnyTime},
}
