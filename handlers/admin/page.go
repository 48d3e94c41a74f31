package admin

import (
	"fmt"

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
	below, _ := rest.Param(q, "cursor", func(text string) (int64, error) {
		if id, err := rest.ParseID(text); err == nil {
			return id, nil
		}
		return 0, errCursor
	})
	return db.Page{Below: below, Size: readSize(q)}
}

// cutPage drops the extra row of [readSize], and returns the next page's cursor if there is one.
func cutPage[Row any](rows []Row, size int, cursor func(last Row) any) (page []Row, next *string) {
	if len(rows) < size {
		return rows, nil
	}
	return rows[:size-1], new(fmt.Sprint(cursor(rows[size-2])))
}
