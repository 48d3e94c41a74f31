package live_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/live/tile"
)

func TestTilesEqualAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		spots := w.all()
		for range 150 {
			id, filter := tile.At(tile.Project(w.point()), w.Uint32N(tile.MaxZoom+1)), w.filter()
			grid, count := tile.NewGrid(id), 0
			for i, s := range spots {
				if at := tile.Project(s.Point()); passes(s, filter) && id.Contains(at) {
					grid.Add(tile.Mark{Group: tile.One(at, s.Severity), Spot: &spots[i]})
					count++
				}
			}

			got, _ := w.Tile(id, filter)
			require.Equal(t, grid.Tile(), got, "%+v %+v", id, filter)
			for _, mark := range got.Marks {
				count -= mark.Count
			}
			require.Zero(t, count)
		}
	})
}
