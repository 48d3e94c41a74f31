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

// Entry is a public spot. It never changes: a vote puts a new Entry in its place.
type Entry struct {
	spot.Spot
	encoded string
	hash    uint64 // of encoded
}

// AppendJSON appends the spot as the API shows it.
func (e *Entry) AppendJSON(dst []byte) []byte { return append(dst, e.encoded...) }

// newEntry encodes s, using scratch as work space.
func newEntry(s *spot.Spot, scratch *bytes.Buffer) *Entry {
	scratch.Reset()
	if err := json.NewEncoder(scratch).Encode(s); err != nil {
		panic(fmt.Sprintf("spot %d was stored unchecked: %v", s.ID, err))
	}
	e := &Entry{Spot: *s, encoded: string(bytes.TrimSpace(scratch.Bytes()))}
	e.hash = xxhash.Sum64String(e.encoded)

	// To keep each text in memory only once, it becomes a slice of the JSON. A text that needed escaping is not found there.
	for _, text := range []*string{&e.Title, &e.Description} {
		if at := strings.Index(e.encoded, *text); at >= 0 {
			*text = e.encoded[at : at+len(*text)]
		}
	}
	// The short texts repeat from spot to spot, so they are shared instead.
	e.Area, e.Category, e.TimeOfDay, e.Status = intern(e.Area), intern(e.Category), intern(e.TimeOfDay), intern(e.Status)
	return e
}

func intern[T ~string](text T) T { return T(unique.Make(string(text)).Value()) }
