package graph

import "math"

var infinity = float32(math.Inf(1))

// queue is a 4-ary min-heap of ids by cost. Searches spend most of their time here, where container/heap would allocate.
// An entry holds the cost's bits above the id, since floats that are not negative sort as their bits do.
// Its two lowest bits are free, so ids must be below 2³⁰.
type queue []uint64

func (q *queue) push(cost float32, id uint32) {
	entry := uint64(math.Float32bits(cost))<<32 | uint64(id)<<2
	*q = append(*q, entry)
	heap, i := *q, len(*q)-1
	for ; i > 0 && heap[(i-1)/4] > entry; i = (i - 1) / 4 {
		heap[i] = heap[(i-1)/4]
	}
	heap[i] = entry
}

// least is the lowest cost, which is infinite if the queue is empty.
func (q queue) least() float32 {
	if len(q) == 0 {
		return infinity
	}
	return math.Float32frombits(uint32(q[0] >> 32))
}

func (q *queue) pop() (cost float32, id uint32) {
	heap := *q
	cost, id = heap.least(), uint32(heap[0])>>2
	last := len(heap) - 1
	entry, i := heap[last], 0
	for first := 1; first < last; first = 4*i + 1 {
		// Each child is tagged with its place in the row, so that finding the least takes no branch to mispredict.
		// The entry that is moving pads a short row.
		child := min(heap[first], heap[min(first+1, last)]|1, heap[min(first+2, last)]|2, heap[min(first+3, last)]|3)
		if child >= entry {
			break
		}
		heap[i], i = child&^3, first+int(child&3)
	}
	heap[i] = entry
	*q = (*q)[:last]
	return cost, id
}
