package dataset

import (
	"cmp"
	"slices"

	"spotwatch/internal/spot"
)

// history is every row that was imported before.
type history struct {
	rows   []spot.ImportedRow
	hashes []uint64 // both hashes of each row, sorted
}

func newHistory(rows []spot.ImportedRow) *history {
	h := &history{rows: rows}
	for _, r := range rows {
		if h.hashes = append(h.hashes, r.ValuesHash); r.IDHash != 0 {
			h.hashes = append(h.hashes, r.IDHash)
		}
	}
	slices.Sort(h.hashes)
	return h
}

func (h *history) holds(hash uint64) bool {
	_, found := slices.BinarySearch(h.hashes, hash)
	return found && hash != 0
}

// candidate is a row that shares its id or its values with an earlier one. Only the whole file can tell whether it
// is that row, since identical rows each count.
type candidate struct {
	spot.Fingerprint
	number   int32
	approved bool
	earlier  *spot.ImportedRow // nil if it is new after all
}

// matchKey is what two rows must share to be paired. A row whose key is 0 is not paired.
type matchKey func(spot.Fingerprint) uint64

func byBoth(r spot.Fingerprint) uint64   { return r.IDHash ^ r.ValuesHash }
func byID(r spot.Fingerprint) uint64     { return r.IDHash }
func byValues(r spot.Fingerprint) uint64 { return r.ValuesHash }

func byValuesIfNoID(r spot.Fingerprint) uint64 {
	if r.IDHash != 0 {
		return 0
	}
	return r.ValuesHash
}

// match pairs each candidate with an earlier row of its own, the surest pairs first.
func (h *history) match(candidates []candidate) {
	taken := make([]bool, len(h.rows))
	h.pair(taken, byBoth, candidates, byBoth)           // The row is as it was.
	h.pair(taken, byValuesIfNoID, candidates, byValues) // It has gained an id.
	h.pair(taken, byID, candidates, byID)               // Its values have changed.
	h.pair(taken, byValues, candidates, byValuesIfNoID) // It comes without its id this time.
}

// pair gives each unmatched candidate the first earlier row that has the same key and is not taken.
func (h *history) pair(taken []bool, earlierKey matchKey, candidates []candidate, candidateKey matchKey) {
	unmatched := sortedKeys(len(candidates), func(i int) (uint64, bool) {
		return candidateKey(candidates[i].Fingerprint), candidates[i].earlier == nil
	})
	if len(unmatched) == 0 {
		return
	}
	earlier := sortedKeys(len(h.rows), func(i int) (uint64, bool) { return earlierKey(h.rows[i].Fingerprint), !taken[i] })
	for _, c := range unmatched {
		for len(earlier) > 0 && earlier[0].key < c.key {
			earlier = earlier[1:]
		}
		if len(earlier) > 0 && earlier[0].key == c.key {
			candidates[c.index].earlier, taken[earlier[0].index] = &h.rows[earlier[0].index], true
			earlier = earlier[1:]
		}
	}
}

type indexedKey struct {
	key   uint64
	index int
}

// sortedKeys lists the keys of the rows that are still free. For a million rows, a map would take three times the memory.
func sortedKeys(count int, at func(int) (key uint64, free bool)) []indexedKey {
	keys := make([]indexedKey, 0, count)
	for i := range count {
		if key, free := at(i); free && key != 0 {
			keys = append(keys, indexedKey{key, i})
		}
	}
	slices.SortFunc(keys, func(a, b indexedKey) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	return keys
}
