package dataset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func workbook(t *testing.T, fill func(*excelize.File) error) string {
	t.Helper()
	file := excelize.NewFile()
	defer file.Close()
	require.NoError(t, fill(file))
	content, err := file.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

// addSample puts the sample at B3 of a sheet, under a title, with numbers and dates as such.
func addSample(file *excelize.File, sheet string) error {
	_, err := file.NewSheet(sheet)
	twoDecimals, styleErr := file.NewStyle(&excelize.Style{NumFmt: 2})
	first := sample[0]
	return errors.Join(err, styleErr,
		file.SetCellValue(sheet, "A1", "Hot spots"),
		file.SetSheetRow(sheet, "B3", &[]any{"Title", "Notes", "Lat", "Lng", "Area", "Category", "Severity", "Time of day", "Date"}),
		file.SetSheetRow(sheet, "B4", &[]any{
			first.Title, first.Description, first.Lat, first.Lng, first.Area, "Boda gang", 4, "Night",
			time.Date(2026, 3, 31, 23, 30, 0, 0, time.UTC),
		}),
		file.SetSheetRow(sheet, "B7", &[]any{"Bus park", nil, -0.6072, "30,6545", nil, "robbery", 2}),
		file.SetCellStyle(sheet, "D4", "E7", twoDecimals),
	)
}

func TestWorkbooks(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for name, fill := range map[string]func(*excelize.File) error{
		"one sheet": func(f *excelize.File) error { return addSample(f, "Sheet1") },
		"after a cover sheet": func(f *excelize.File) error {
			return errors.Join(f.SetSheetRow("Sheet1", "A1", &[]any{"Title", "Survey"}), addSample(f, "Data"))
		},
		"beside a hidden copy": func(f *excelize.File) error {
			return errors.Join(addSample(f, "Sheet1"), addSample(f, "Old"), f.SetSheetVisible("Old", false))
		},
		"days counted from 1904": func(f *excelize.File) error {
			return errors.Join(f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}), addSample(f, "Sheet1"))
		},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, sample, d.read(t, workbook(t, fill), options{})) })
	}

	t.Run("text that the sheet stores as a date", func(t *testing.T) {
		content := workbook(t, func(f *excelize.File) error {
			dayAndMonth, err := f.NewStyle(&excelize.Style{NumFmt: 16})
			return errors.Join(err, addSample(f, "Sheet1"), f.SetCellValue("Sheet1", "C7", 46145), f.SetCellStyle("Sheet1", "C7", "C7", dayAndMonth))
		})
		require.Equal(t, "3-May", d.read(t, content, options{})[1].Description)
	})

	t.Run("several sheets of spots", func(t *testing.T) {
		content := workbook(t, func(f *excelize.File) error {
			return errors.Join(addSample(f, "March"), addSample(f, "April"), f.SetCellValue("March", "H7", 8))
		})
		d.refuses(t, content, options{}, `"March", "April"`, "--sheet NAME")
		d.refuses(t, content, options{Sheet: "May"}, `--sheet must be one of "Sheet1", "March", "April"`)
		d.refuses(t, content, options{Sheet: "March"}, `row 7, column "Severity", value "8"`)
		require.Equal(t, sample, d.read(t, content, options{Sheet: "april"}))
	})

	t.Run("the same spots as a CSV file", func(t *testing.T) {
		d.add(t, sampleCSV, options{})
		require.Equal(t, [2]int{0, 2}, d.add(t, workbook(t, func(f *excelize.File) error { return addSample(f, "Sheet1") }), options{}))
	})
}

func archive(t *testing.T, name string, content []byte) string {
	t.Helper()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	part, err := writer.Create(name)
	require.NoError(t, err)
	_, err = part.Write(content)
	require.NoError(t, errors.Join(err, writer.Close()))
	return out.String()
}

func TestWorkbookRefusals(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	whole := workbook(t, func(f *excelize.File) error { return addSample(f, "Sheet1") })
	flipped := []byte(whole)
	flipped[strings.Index(whole, "sheet1.xml")+200] ^= 1

	d.refuses(t, whole[:len(whole)/2], options{}, "damaged")
	d.refuses(t, string(flipped), options{}, "damaged")
	d.refuses(t, archive(t, "xl/workbook.xml", make([]byte, 20<<20)), options{}, "unpacks to over 100 times its size")
	d.refuses(t, archive(t, "spots.csv", []byte(sampleCSV)), options{}, "a zip archive but no .xlsx workbook")
	d.refuses(t, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", options{}, "old .xls workbook")
	d.refuses(t, workbook(t, func(*excelize.File) error { return nil }), options{}, "the workbook is empty")
}

// withPart replaces or adds a part of the sample workbook. It is stored unpacked, so that no ratio refuses it.
func withPart(t *testing.T, name, content string) string {
	t.Helper()
	whole := workbook(t, func(f *excelize.File) error { return addSample(f, "Sheet1") })
	parts, err := zip.NewReader(strings.NewReader(whole), int64(len(whole)))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range parts.File {
		if part.Name != name {
			require.NoError(t, writer.Copy(part))
		}
	}
	part, err := writer.CreateHeader(&zip.FileHeader{Name: name})
	require.NoError(t, err)
	_, err = part.Write([]byte(content))
	require.NoError(t, errors.Join(err, writer.Close()))
	return out.String()
}

func TestWorkbooksThatWouldExhaustMemoryAreRefused(t *testing.T) {
	temporary := t.TempDir()
	d := newDatabase(t)
	t.Setenv("TMPDIR", temporary)
	const sheet, heavy = "xl/worksheets/sheet1.xml", "too many styles, texts or cells"
	for _, c := range []struct{ part, content, want string }{
		{"xl/styles.xml", "<styleSheet><cellXfs>" + strings.Repeat("<xf/>", 1e6) + "</cellXfs></styleSheet>", heavy},
		{"xl/sharedStrings.xml", "<sst>" + strings.Repeat("<si/>", 3e6) + "</sst>", heavy},
		{"xl/sharedStrings.xml", "<sst><si><t>" + strings.Repeat("a", 3<<20) + "</t></si></sst>", "is over 1 MiB"},
		{sheet, "<worksheet><sheetData><row><c><v>" + strings.Repeat("<![CDATA[</row>]]>", 2e5) + "</v></c></row></sheetData></worksheet>", "is over 1 MiB"},
		{sheet, "<worksheet><sheetData><row><c><v>1</v></c></row>", "damaged"},
	} {
		d.refuses(t, withPart(t, c.part, c.content), options{}, c.want)
	}
	require.Equal(t, sample, d.read(t, withPart(t, "xl/calcChain.xml", "<calcChain>"+strings.Repeat("<c/>", 1e6)), options{}), "a part that no value needs")
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	require.Empty(t, left)
}
