package dataset_test

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/dataset"
	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

var formats = []dataset.Format{dataset.CSV, dataset.GeoJSON, dataset.JSON}

// awkwardSpots have texts made of whatever means something to CSV, JSON, a spreadsheet or the importer.
func awkwardSpots(count int) []spot.Spot {
	pieces := []string{
		"=", "+", "-", "@", "＝", "'", "''", `"`, `""`, `\`, ",", ";", "|", "\t", "\n", " ", "\u00a0", "\u2028", "\ufeff",
		"1+1", "é", "🙂", "<b>", "&", "N/A", "null", "title", "0772 123456", "a@b.org", "03/04/2026",
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() *string {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return new(text.String())
	}
	var spots []spot.Spot
	for _, s := range demo.Spots(1, count, spot.Uganda(), now) {
		draft := s.Draft()
		draft.Title, draft.Description, draft.Area, draft.Lat = text(), text(), text(), new(random.NormFloat64()/3)
		if draft.Rough = random.IntN(4) == 0; random.IntN(4) == 0 {
			s.Standing = spot.Standing{Support: random.Float64(), SupportAt: s.CreatedAt, FadesAt: new(now.AddDate(300, 0, 0))}
		} else if random.IntN(4) == 0 {
			s.Standing = spot.Standing{ResolvedAt: &now}
		}
		var err error
		if s.Report, err = draft.Check(spot.Uganda(), now); err == nil {
			spots = append(spots, s)
		}
	}
	return spots
}

func TestExportsReadBackUnchanged(t *testing.T) {
	t.Parallel()
	for _, spots := range [][]spot.Spot{nil, awkwardSpots(3000)} {
		origin := newDatabase(t)
		require.NoError(t, origin.ImportSpots(t.Context(), spots))
		for _, format := range formats {
			export := origin.export(t, format)
			copied := newDatabase(t)
			require.Equal(t, [2]int{len(spots), 0}, copied.add(t, export, options{}))
			require.Equal(t, origin.spots(t), copied.spots(t), format)
			require.Equal(t, export, copied.export(t, format))
		}
	}
}

func TestCSVIsInertInASpreadsheet(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for title, want := range map[string]string{
		"=1+1": "'=1+1", "+1+1": "'+1+1", "-1+1": "'-1+1", "@SUM(1)": "'@SUM(1)", "'=1+1": "''=1+1", "'Tis dark": "'Tis dark",
	} {
		d.add(t, lines(header, title+",-0.6072,30.6545,other,1"), options{})
		rows, err := csv.NewReader(strings.NewReader(d.export(t, dataset.CSV))).ReadAll()
		require.NoError(t, err)
		require.Equal(t, []string{"title", "description", "lat"}, rows[0][1:4])
		require.Equal(t, []string{want, "", "-0.6072"}, rows[1][1:4])
	}
}
