package db

import (
	"fmt"
	"strings"
)

// Page is a stretch of a list that runs from the newest id down.
type Page struct {
	Below int64 // 0 starts at the top
	Size  int
}

// keysetQuery builds the end of a query for one page, from WHERE on.
type keysetQuery struct {
	conditions []string
	args       []any
	order      string
	limit      int
}

func (p Page) query(idColumn string) *keysetQuery {
	q := &keysetQuery{conditions: []string{"true"}, order: idColumn + ` DESC`, limit: p.Size}
	if p.Below != 0 {
		q.where(idColumn+` < %s`, p.Below)
	}
	return q
}

// where adds a condition, in which each %s stands for one of args.
func (q *keysetQuery) where(condition string, args ...any) {
	placeholders := make([]any, len(args))
	for i, arg := range args {
		q.args = append(q.args, arg)
		placeholders[i] = fmt.Sprint("$", len(q.args))
	}
	q.conditions = append(q.conditions, fmt.Sprintf(condition, placeholders...))
}

// within keeps to one value of a column that has an index on (column, id), and asks for that index's order. Given "=",
// Postgres may instead read all rows by id until it has a page, which is slow for a value that was last common long ago.
func (q *keysetQuery) within(column string, value any) {
	q.where(column+` BETWEEN %[1]s AND %[1]s`, value)
	q.order = column + ` DESC, ` + q.order
}

func (q *keysetQuery) String() string {
	return fmt.Sprintf(`WHERE %s ORDER BY %s LIMIT %d`, strings.Join(q.conditions, ` AND `), q.order, q.limit)
}
