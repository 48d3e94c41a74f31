package db

import (
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// columns pairs column names with pointers to a struct's fields. pgx both scans into such pointers and sends what they
// point to, so one list serves every statement on a table.
type columns []struct {
	name  string
	field any
}

func (c columns) names() []string {
	names := make([]string, len(c))
	for i := range c {
		names[i] = c[i].name
	}
	return names
}

// fields returns the pointers, followed by more.
func (c columns) fields(more ...any) []any {
	fields := make([]any, len(c), len(c)+len(more))
	for i := range c {
		fields[i] = c[i].field
	}
	return append(fields, more...)
}

// list is the names as a statement has them.
func (c columns) list() string { return strings.Join(c.names(), ", ") }

// placeholders is "$1, $2" and so on, one for each column.
func (c columns) placeholders() string {
	numbers := make([]string, len(c))
	for i := range c {
		numbers[i] = fmt.Sprint("$", i+1)
	}
	return strings.Join(numbers, ", ")
}

// dateText keeps a nullable date column in a field of text, as 2026-03-31.
type dateText struct{ text **string }

func (d dateText) ScanDate(date pgtype.Date) error {
	if *d.text = nil; date.Valid {
		*d.text = new(date.Time.Format(time.DateOnly))
	}
	return nil
}

func (d dateText) DateValue() (pgtype.Date, error) {
	if *d.text == nil {
		return pgtype.Date{}, nil
	}
	date, err := time.Parse(time.DateOnly, **d.text)
	return pgtype.Date{Time: date, Valid: true}, err
}

// updateByID is the statement that sets these columns of one row. The row's id is its last argument.
func updateByID(table string, c columns) string {
	return fmt.Sprintf(`UPDATE %s SET (%s) = ROW(%s) WHERE id = $%d`, table, c.list(), c.placeholders(), len(c)+1)
}
