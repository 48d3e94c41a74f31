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
}

func (p Page) query(idColumn string) *keysetQuery {
	q := &keysetQuery{conditions: []string{"true"}, order: fmt.Sprintf(`ORDER BY %s DESC LIMIT %d`, idColumn, p.Size)}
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

func (q *keysetQuery) String() string {
	return `WHERE ` + strings.Join(q.conditions, ` AND `) + ` ` + q.order
}
