package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"spotwatch/internal/spot"
)

func lacksRealData() bool {
	if os.Getenv("E2E_OUTSIDE") != "" {
		return false
	}
	fmt.Println("\nNot measured: set E2E_OUTSIDE to the folder of real data that CONTRIBUTING.md describes.")
	return true
}

// dataFile is the path of real data, which lies in the data folder under E2E_OUTSIDE.
func dataFile(name string) string {
	return must(filepath.Abs(filepath.Join(os.Getenv("E2E_OUTSIDE"), "data", name)))
}

// casualtyCrashes gives an injury severity 3, a serious one 4, and a death 5.
func casualtyCrashes(year int) (crashes []spot.Spot) {
	file := must(os.Open(dataFile(fmt.Sprintf("porto-alegre-crashes-%d.csv", year))))
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = -1 // 2016's header ends in a comma
	rows := must(reader.ReadAll())
	for _, row := range rows[1:] {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		crash := spot.Spot{Seeded: true, CreatedAt: time.Now(), Report: spot.Report{
			Title: "Road crash", Category: "other", TimeOfDay: spot.AnyTime, IncidentDate: new(cell("DATA_HORA")[:len(time.DateOnly)]),
			Lat: must(strconv.ParseFloat(cell("LATITUDE"), 64)), Lng: must(strconv.ParseFloat(cell("LONGITUDE"), 64)),
		}}
		for i, column := range []string{"FERIDOS", "FERIDOS_GR", "FATAIS"} {
			if cell(column) != "0" {
				crash.Severity = 3 + i
			}
		}
		if crash.Severity > 0 {
			crash.ID = int64(len(crashes) + 1)
			crashes = append(crashes, crash)
		}
	}
	return crashes
}
