package graph

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// ErrFormat means that the bytes are damaged, or were written by a version with another layout.
var ErrFormat = errors.New("the stored roads are damaged, or from another version of Spotwatch")

// formatName must change whenever the layout, or the order of classes or modes, does.
const formatName = "spotwatch roads 1\n"

// column is one stored array.
type column interface {
	length() int
	write(io.Writer) error
	read(r io.Reader, length int) error
}

// array is a column of fixed-size values. It goes in pieces, as encoding/binary copies all that it is given.
type array[T any] struct{ values *[]T }

const pieceLength = 1 << 14

func columnOf[T any](values *[]T) column { return array[T]{values} }

func (a array[T]) length() int { return len(*a.values) }

func (a array[T]) write(w io.Writer) error {
	for piece := range slices.Chunk(*a.values, pieceLength) {
		if err := binary.Write(w, binary.LittleEndian, piece); err != nil {
			return err
		}
	}
	return nil
}

func (a array[T]) read(r io.Reader, length int) error {
	*a.values = make([]T, length)
	for piece := range slices.Chunk(*a.values, pieceLength) {
		if err := binary.Read(r, binary.LittleEndian, piece); err != nil {
			return err
		}
	}
	return nil
}

func (s *stored) columns() []column {
	return []column{
		columnOf(&s.lats), columnOf(&s.lngs), columnOf(&s.barriers), columnOf(&s.tails), columnOf(&s.bearings),
		columnOf(&s.meters), columnOf(&s.kindIDs), columnOf(&s.nameIDs), columnOf(&s.shapeStart),
		columnOf(&s.connected[atStart]), columnOf(&s.connected[atFinish]),
		columnOf(&s.kinds), columnOf(&s.shapes), columnOf(&s.names), columnOf(&s.nameStart), columnOf(&s.restrictions),
	}
}

// Encode writes the format's name, the columns' lengths, a checksum, the columns and a second checksum.
// The first lets Decode trust the lengths before it takes memory for them.
func (g *Graph) Encode(w io.Writer) error {
	sum, buffered := crc32.NewIEEE(), bufio.NewWriter(w) // keeps its first error for Flush
	out := io.MultiWriter(buffered, sum)
	header := []byte(formatName)
	for _, c := range g.columns() {
		header = binary.LittleEndian.AppendUint32(header, uint32(c.length()))
	}
	_, _ = out.Write(binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(header)))
	for _, c := range g.columns() {
		if err := c.write(out); err != nil {
			return err
		}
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
		if err := c.read(in, int(binary.LittleEndian.Uint32(header[len(formatName)+4*i:]))); err != nil {
			return err
		}
	}
	return checkSum()
}
