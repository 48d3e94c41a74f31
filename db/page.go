package db

import (
	"context"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"
)

// Page is a stretch of a list that runs from the newest id down.
type Page struct {
	Below int64 // 0 starts at the top
	Size  int
}

func (p Page) bound() int64 {
	if p.Below == 0 {
		return math.MaxInt64
	}
	return p.Below
}

// A walk is the condition and the order that read a page off one index. $1 is the page's bound.
type walk struct{ where, order string }

var walkByID = walk{`id < $1`, `id DESC`}

// walkWithin reads the rows that have one value in column, off an index on (column, id). Given a plain equality, the
// planner may scan by id alone and hope that the value is common, which for a rare one reads the whole table.
func walkWithin(column, value string) walk {
	return walk{
		where: fmt.Sprintf(`%[1]s >= %[2]s AND %[1]s <= %[2]s AND (%[1]s, id) < (%[2]s, $1)`, column, value),
		order: column + ` DESC, id DESC`,
	}
}

func (w walk) and(condition string) walk { return walk{w.where + ` AND ` + condition, w.order} }

func (w walk) String() string { return `WHERE ` + w.where + ` ORDER BY ` + w.order }

// readPage runs a query for one page of a list. Every list has an index in its order, and a generic plan keeps the
// planner on it whatever the statistics say.
func (s *Store) readPage(ctx context.Context, sql string, args []any, read func(pgx.Rows) error) error {
	return s.do(ctx, func(ctx context.Context) error {
		var batch pgx.Batch // one transaction, so the setting ends with it
		batch.Queue(`SELECT set_config('plan_cache_mode', 'force_generic_plan', true)`)
		batch.Queue(sql, args...).Query(read)
		return s.pool.SendBatch(ctx, &batch).Close()
	})
}
