package streets

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
)

func TestTheSeedDecidesTheExtract(t *testing.T) {
	extract := func(seed uint64) []byte {
		var file bytes.Buffer
		require.NoError(t, Town(seed, Kampala).WritePBF(&file))
		return file.Bytes()
	}
	assert.True(t, bytes.Equal(extract(1), extract(1)))
	assert.False(t, bytes.Equal(extract(1), extract(2)))
}

func TestAFailedWriteIsReported(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/town.osm.pbf")
	require.NoError(t, err)
	require.NoError(t, file.Close())
	assert.ErrorIs(t, Town(1, Kampala).WritePBF(file), os.ErrClosed)
}

func TestATownHasEveryKindOfRoadAndPlace(t *testing.T) {
	roads, places := Town(1, Kampala).Features()
	kinds := map[string]bool{}
	for _, r := range roads {
		kinds[r.Class] = true
	}
	for _, p := range places {
		kinds[p.Kind] = true
		require.NotEmpty(t, p.Name)
	}
	for _, kind := range []string{"primary", "secondary", "tertiary", "residential", "footway", "city", "suburb", "school"} {
		assert.True(t, kinds[kind], kind)
	}
}

func TestACountrysMainRoadsAreOneNetworkInsideItsBounds(t *testing.T) {
	country := Country(1, geo.Box{West: 32.4, South: 0.1, East: 33.1, North: 0.9}, Kampala)
	require.Len(t, country.towns, 4)

	var lastNode int64
	neighbours := map[int64][]int64{}
	country.generate(output{
		node: func(n node, _ tags) {
			if n.id <= lastNode || !country.Bounds.Contains(n.Point) {
				require.Fail(t, "a node is out of order or out of bounds", "%v", n)
			}
			lastNode = n.id
		},
		way: func(_ int64, nodes []node, t tags) {
			if class := t.get("highway"); class == "trunk" || class == "primary" || class == "secondary" {
				for i := 1; i < len(nodes); i++ {
					a, b := nodes[i-1].id, nodes[i].id
					neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
				}
			}
		},
	})

	require.Contains(t, neighbours, lastNode, "the last node is on a highway")
	for queue := []int64{lastNode}; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, neighbours[queue[0]]...)
		delete(neighbours, queue[0])
	}
	assert.Zero(t, len(neighbours), "nodes that were not reached")
}
