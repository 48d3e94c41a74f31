package main

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

const (
	columns = `id, title, description, lat, lng, area, category, severity, time_of_day, incident_date::text, source_url,
		created_at, last_confirmed_at, confirmations, denials, moderator_verified, seeded, rough, support, support_at, fades_at, resolved_at`
	public = ` FROM spots WHERE moderation = 'approved' AND `
)

// reads builds Spotwatch's replies from indexed queries.
type reads struct{ pool *pgxpool.Pool }

func (r reads) register(e *echo.Echo) error {
	e.GET("/api/spots", r.list)
	e.GET("/api/search", r.searchTrigrams)
	e.GET("/tsvector/api/search", r.searchFullText)
	e.GET("/api/tiles/:z/:x/:y", r.tile)
	_, err := r.pool.Exec(context.Background(), `
		CREATE EXTENSION pg_trgm;
		CREATE INDEX ON spots USING gin ((title || ' ' || area) gin_trgm_ops);
		CREATE INDEX ON spots USING gist (point(lng, lat));
		CREATE INDEX ON spots (severity DESC, id DESC, lng, lat);
		CREATE INDEX ON spots (lng, lat);
		CREATE TABLE peer_words AS SELECT id, severity, to_tsvector('simple', title || ' ' || area) AS words FROM spots;
		CREATE INDEX ON peer_words USING gin (words);
		ANALYZE spots, peer_words`)
	return err
}

func (r reads) spots(c echo.Context, where string, args ...any) ([]spot.Spot, error) {
	rows, _ := r.pool.Query(c.Request().Context(), `SELECT `+columns+public+where, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s spot.Spot, err error) {
		err = row.Scan(&s.ID, &s.Title, &s.Description, &s.Lat, &s.Lng, &s.Area, (*string)(&s.Category), &s.Severity, (*string)(&s.TimeOfDay),
			&s.IncidentDate, &s.SourceURL, &s.CreatedAt, &s.LastConfirmedAt, &s.Confirmations, &s.Denials, &s.ModeratorVerified, &s.Seeded,
			&s.Rough, &s.Support, &s.SupportAt, &s.FadesAt, &s.ResolvedAt)
		s.Status = s.Tally.Status()
		return s, err
	})
}

func (r reads) list(c echo.Context) (err error) {
	var spots []spot.Spot
	if box, notBox := geo.ParseBox(c.QueryParam("bbox")); notBox == nil {
		// Plain comparisons, planned for each box, let Postgres choose between its indexes.
		spots, err = r.spots(c, `lng BETWEEN $1 AND $3 AND lat BETWEEN $2 AND $4 ORDER BY severity DESC, id DESC LIMIT 100`,
			pgx.QueryExecModeCacheDescribe, box.West, box.South, box.East, box.North)
	} else {
		// So near the equator, degrees serve as distance.
		near, _ := geo.ParsePoint(c.QueryParam("near"))
		radius, _ := strconv.ParseFloat(c.QueryParam("radius"), 64)
		spots, err = r.spots(c, `true ORDER BY point(lng, lat) <-> point($1, $2) LIMIT 100`, near.Lng, near.Lat)
		spots = slices.DeleteFunc(spots, func(s spot.Spot) bool { return geo.Distance(near, s.Point()) > radius })
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"spots": spots})
}

// searchTrigrams forgives typos, as Spotwatch does. Both searches read only titles and areas, which is less than it does.
func (r reads) searchTrigrams(c echo.Context) error {
	return r.search(c, `$1 <% (title || ' ' || area) ORDER BY word_similarity($1, title || ' ' || area) DESC, severity DESC LIMIT 8`, c.QueryParam("q"))
}

// searchFullText takes the last word as a prefix. It is quicker than trigrams, but finds nothing for a typo.
func (r reads) searchFullText(c echo.Context) error {
	words := strings.FieldsFunc(c.QueryParam("q"), func(r rune) bool { return !unicode.IsLetter(r) })
	return r.search(c, `id = ANY (ARRAY(
		SELECT id FROM peer_words, to_tsquery('simple', $1) AS query WHERE words @@ query
		ORDER BY ts_rank(words, query) DESC, severity DESC LIMIT 8))`, strings.Join(words, " & ")+":*")
}

func (r reads) search(c echo.Context, where, query string) error {
	spots, err := r.spots(c, where, query)
	if err != nil {
		return err
	}
	summaries := make([]spot.Summary, len(spots))
	for i := range spots {
		summaries[i] = spots[i].Summary()
	}
	return c.JSON(http.StatusOK, echo.Map{"spots": summaries, "places": []any{}})
}

// tile reads only the columns that a tile shows.
func (r reads) tile(c echo.Context) error {
	number := func(text string) uint32 {
		n, _ := strconv.ParseUint(text, 10, 32)
		return uint32(n)
	}
	y, format, _ := strings.Cut(c.Param("y"), ".")
	id := tile.ID{Z: number(c.Param("z")), X: number(c.Param("x")), Y: number(y)}
	from, to := id.Corner().Point(), tile.ID{Z: id.Z, X: id.X + 1, Y: id.Y + 1}.Corner().Point()

	rows, _ := r.pool.Query(c.Request().Context(),
		`SELECT id, title, lat, lng, category, severity, time_of_day, confirmations, denials, moderator_verified,
			rough, support, support_at, fades_at, resolved_at`+
			public+`point(lng, lat) <@ box(point($1, $2), point($3, $4))`, from.Lng, to.Lat, to.Lng, from.Lat)
	defer rows.Close()
	grid := tile.NewGrid(id)
	for rows.Next() {
		var s spot.Spot
		err := rows.Scan(&s.ID, &s.Title, &s.Lat, &s.Lng, (*string)(&s.Category), &s.Severity, (*string)(&s.TimeOfDay), &s.Confirmations, &s.Denials, &s.ModeratorVerified,
			&s.Rough, &s.Support, &s.SupportAt, &s.FadesAt, &s.ResolvedAt)
		if err != nil {
			return err
		}
		if at := tile.Project(s.Point()); id.Contains(at) {
			s.Status = s.Tally.Status()
			grid.Add(tile.Mark{Group: tile.One(at, s.Severity), Spot: &s})
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	encode := grid.Tile().MVT
	if format == "geojson" {
		encode = func() ([]byte, error) { return grid.Tile().GeoJSON("") }
	}
	body, err := encode()
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, echo.MIMEOctetStream, body)
}
