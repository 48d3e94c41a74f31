package live

// candidate is one item of a leaf, or a whole node, that waits for its turn in a list.
type candidate struct {
	at    Cursor
	node  *node
	index int // of the item, or unopened
}

const unopened = -1

// queue is a binary heap, earliest place first. container/heap would allocate on every push and pop.
type queue []candidate

func (q *queue) push(c candidate) {
	*q = append(*q, c)
	heap, i := *q, len(*q)-1
	for parent := (i - 1) / 2; i > 0 && c.at.before(&heap[parent].at); parent = (i - 1) / 2 {
		heap[i], i = heap[parent], parent
	}
	heap[i] = c
}

func (q *queue) pop() candidate {
	heap, size := *q, len(*q)-1
	first, last := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && heap[child+1].at.before(&heap[child].at) {
			child++
		}
		if !heap[child].at.before(&last.at) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], heap[size] = last, candidate{}
	*q = heap[:size]
	return first
}

// reset empties q, and lets go of the nodes, which may belong to a tree that has been replaced.
func (q *queue) reset() {
	clear(*q)
	*q = (*q)[:0]
}
