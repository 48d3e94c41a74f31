package dataset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/dataset"
)

// releaseFingerprints is what the first release stored, in hexadecimal, when it imported each file in testdata/release.
// It imported ids.csv with --source clinic.
var releaseFingerprints = map[string]string{
	"contacts.csv":     "00000000000000007b801cd0eb0a0e3c0000000000000000fb6f4532e3c503980000000000000000530947fa5724fedb0000000000000000b628e178f171a681",
	"header-notes.csv": "000000000000000097e42bd67df4a1d30000000000000000842a52599fe1c7be",
	"ids.csv":          "565af50b90455c67e0d3a31972082b356035c76a6aaa6240e0d3a31972082b350000000000000001e0d3a31972082b356035c76a6aaa6240072dce4946431767",
	"list.csv":         "43ed4434a9c4ce8b5fb15702326699390000000000000000d6ee286a067d63d1",
	"list.json":        "b6364968000b6178cd5f6140fbf21c8f",
	"points.geojson":   "0000000000000000161cf08699718492",
	"scale.csv":        "00000000000000009a6df1d1b98d925400000000000000001f34e7fec10122a5",
	"sheet.xlsx":       "00000000000000004ac037d2534b873b000000000000000047274e167fffff04",
	"spellings.csv":    "00000000000000001c48f84d47eb8a82000000000000000015c0ddc6657a008c0000000000000000aa306e4951120af9",
	"survey.csv":       "00000000000000008075c1fe68a585d4000000000000000004f7fb3104f53148",
}

func releaseFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "release", name))
	require.NoError(t, err)
	return string(content)
}

func (d database) remember(t *testing.T, fingerprints string) {
	t.Helper()
	d.exec(t, `INSERT INTO imports (fingerprints) VALUES (decode('`+fingerprints+`', 'hex'))`)
}

func TestRowsThatTheFirstReleaseImportedAreKnown(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for name, fingerprints := range releaseFingerprints {
		d.exec(t, `DELETE FROM imports`)
		d.remember(t, fingerprints)
		with := options{Source: map[string]string{"ids.csv": "clinic"}[name]}
		require.Equal(t, [2]int{0, len(fingerprints) / 32}, d.add(t, releaseFile(t, name), with), name)

		with.CutLong, with.Values = true, []string{"severity:1=5", "severity:3=1"}
		with.AreaAt = func(geo.Point) (string, error) { return "Kalerwe", nil }
		require.Equal(t, [2]int{0, len(fingerprints) / 32}, d.add(t, releaseFile(t, name), with), name)
	}
}

func TestARowThatGainedItsIDUnderTheFirstReleaseIsKnown(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.remember(t, "0000000000000001d6ee286a067d63d1") // "Stage", with an empty id
	d.remember(t, "89ba4364e1cf74850000000000000000") // the id 7 alone
	for _, row := range []string{"Reworded:7", "Stage:7", "Stage:"} {
		require.Equal(t, [2]int{0, 1}, d.add(t, titled(row), byRef), row)
	}
}

func TestTheFirstReleasesImportsCanBeUpdatedAndUndone(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file, clinic := releaseFile(t, "ids.csv"), options{Source: "clinic"}
	d.add(t, file, clinic)
	d.add(t, releaseFile(t, "list.json"), options{})
	d.exec(t, `DELETE FROM imports; UPDATE spots SET import_source = NULL`)
	d.remember(t, releaseFingerprints["ids.csv"])
	d.remember(t, releaseFingerprints["list.json"])
	d.edit(t, 1, `{"title": "Mended"}`)
	d.edit(t, 1, `{"title": "Mended again"}`)
	d.report(t, "Same")

	require.Equal(t, 1, d.update(t, strings.Replace(file, "1,a", "4,a", 1), clinic).Updated)
	require.Equal(t, "Mended again", d.spots(t)[0].Title)
	require.Equal(t, 4, d.spots(t)[0].Severity)

	require.Len(t, d.undo(t, dataset.UnnamedSource).Forgotten, 1)
	require.Len(t, d.undo(t, "clinic").Forgotten, 4)
	require.Equal(t, []string{"Same"}, d.titles(t))
	require.Equal(t, [2]int{4, 0}, d.add(t, file, clinic))
}
