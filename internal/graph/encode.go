package graph

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"reflect"
)

// ErrFormat means that the bytes are damaged, or were written by a version with another layout.
var ErrFormat = errors.New("the stored roads are damaged, or from another version of Spotwatch")

// formatName must change whenever the layout, or the order of classes or modes, does.
const formatName = "spotwatch roads 1\n"

// columns returns the stored slices, in their order in the format.
func (s *stored) columns() (columns []reflect.Value) {
	for _, slice := range []any{
		&s.lats, &s.lngs, &s.barriers, &s.tails, &s.bearings, &s.meters, &s.kindIDs, &s.nameIDs, &s.shapeStart,
		&s.connected[atStart], &s.connected[atFinish], &s.kinds, &s.shapes, &s.names, &s.nameStart, &s.restrictions,
	} {
		columns = append(columns, reflect.ValueOf(slice).Elem())
	}
	return columns
}

// eachChunk visits every column a little at a time, since encoding/binary copies all that it is given.
func (s *stored) eachChunk(visit func(chunk any) error) error {
	const chunkLength = 1 << 14
	for _, column := range s.columns() {
		for i := 0; i < column.Len(); i += chunkLength {
			if err := visit(column.Slice(i, min(i+chunkLength, column.Len())).Interface()); err != nil {
				return err
			}
		}
	}
	return nil
}

// Encode writes the format's name, the columns' lengths, a checksum, the columns and a second checksum.
// The first lets Decode trust the lengths before it takes memory for them.
func (g *Graph) Encode(w io.Writer) error {
	sum, buffered := crc32.NewIEEE(), bufio.NewWriter(w) // keeps its first error for Flush
	out := io.MultiWriter(buffered, sum)
	header := []byte(formatName)
	for _, c := range g.columns() {
		header = binary.LittleEndian.AppendUint32(header, uint32(c.Len()))
	}
	_, _ = out.Write(binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(header)))
	if err := g.eachChunk(func(chunk any) error { return binary.Write(out, binary.LittleEndian, chunk) }); err != nil {
		return err
	}
	_, _ = buffered.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return buffered.Flush()
}

// Decode reads what Encode wrote, and not a byte more. It fails with ErrFormat, or with the error of r.
func Decode(r io.Reader) (*Graph, error) {
	g := new(Graph)
	if err := g.read(r); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, ErrFormat
	} else if err != nil {
		return nil, err
	}
	g.index()
	g.indexRestrictions()
	return g, nil
}

func (s *stored) read(r io.Reader) error {
	sum, columns := crc32.NewIEEE(), s.columns()
	in := io.TeeReader(r, sum)
	checkSum := func() error {
		want, got := sum.Sum32(), uint32(0)
		if err := binary.Read(in, binary.LittleEndian, &got); err != nil || got == want {
			return err
		}
		return ErrFormat
	}

	header := make([]byte, len(formatName)+4*len(columns))
	if _, err := io.ReadFull(in, header); err != nil {
		return err
	}
	if string(header[:len(formatName)]) != formatName {
		return ErrFormat
	}
	if err := checkSum(); err != nil {
		return err
	}
	for i, c := range columns {
		length := int(binary.LittleEndian.Uint32(header[len(formatName)+4*i:]))
		c.Set(reflect.MakeSlice(c.Type(), length, length))
	}
	if err := s.eachChunk(func(chunk any) error { return binary.Read(in, binary.LittleEndian, chunk) }); err != nil {
		return err
	}
	return checkSum()
}
