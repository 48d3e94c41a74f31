package graph

const pageLength = 512

// sparse is an array that takes memory only for the pages that are written, so that a short trip in a large
// country stays cheap.
type sparse[T any] struct {
	pages []*[pageLength]T
	blank T // the value of what was never written
}

func newSparse[T any](length int, blank T) sparse[T] {
	return sparse[T]{pages: make([]*[pageLength]T, length/pageLength+1), blank: blank}
}

func (s *sparse[T]) get(i uint32) T {
	if page := s.pages[i/pageLength]; page != nil {
		return page[i%pageLength]
	}
	return s.blank
}

// at returns an element for writing.
func (s *sparse[T]) at(i uint32) *T {
	page := s.pages[i/pageLength]
	if page == nil {
		page = s.addPage(i)
	}
	return &page[i%pageLength]
}

func (s *sparse[T]) addPage(i uint32) *[pageLength]T {
	page := new([pageLength]T)
	for k := range page {
		page[k] = s.blank
	}
	s.pages[i/pageLength] = page
	return page
}
