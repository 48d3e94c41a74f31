// Package words finds spots by what their text says.
package words

import (
	"cmp"
	"slices"
	"strings"
)

// Doc is the part of a spot that search reads.
type Doc struct {
	ID                       int64
	Title, Area, Description string
	Severity                 int
}

// Hit is a document that matches a query. Its score is over 0.5 and at most 1.
type Hit struct {
	ID    int64
	Score float64
}

// Index holds documents for searching. Searches may run together, but Put and Remove must run alone.
type Index struct {
	docs map[int64]Doc
}

// New returns an empty index.
func New() *Index { return &Index{docs: map[int64]Doc{}} }

// Build indexes docs.
func Build(docs []Doc) *Index {
	x := New()
	for _, doc := range docs {
		x.Put(doc)
	}
	return x
}

// Put adds doc, or replaces the one with its id.
func (x *Index) Put(doc Doc) { x.docs[doc.ID] = doc }

// Remove forgets a document, if it is there.
func (x *Index) Remove(id int64) { delete(x.docs, id) }

// Search returns the best matches for query: by score, then severity, then id, all descending.
func (x *Index) Search(query string, limit int) []Hit {
	var hits []Hit
	for _, doc := range x.docs {
		if strings.Contains(strings.ToLower(doc.Title+" "+doc.Area), strings.ToLower(query)) {
			hits = append(hits, Hit{ID: doc.ID, Score: 1})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(x.docs[b.ID].Severity, x.docs[a.ID].Severity), cmp.Compare(b.ID, a.ID))
	})
	return hits[:min(limit, len(hits))]
}
