package live

import "spotwatch/internal/live/tile"

// Tile clusters the spots of one map tile that pass f. With no filter but ActiveAt, its cost does not grow with
// their number. With one, tested is about how many spots it had to look at.
func (m *Map) Tile(id tile.ID, f Filter) (_ tile.Tile, tested int) {
	spots := m.current.Load()
	grid, filter := tile.NewGrid(id), f.compile(&spots.itemCodec)
	corner, tileBits := key{Position: id.Corner()}, 2*int(id.Z)

	var gather func(n *node)
	gather = func(n *node) {
		if n == nil || corner.commonBits(n.sample) < min(n.shared, tileBits) || !filter.mayPass(n) {
			return
		}
		if inOneCell := n.shared >= tileBits+2*tile.CellZoom; inOneCell {
			if !filter.byTimeOnly {
				tested += n.Count
			}
			if sum := filter.aggregate(n); sum.Count > tile.MaxUnclustered {
				grid.Add(tile.Mark{Group: sum.Group})
				return
			} else if sum.Count == 0 {
				return
			}
		}
		for _, child := range n.children {
			gather(child)
		}
		for i := range n.items {
			if it := &n.items[i]; filter.passes(&it.listItem) && id.Contains(it.position) {
				grid.Add(tile.Mark{Group: tile.One(it.position, int(it.severity)), Spot: &it.entry.Spot})
			}
		}
	}
	gather(spots.byPlace)
	return grid.Tile(), tested
}
