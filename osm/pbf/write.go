package pbf

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zlib"
	"google.golang.org/protobuf/encoding/protowire"
)

const elementsPerBlock = 8000

// Writer writes an extract. Other programs expect nodes, then ways, then relations, each in the order of their ids.
type Writer struct {
	out      io.Writer
	err      error
	deflater *zlib.Writer

	// The block so far, whose elements are all of one kind.
	kind, count int
	stringIDs   map[string]uint64
	strings     message
	group       message
	ids         deltas
	lats, lngs  deltas
	nodeTags    []byte
}

// NewWriter starts an extract. Close finishes it.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out, deflater: zlib.NewWriter(nil), stringIDs: map[string]uint64{}}
	var header message
	for _, feature := range knownFeatures {
		header = header.bytes(requiredFeatureField, []byte(feature))
	}
	w.writeBlock(headerBlock, header)
	return w
}

// Node adds a node.
func (w *Writer) Node(n *Node) {
	w.begin(denseField)
	w.ids.add(n.ID)
	w.lats.add(int64(n.Lat))
	w.lngs.add(int64(n.Lng))
	for _, tag := range n.Tags {
		w.nodeTags = w.appendString(w.appendString(w.nodeTags, tag.Key), tag.Value)
	}
	w.nodeTags = append(w.nodeTags, 0)
}

// Way adds a way.
func (w *Writer) Way(way *Way) {
	w.begin(wayField)
	var refs deltas
	for _, id := range way.Nodes {
		refs.add(id)
	}
	w.group = w.group.bytes(wayField, w.element(way.ID, way.Tags).bytes(refsField, refs.packed))
}

// Relation adds a relation.
func (w *Writer) Relation(r *Relation) {
	w.begin(relationField)
	var (
		roles, types []byte
		ids          deltas
	)
	for _, member := range r.Members {
		roles, types = w.appendString(roles, member.Role), append(types, byte(member.Type))
		ids.add(member.ID)
	}
	element := w.element(r.ID, r.Tags).bytes(rolesField, roles).bytes(memberIDsField, ids.packed).bytes(typesField, types)
	w.group = w.group.bytes(relationField, element)
}

// Close writes the last block, and returns the first error of any write.
func (w *Writer) Close() error {
	w.flush()
	return w.err
}

func (w *Writer) begin(kind int) {
	if kind != w.kind || w.count == elementsPerBlock {
		w.flush()
	}
	w.kind = kind
	w.count++
}

func (w *Writer) element(id int64, tags Tags) message {
	var keys, values []byte
	for _, tag := range tags {
		keys, values = w.appendString(keys, tag.Key), w.appendString(values, tag.Value)
	}
	return message{}.number(idField, uint64(id)).bytes(keysField, keys).bytes(valuesField, values)
}

// appendString appends the index of s in the block's table, where index 0 is reserved.
func (w *Writer) appendString(packed []byte, s string) []byte {
	id, known := w.stringIDs[s]
	if !known {
		id = uint64(len(w.stringIDs) + 1)
		w.stringIDs[s], w.strings = id, w.strings.bytes(1, []byte(s))
	}
	return binary.AppendUvarint(packed, id)
}

func (w *Writer) flush() {
	if w.count == 0 {
		return
	}
	if w.kind == denseField {
		w.group = w.group.bytes(denseField, message{}.bytes(idField, w.ids.packed).
			bytes(latField, w.lats.packed).bytes(lngField, w.lngs.packed).bytes(denseTagsField, w.nodeTags))
	}
	table := append(message{}.bytes(1, nil), w.strings...)
	w.writeBlock(dataBlock, message{}.bytes(stringsField, table).bytes(groupField, w.group))
	*w = Writer{out: w.out, err: w.err, deflater: w.deflater, stringIDs: map[string]uint64{}}
}

func (w *Writer) writeBlock(kind string, data []byte) {
	if w.err != nil {
		return
	}
	var deflated bytes.Buffer
	w.deflater.Reset(&deflated)
	_, _ = w.deflater.Write(data) // a buffer cannot fail
	_ = w.deflater.Close()
	blob := message{}.number(rawSizeField, uint64(len(data))).bytes(zlibField, deflated.Bytes())
	header := message{}.bytes(typeField, []byte(kind)).number(sizeField, uint64(len(blob)))
	_, w.err = w.out.Write(append(append(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header...), blob...))
}

// message is an encoded protocol buffer message. Its methods append a field.
type message []byte

func (m message) number(id protowire.Number, n uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, id, protowire.VarintType), n)
}

func (m message) bytes(id protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, id, protowire.BytesType), data)
}

// deltas is a packed list that holds each value as its difference from the one before.
type deltas struct {
	packed []byte
	last   int64
}

func (d *deltas) add(n int64) { d.packed, d.last = binary.AppendVarint(d.packed, n-d.last), n }
