package streets

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/zlib"
	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers in this file are those of https://wiki.openstreetmap.org/wiki/PBF_Format.

const elementsPerBlock = 8000

// WriteFile writes the map to path as an .osm.pbf extract.
func (m Map) WriteFile(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(m.WritePBF(file), file.Close())
}

// WritePBF streams the map as an .osm.pbf extract. All nodes must come before the ways, so it generates the map twice.
func (m Map) WritePBF(w io.Writer) error {
	compressor, err := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	if err != nil {
		return err
	}
	e := &encoder{w: w, compressor: compressor}
	e.startBlock()

	nanodegrees := func(degrees float64) uint64 { return protowire.EncodeZigZag(int64(degrees * 1e9)) }
	box := message{}.number(1, nanodegrees(m.Bounds.West)).number(2, nanodegrees(m.Bounds.East)).
		number(3, nanodegrees(m.Bounds.North)).number(4, nanodegrees(m.Bounds.South))
	e.writeBlob("OSMHeader", message{}.bytes(1, box).text(4, "OsmSchema-V0.6").text(4, "DenseNodes").
		text(5, "Sort.Type_then_ID").text(16, "spotwatch"))

	m.generate(output{node: e.addNode, way: func(int64, []node, tags) {}})
	e.flush()
	restrictions := m.generate(output{node: func(node, tags) {}, way: e.addWay})
	e.flush()
	for i, r := range restrictions {
		e.addRestriction(int64(i+1), r)
	}
	e.flush()
	return e.err
}

// encoder gathers elements of one kind into a block, and writes the block when it is full.
type encoder struct {
	w          io.Writer
	err        error // the first that w returned
	compressor *zlib.Writer
	block
}

type block struct {
	elements    int
	stringIDs   map[string]uint64
	stringTable message
	group       message // ways or relations

	// Nodes are stored by column.
	ids, lats, lngs deltas
	nodeTags        []byte
}

func (e *encoder) startBlock() {
	e.block = block{stringIDs: map[string]uint64{}}
	e.appendString(nil, "") // String 0 is reserved: it ends a node's tags.
}

// appendString appends the index of s in the block's string table to list.
func (e *encoder) appendString(list []byte, s string) []byte {
	id, known := e.stringIDs[s]
	if !known {
		id = uint64(len(e.stringIDs))
		e.stringIDs[s], e.stringTable = id, e.stringTable.text(1, s)
	}
	return protowire.AppendVarint(list, id)
}

func (e *encoder) addNode(n node, t tags) {
	e.ids.add(n.id)
	e.lats.add(int64(math.Round(n.Lat * unitsPerDegree)))
	e.lngs.add(int64(math.Round(n.Lng * unitsPerDegree)))
	for _, s := range t {
		e.nodeTags = e.appendString(e.nodeTags, s)
	}
	e.nodeTags = append(e.nodeTags, 0)
	e.countElement()
}

func (e *encoder) addWay(id int64, nodes []node, t tags) {
	var refs deltas
	for _, n := range nodes {
		refs.add(n.id)
	}
	e.group = e.group.bytes(3, e.element(id, t).bytes(8, refs.packed))
	e.countElement()
}

func (e *encoder) addRestriction(id int64, r restriction) {
	const nodeMember, wayMember = 0, 1
	var members deltas
	members.add(r.fromWay)
	members.add(r.viaNode)
	members.add(r.toWay)
	roles := e.appendString(e.appendString(e.appendString(nil, "from"), "via"), "to")
	e.group = e.group.bytes(4, e.element(id, tags{"type", "restriction", "restriction", "no_right_turn"}).
		bytes(8, roles).bytes(9, members.packed).bytes(10, []byte{wayMember, nodeMember, wayMember}))
	e.countElement()
}

// element encodes the fields that ways and relations share.
func (e *encoder) element(id int64, t tags) message {
	var keys, values []byte
	for i := 0; i < len(t); i += 2 {
		keys, values = e.appendString(keys, t[i]), e.appendString(values, t[i+1])
	}
	return message{}.number(1, uint64(id)).bytes(2, keys).bytes(3, values)
}

func (e *encoder) countElement() {
	if e.elements++; e.elements == elementsPerBlock {
		e.flush()
	}
}

func (e *encoder) flush() {
	if e.elements == 0 {
		return
	}
	if len(e.ids.packed) > 0 {
		e.group = e.group.bytes(2, message{}.bytes(1, e.ids.packed).bytes(8, e.lats.packed).bytes(9, e.lngs.packed).bytes(10, e.nodeTags))
	}
	e.writeBlob("OSMData", message{}.bytes(1, e.stringTable).bytes(2, e.group))
	e.startBlock()
}

func (e *encoder) writeBlob(kind string, content message) {
	if e.err != nil {
		return
	}
	var compressed bytes.Buffer // Writing to it cannot fail.
	e.compressor.Reset(&compressed)
	_, _ = e.compressor.Write(content)
	_ = e.compressor.Close()

	blob := message{}.number(2, uint64(len(content))).bytes(3, compressed.Bytes())
	header := message{}.text(1, kind).number(3, uint64(len(blob)))
	_, e.err = e.w.Write(append(append(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header...), blob...))
}

// message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) number(field protowire.Number, n uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), n)
}

func (m message) bytes(field protowire.Number, b []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), b)
}

func (m message) text(field protowire.Number, s string) message { return m.bytes(field, []byte(s)) }

// deltas is a packed list that stores each number as its difference from the one before.
type deltas struct {
	packed []byte
	last   int64
}

func (d *deltas) add(n int64) {
	d.packed, d.last = protowire.AppendVarint(d.packed, protowire.EncodeZigZag(n-d.last)), n
}
