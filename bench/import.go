package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os/exec"
	"time"
)

const csvColumns = "title,description,lat,lng,area,category,severity,time_of_day,incident_date"

// importSuite times `spotwatch import` beside psql's \copy of the same file into the same table.
func importSuite(h *harness) {
	file := h.csvFile(100_000)
	intoEmpty := func(command func(database string) *exec.Cmd) func() time.Duration {
		return func() time.Duration {
			defer h.reset()
			cmd := command(h.database(nil))
			return timed(func() { run(cmd) })
		}
	}
	times := medianTimes(
		intoEmpty(func(database string) *exec.Cmd { return h.binary.Command(settings(database), "import", file) }),
		intoEmpty(func(database string) *exec.Cmd {
			return exec.Command("psql", database, "-c",
				fmt.Sprintf(`\copy spots (%s) from '%s' (format csv, header, force_not_null (description, area))`, csvColumns, file))
		}),
	)
	fmt.Printf("\n100000 rows take %s to import, and %s to copy.\n\n", millis(times[0]), millis(times[1]))
	atMost("time against \\copy", times[0].Seconds()/times[1].Seconds(), 3)

	took, peak := measureCommand(h.binary.Command(settings(h.database(nil)), "import", h.csvFile(1_000_000)))
	atMost(fmt.Sprintf("peak MB for a million rows, in %.1f s", took.Seconds()), peak, 300)
}

func (h *harness) csvFile(rows int) string {
	text := bytes.NewBufferString(csvColumns + "\n")
	out := csv.NewWriter(text)
	for _, s := range inventedSpots(rows) {
		date := ""
		if s.IncidentDate != nil {
			date = *s.IncidentDate
		}
		check(out.Write([]string{
			s.Title, s.Description, fmt.Sprint(s.Lat), fmt.Sprint(s.Lng), s.Area, string(s.Category), fmt.Sprint(s.Severity), string(s.TimeOfDay), date,
		}))
	}
	out.Flush()
	return h.file("spots.csv", text.Bytes())
}
