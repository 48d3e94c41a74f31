package admin

import (
	"strconv"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
)

const (
	defaultPageSize = 50
	largestPageSize = 1000
)

var errCursor = i18n.M("api.issue.pageCursor")

// readSize is how many rows to fetch: one more than was asked for, which tells whether a next page exists.
func readSize(q *rest.Query) int { return q.Int("limit", 1, largestPageSize, defaultPageSize) + 1 }

// readPage is for the lists that run by id.
func readPage(q *rest.Query) db.Page {
	return db.Page{Below: readID(q, "cursor", errCursor), Size: readSize(q)}
}

// readID returns 0 if the parameter is absent.
func readID(q *rest.Query, name string, complaint error) int64 {
	id, _ := rest.Param(q, name, func(text string) (int64, error) {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id < 1 {
			return 0, complaint
		}
		return id, nil
	})
	return id
}

// cutPage drops the extra row of [readSize], and returns the rest as shown, with the next page's cursor if there is one.
func cutPage[Row, Shown any](rows []Row, size int, show func(Row) Shown, cursor func(Row) string) (shown []Shown, next *string) {
	if len(rows) == size {
		rows = rows[:size-1]
		next = new(cursor(rows[len(rows)-1]))
	}
	shown = make([]Shown, len(rows))
	for i, row := range rows {
		shown[i] = show(row)
	}
	return shown, next
}
