package main

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	spotDay = `coalesce(incident_date, (created_at AT TIME ZONE 'Africa/Kampala')::date)`

	trendsSQL = `
		SELECT date_trunc('month', day::timestamp), category, sum(count)
		FROM (SELECT day, category, count(*) FROM dated WHERE %s GROUP BY 1, 2) AS daily GROUP BY 1, 2 ORDER BY 1`
	// hotspotsSQL does only the first step of the answer, so it flatters Postgres: it weighs a circle round each cell of
	// 50 m, and takes no spots out. So near the equator, degrees serve as distance.
	hotspotsSQL = `
		SELECT center, (SELECT sum(severity) FROM dated WHERE point(lng, lat) <@ circle(center, 0.001349) AND %[1]s) AS weight
		FROM (SELECT point(avg(lng), avg(lat)) AS center FROM dated WHERE %[1]s GROUP BY floor(lng / 0.00045), floor(lat / 0.00045)) AS cells
		ORDER BY weight DESC LIMIT 200`
)

// insightsSuite times hotspots and trends at 100,000 spots while votes arrive, beside SQL on a narrow, indexed copy.
func insightsSuite(h *harness) {
	const size = 100_000
	database := h.database(inventedSpots(size))
	execute(database,
		`CREATE TABLE dated AS SELECT lat, lng, category, severity, time_of_day, `+spotDay+` AS day FROM spots`,
		`CREATE INDEX ON dated USING gist (point(lng, lat))`,
		`CREATE INDEX ON dated (day, category) INCLUDE (time_of_day)`,
		`CREATE INDEX ON dated (category, day)`,
		`VACUUM ANALYZE dated`)
	conn := must(pgx.Connect(background, database))
	defer conn.Close(background)
	must(conn.Exec(background, `SET jit = off`))
	server := h.serve(database).URL
	defer voteSteadily(server, size)()

	lastYear := time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)
	var slowest, worstShare float64
	fmt.Print("\n| Request | Spotwatch | SQL |\n|---|--:|--:|\n")
	for _, filter := range []struct{ query, sql string }{
		{"", "true"},
		{"&category=robbery", "category = 'robbery'"},
		{"&when=night&date_from=" + lastYear, "time_of_day <> 'day' AND day >= '" + lastYear + "'"},
		{"&bbox=32.55,0.3,32.6,0.36", "point(lng, lat) <@ box '(32.55,0.3),(32.6,0.36)'"},
	} {
		for _, endpoint := range []struct{ path, sql string }{{"/api/trends?by=month", trendsSQL}, {"/api/hotspots?limit=200", hotspotsSQL}} {
			path := endpoint.path + filter.query
			times := medianTimes(
				func() time.Duration { return timed(func() { fetch(server, request{path: path}) }) },
				func() time.Duration {
					return timed(func() { must(conn.Exec(background, fmt.Sprintf(endpoint.sql, filter.sql))) })
				},
			)
			fmt.Printf("| `%s` | %s | %s |\n", path, millis(times[0]), millis(times[1]))
			slowest, worstShare = max(slowest, times[0].Seconds()*1000), max(worstShare, times[0].Seconds()/times[1].Seconds())
		}
	}
	fmt.Println()
	atMost("the slowest, in ms", slowest, 100)
	atMost("the largest share of SQL's time", worstShare, 0.2)
}
