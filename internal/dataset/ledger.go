package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"spotwatch/internal/spot"
)

// fingerprint recognises a row in a later import, and holds none of its text. It is made of values as checked, so
// the same spots saved in another format or order have the same fingerprints. Stored ones must stay valid.
type fingerprint struct {
	key     uint64 // the source's id for the row, or one of the two below
	content uint64
}

const (
	noIDColumn = 0
	emptyID    = 1

	fingerprintBytes = 16
)

func (f fingerprint) appendTo(packed []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(packed, f.key), f.content)
}

// fingerprint leaves out the totals, which change while a spot stays the same. createdAt is nil if not given.
func (c *rowChecker) fingerprint(s *spot.Spot, createdAt *time.Time) (f fingerprint) {
	var created uint64
	if createdAt != nil {
		created = uint64(createdAt.UnixMicro())
	}
	texts := spot.TextsToHash(c.freeText(fieldTitle), c.freeText(fieldDescription), c.freeText(fieldArea), c.run.Region.Country)
	f.content = c.hash([]uint64{math.Float64bits(s.Lat), math.Float64bits(s.Lng), uint64(s.Severity), created},
		texts[0], texts[1], texts[2], string(s.Category), string(s.TimeOfDay), orEmpty(s.IncidentDate), c.value(fieldSourceURL))

	switch externalID := c.value(fieldExternalID); {
	case externalID != "":
		f.key = c.hash(nil, externalID)
	case s.ID != 0 && createdAt != nil: // every server counts from 1, so an id alone says nothing
		f.key = c.hash([]uint64{uint64(s.ID), created})
	case c.columns.has(fieldExternalID):
		f.key = emptyID
	}
	return f
}

// hash can end texts with a NUL, since checked text has none.
func (c *rowChecker) hash(numbers []uint64, texts ...string) uint64 {
	data := append(append(c.scratch[:0], c.run.Source...), 0)
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint64(data, number)
	}
	for _, text := range texts {
		data = append(norm.NFKC.AppendString(data, text), 0) // editors differ in how they save accents and spaces
	}
	c.scratch = data
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}

// ledger matches a file's rows with those of earlier imports. Each earlier row answers for one row at most, so
// identical rows all count.
type ledger struct {
	// Each view is sorted on first use, as most imports need only one.
	whole, keys, contents, contentsWithoutID func() *multiset
}

// verdict is what the ledger makes of a row.
type verdict int

const (
	unseen verdict = iota
	seen
	// seenWithoutID is a row that has been given its id since.
	seenWithoutID
	// seenID is a known id with other values: an edit, unless the source gives that id to several rows.
	// Only the rest of the file can tell; then ask [ledger.isEdit].
	seenID
)

func newLedger(packed [][]byte) *ledger {
	view := func(pick func(fingerprint) (uint64, bool)) func() *multiset {
		return sync.OnceValue(func() *multiset {
			var values []uint64
			for _, one := range packed {
				values = slices.Grow(values, len(one)/fingerprintBytes)
				for raw := range slices.Chunk(one, fingerprintBytes) {
					if value, ok := pick(fingerprint{binary.BigEndian.Uint64(raw), binary.BigEndian.Uint64(raw[8:])}); ok {
						values = append(values, value)
					}
				}
			}
			return newMultiset(values)
		})
	}
	return &ledger{
		whole:             view(func(f fingerprint) (uint64, bool) { return f.key ^ f.content, f.key > emptyID }),
		keys:              view(func(f fingerprint) (uint64, bool) { return f.key, f.key > emptyID }),
		contents:          view(func(f fingerprint) (uint64, bool) { return f.content, true }),
		contentsWithoutID: view(func(f fingerprint) (uint64, bool) { return f.content, f.key <= emptyID }),
	}
}

// match also knows a file that was imported once with its ids and once without.
func (l *ledger) match(f fingerprint) verdict {
	switch {
	case f.key == noIDColumn:
		if l.contents().take(f.content) {
			return seen
		}
	case l.whole().take(f.key ^ f.content):
		l.keys().take(f.key)
		return seen
	case l.contentsWithoutID().take(f.content):
		if f.key == emptyID || l.keys().take(f.key) {
			return seen
		}
		return seenWithoutID
	case l.keys().has(f.key):
		return seenID
	}
	return unseen
}

// isEdit reports whether an earlier row with this key is still unmatched.
func (l *ledger) isEdit(key uint64) bool { return l.keys().take(key) }

// multiset takes a third of the memory of a map.
type multiset struct {
	sorted []uint64
	taken  []uint32 // at the first of each run of equal values
}

func newMultiset(values []uint64) *multiset {
	slices.Sort(values)
	return &multiset{values, make([]uint32, len(values))}
}

// has reports whether value was ever in m.
func (m *multiset) has(value uint64) bool {
	_, found := slices.BinarySearch(m.sorted, value)
	return found
}

// take uses up one copy of value, if any is left.
func (m *multiset) take(value uint64) bool {
	first, found := slices.BinarySearch(m.sorted, value)
	if !found {
		return false
	}
	if next := first + int(m.taken[first]); next == len(m.sorted) || m.sorted[next] != value {
		return false
	}
	m.taken[first]++
	return true
}
