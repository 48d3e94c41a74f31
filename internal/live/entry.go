package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unique"

	"github.com/cespare/xxhash/v2"

	"spotwatch/internal/spot"
)

// sharedRuns are the stretches of a spot's JSON that differ little from spot to spot, each from one key up to the
// value of another. They are a third of it, so keeping one copy of each saves a tenth of a large map's memory.
var sharedRuns = [...]struct{ first, last string }{
	{`,"category":`, `"incident_date":`},
	{`,"confirmations":`, `"support":`},
}

// Entry is a public spot. It never changes: a vote puts a new Entry in its place.
type Entry struct {
	spot.Spot
	hash uint64 // of its JSON

	// The JSON is encoded once, and is own with each of shared inserted at its offset.
	own     string
	shared  [len(sharedRuns)]unique.Handle[string]
	offsets [len(sharedRuns)]int32
}

// AppendJSON appends the spot as the API shows it.
func (e *Entry) AppendJSON(dst []byte) []byte {
	var from int32
	for i, offset := range e.offsets {
		dst, from = append(append(dst, e.own[from:offset]...), e.shared[i].Value()...), offset
	}
	return append(dst, e.own[from:]...)
}

// newEntry encodes s, using scratch as work space.
func newEntry(s *spot.Spot, scratch *bytes.Buffer) *Entry {
	scratch.Reset()
	if err := json.NewEncoder(scratch).Encode(s); err != nil {
		panic(fmt.Sprintf("spot %d was stored unchecked: %v", s.ID, err))
	}
	encoded := bytes.TrimSpace(scratch.Bytes())
	e := &Entry{Spot: *s, hash: xxhash.Sum64(encoded)}
	for i, run := range sharedRuns { // a key cannot turn up inside a text, whose quotes are escaped
		from, to := bytes.Index(encoded, []byte(run.first)), bytes.Index(encoded, []byte(run.last))+len(run.last)
		e.shared[i], e.offsets[i] = unique.Make(string(encoded[from:to])), int32(from)
		encoded = append(encoded[:from], encoded[to:]...)
	}
	e.own = string(encoded)

	// To keep each text in memory only once, it becomes a slice of the JSON. A text that needed escaping is not found there.
	for _, text := range []*string{&e.Title, &e.Description} {
		if at := strings.Index(e.own, *text); at >= 0 {
			*text = e.own[at : at+len(*text)]
		}
	}
	// The short texts repeat from spot to spot, so they are shared instead.
	e.Area, e.Category, e.TimeOfDay = intern(e.Area), intern(e.Category), intern(e.TimeOfDay)
	return e
}

func intern[T ~string](text T) T { return T(unique.Make(string(text)).Value()) }
