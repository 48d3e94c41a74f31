package pbf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
)

type extract struct {
	nodes     []Node
	ways      []Way
	relations []Relation
}

func sample(nodes int) extract {
	e := extract{
		ways: []Way{{ID: 7, Nodes: []int64{3, 1, 1 << 40}, Tags: Tags{{"highway", "primary"}, {"name", "Ggaba Road"}}}, {ID: 8}},
		relations: []Relation{{
			ID: 9, Tags: Tags{{"type", "restriction"}},
			Members: []Member{{WayMember, 7, "from"}, {NodeMember, 3, "via"}, {RelationMember, 2, ""}},
		}},
	}
	for i := range nodes {
		e.nodes = append(e.nodes, Node{ID: int64(3*i - 2), Position: Position{Lat: int32(-i * 1001), Lng: int32(1_800_000_000 * (i%3 - 1))}})
	}
	e.nodes[1].Tags = Tags{{"barrier", "gate"}, {"", "ሰፈር"}}
	return e
}

func (e extract) encode(t testing.TB) []byte {
	var file bytes.Buffer
	w := NewWriter(&file)
	for _, n := range e.nodes {
		w.Node(&n)
	}
	for _, way := range e.ways {
		w.Way(&way)
	}
	for _, r := range e.relations {
		w.Relation(&r)
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

func decode(file []byte) (e extract, err error) {
	err = Read(context.Background(), bytes.NewReader(file), Handler{
		Node: func(n *Node) { e.nodes = append(e.nodes, Node{n.ID, n.Position, append(Tags(nil), n.Tags...)}) },
		Way: func(w *Way) {
			e.ways = append(e.ways, Way{w.ID, append([]int64(nil), w.Nodes...), append(Tags(nil), w.Tags...)})
		},
		Relation: func(r *Relation) {
			e.relations = append(e.relations, Relation{r.ID, slices.Clone(r.Members), slices.Clone(r.Tags)})
		},
	})
	return e, err
}

// framed returns a block with that blob.
func framed(kind string, blob message) []byte {
	header := message{}.bytes(typeField, []byte(kind)).number(sizeField, uint64(len(blob)))
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header, blob)
}

// fileOf returns a file with one uncompressed data block.
func fileOf(block []byte) []byte {
	return append(framed(headerBlock, message{}.bytes(rawField, nil)), framed(dataBlock, message{}.bytes(rawField, block))...)
}

func groupOf(kind protowire.Number, element message) message {
	return message{}.bytes(groupField, message{}.bytes(kind, element))
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	want := sample(2*elementsPerBlock + 1)
	got, err := decode(want.encode(t))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestPlainNodesWithTheirOwnScale(t *testing.T) {
	node := message{}.number(idField, 10).number(keysField, 1).number(valuesField, 1).number(latField, 3).number(lngField, 8)
	table := message{}.bytes(1, nil).bytes(1, []byte("a"))
	got, err := decode(fileOf(groupOf(nodeField, node).bytes(stringsField, table).number(granularityField, 1000).number(lngOffsetField, 500)))
	require.NoError(t, err)
	assert.Equal(t, []Node{{ID: 5, Position: Position{Lat: -20, Lng: 45}, Tags: Tags{{"a", "a"}}}}, got.nodes)
}

func TestAFileCutInsideABlockIsRefused(t *testing.T) {
	file, whole := sample(3).encode(t), 0
	for length := len(framed(headerBlock, nil)); length < len(file); length++ {
		if _, err := decode(file[:length]); err == nil {
			whole++
		} else {
			require.ErrorIs(t, err, ErrTruncated, "at %d", length)
		}
	}
	assert.Equal(t, 3, whole, "the cuts after the header, the nodes and the ways")
}

func TestBadFiles(t *testing.T) {
	good := sample(3).encode(t)
	flipped := slices.Clone(good)
	flipped[len(flipped)-10] ^= 1
	var bomb bytes.Buffer
	NewWriter(&bomb).writeBlock(dataBlock, make([]byte, maxBlockBytes+1))
	huge := message{}.bytes(typeField, []byte(dataBlock)).number(sizeField, 1<<40)

	for name, test := range map[string]struct {
		file []byte
		want error
		text string
	}{
		"empty":          {nil, ErrNotPBF, ""},
		"XML":            {[]byte(`<?xml version="1.0"?><osm/>`), ErrNotPBF, ""},
		"zeros":          {make([]byte, 100), ErrNotPBF, ""},
		"no header":      {framed(dataBlock, message{}.bytes(rawField, nil)), ErrNotPBF, ""},
		"a history file": {framed(headerBlock, message{}.bytes(rawField, message{}.bytes(requiredFeatureField, []byte("HistoricalInformation")))), ErrUnsupported, "Historical"},
		"zstd":           {framed(headerBlock, message{}.bytes(zstdField, []byte{1})), ErrUnsupported, "zlib"},
		"a flipped bit":  {flipped, ErrDamaged, "at byte"},
		"a tail of zeros, as a download that was given its full size first leaves": {append(slices.Clone(good), make([]byte, 64)...), ErrDamaged, "header"},
		"a block that unpacks too far":                                             {bomb.Bytes(), ErrDamaged, "unpacks"},
		"a block that claims a terabyte":                                           {slices.Concat(good, []byte{0, 0, 0, byte(len(huge))}, huge), ErrDamaged, "claims"},
		"a missing text":                                                           {fileOf(groupOf(wayField, message{}.number(idField, 1).number(keysField, 4).number(valuesField, 4))), ErrDamaged, "text"},
		"a node with no longitude":                                                 {fileOf(groupOf(denseField, message{}.number(idField, 1).number(latField, 1))), ErrDamaged, "length"},
		"a node past the pole":                                                     {fileOf(groupOf(denseField, message{}.number(idField, 1).number(latField, 1<<31).number(lngField, 0))), ErrDamaged, "Earth"},
	} {
		_, err := decode(test.file)
		require.ErrorIs(t, err, test.want, name)
		assert.ErrorContains(t, err, test.text, name)
	}
}

func TestTheSourcesErrorIsKept(t *testing.T) {
	file, broken := sample(3).encode(t), errors.New("connection reset")
	for _, length := range []int{0, len(file) - 5} {
		source := io.MultiReader(bytes.NewReader(file[:length]), iotest.ErrReader(broken))
		assert.ErrorIs(t, Read(t.Context(), source, Handler{}), broken)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, Read(ctx, bytes.NewReader(file), Handler{}), context.Canceled)
}

// FuzzRead tries each input as a whole file, and as a block's content, which no checksum then shields.
func FuzzRead(f *testing.F) {
	file := sample(3).encode(f)
	f.Add(file)
	for blocks := (&fileReader{source: bytes.NewReader(file)}); ; {
		_, block, err := blocks.next()
		if err != nil {
			break
		}
		f.Add(slices.Clone(block))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, fileOf(data)} {
			e, err := decode(file)
			if err != nil {
				known := []error{ErrNotPBF, ErrTruncated, ErrDamaged, ErrUnsupported}
				require.True(t, slices.ContainsFunc(known, func(k error) bool { return errors.Is(err, k) }), err)
			}
			for _, n := range e.nodes {
				require.True(t, n.Point().Valid())
			}
		}
	})
}
