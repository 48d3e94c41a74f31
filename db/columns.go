package db

import (
	"fmt"
	"reflect"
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

// with returns c and one more column.
func (c columns) with(name string, field any) columns { return append(c, columns{{name, field}}...) }

// changedFrom returns those of c whose values differ in before, which lists the same columns.
func (c columns) changedFrom(before columns) (changed columns) {
	for i := range c {
		if !reflect.DeepEqual(c[i].field, before[i].field) {
			changed = append(changed, c[i])
		}
	}
	return changed
}

// set is the clause that gives the columns their values in an update.
func (c columns) set() string { return ` SET (` + c.list() + `) = ROW(` + c.placeholders() + `)` }

func (c columns) insertInto(table string) string {
	return `INSERT INTO ` + table + ` (` + c.list() + `) VALUES (` + c.placeholders() + `)`
}

// upsertInto is insertInto that overwrites the row with the same key, if there is one.
func (c columns) upsertInto(table, key string) string {
	return c.insertInto(table) + ` ON CONFLICT (` + key + `) DO UPDATE` + c.set()
}

// updateByID is the statement that sets the columns of one row. The row's id is its last argument.
func (c columns) updateByID(table string) string {
	return fmt.Sprintf(`UPDATE %s%s WHERE id = $%d`, table, c.set(), len(c)+1)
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
