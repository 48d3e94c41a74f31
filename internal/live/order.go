package live

import (
	"iter"
	"sync"
)

// inOrder yields the spots that q selects, with their places in the list. The B-tree by rank is quick when much of the map is
// selected, and the tree by place when little is, so it starts with the first and falls back on the second.
func (s *snapshot) inOrder(q Query) iter.Seq2[*Entry, Cursor] {
	return func(yield func(*Entry, Cursor) bool) {
		if sel := s.selection(q); sel.near != nil || !sel.readByRank(s, yield) {
			sel.mergeByPlace(s.byPlace, yield)
		}
	}
}

// readByRank goes down the whole map's ranking for as long as enough of it is selected. It reports whether it
// finished; if not, it leaves s.after at the place that it reached.
func (s *selection) readByRank(spots *snapshot, yield func(*Entry, Cursor) bool) (finished bool) {
	const missesPerHit = 40 // skipping this many costs about as much as finding one spot by place
	missesLeft := 2 * missesPerHit
	visit := func(it listItem) bool {
		if at, ok := s.locate(&it); ok {
			missesLeft += missesPerHit
			return yield(it.entry, at)
		}
		if missesLeft--; missesLeft == 0 {
			s.after = &Cursor{rank: it.rank()}
		}
		return missesLeft > 0
	}
	if s.after == nil {
		spots.byRank.Scan(visit)
	} else {
		spots.byRank.Ascend(listItem{severity: int8(s.after.rank.severity), id: s.after.rank.id}, visit)
	}
	return missesLeft > 0
}

var queues = sync.Pool{New: func() any { return new(queue) }}

// mergeByPlace is a best-first search: it opens a node only when nothing else in the queue can come before it.
func (s *selection) mergeByPlace(root *node, yield func(*Entry, Cursor) bool) {
	q := queues.Get().(*queue)
	defer func() {
		q.reset()
		queues.Put(q)
	}()
	s.offerNode(q, root)
	for len(*q) > 0 {
		switch next := q.pop(); {
		case next.index != unopened:
			if !yield(next.node.items[next.index].entry, next.at) {
				return
			}
			if s.near == nil {
				s.offerItems(q, next.node, next.index+1)
			}
		case next.node.isLeaf():
			s.offerItems(q, next.node, 0)
		default:
			s.offerNode(q, next.node.children[0])
			s.offerNode(q, next.node.children[1])
		}
	}
}

func (s *selection) offerNode(q *queue, n *node) {
	if at, ok := s.bound(n); ok {
		q.push(candidate{at: at, node: n, index: unopened})
	}
}

// offerItems queues a leaf's selected items, starting at an index. In rank order the leaf is already sorted,
// so the first stands in for the rest.
func (s *selection) offerItems(q *queue, leaf *node, from int) {
	for i := from; i < len(leaf.items); i++ {
		if at, ok := s.locate(&leaf.items[i].listItem); ok {
			q.push(candidate{at: at, node: leaf, index: i})
			if s.near == nil {
				return
			}
		}
	}
}
