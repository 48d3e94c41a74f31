package live

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"spotwatch/internal/spot"
)

// Entry is a public spot. It never changes: a vote puts a new Entry in its place.
type Entry struct {
	spot.Spot
	// head and tail are the spot's JSON on either side of its description, which is too long to keep twice.
	// A description that JSON has to escape is part of head, and tail is then empty.
	head, tail string
	hash       uint64 // of the JSON
}

// AppendJSON appends the spot as the API shows it.
func (e *Entry) AppendJSON(dst []byte) []byte {
	dst = append(dst, e.head...)
	if e.tail == "" {
		return dst
	}
	return append(append(dst, e.Description...), e.tail...)
}

var descriptionKey = []byte(`"description":"`)

// newEntry encodes s, using scratch as work space.
func newEntry(s *spot.Spot, scratch *bytes.Buffer) *Entry {
	e := &Entry{Spot: *s}
	scratch.Reset()
	if err := json.NewEncoder(scratch).Encode(&e.Spot); err != nil {
		panic(fmt.Sprintf("spot %d was stored unchecked: %v", s.ID, err))
	}
	whole := bytes.TrimSpace(scratch.Bytes())
	e.hash = xxhash.Sum64(whole)

	start := bytes.Index(whole, descriptionKey) + len(descriptionKey)
	end := start + len(s.Description)
	// A run of backslashes matches the start of its own escaped form.
	if string(whole[start:end]) != s.Description || bytes.IndexByte(whole[start:end], '\\') >= 0 {
		e.head = string(whole)
		return e
	}
	rest := string(append(whole[:start], whole[end:]...))
	e.head, e.tail = rest[:start], rest[start:]
	return e
}
