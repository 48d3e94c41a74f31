package streets

import (
	"errors"
	"io"
	"os"

	"spotwatch/osm/pbf"
)

// WriteFile writes the map to path as an .osm.pbf extract.
func (m Map) WriteFile(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(m.WritePBF(file), file.Close())
}

// WritePBF streams the map as an .osm.pbf extract. All nodes must come before the ways, so it generates the map twice.
func (m Map) WritePBF(out io.Writer) error {
	w := pbf.NewWriter(out)
	writeNode := func(n node, t tags) {
		w.Node(&pbf.Node{ID: n.id, Position: pbf.At(n.Point), Tags: t.pairs()})
	}
	writeWay := func(id int64, nodes []node, t tags) {
		ids := make([]int64, len(nodes))
		for i, n := range nodes {
			ids[i] = n.id
		}
		w.Way(&pbf.Way{ID: id, Nodes: ids, Tags: t.pairs()})
	}
	m.generate(output{node: writeNode, way: func(int64, []node, tags) {}})
	for i, r := range m.generate(output{node: func(node, tags) {}, way: writeWay}) {
		w.Relation(&pbf.Relation{
			ID:   int64(i + 1),
			Tags: tags{"type", "restriction", "restriction", "no_right_turn"}.pairs(),
			Members: []pbf.Member{
				{Type: pbf.WayMember, ID: r.fromWay, Role: "from"},
				{Type: pbf.NodeMember, ID: r.viaNode, Role: "via"},
				{Type: pbf.WayMember, ID: r.toWay, Role: "to"},
			},
		})
	}
	return w.Close()
}
