package spot

// ImportedRow recognises a row of a file in a later import, and holds none of its text.
type ImportedRow struct {
	IDHash     uint64 // of the source's own id for the row; 0 if it has none
	ValuesHash uint64
}
