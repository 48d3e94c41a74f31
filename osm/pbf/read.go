package pbf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// The reasons for which a file is refused.
var (
	ErrNotPBF      = errors.New("this is not an OpenStreetMap extract in the .osm.pbf format")
	ErrTruncated   = errors.New("the extract is cut short, as by a download that did not finish")
	ErrDamaged     = errors.New("the extract is damaged")
	ErrUnsupported = errors.New("this kind of .osm.pbf file cannot be read")
)

// The format's own limits on size. They bound the memory that any file can make a reader use.
const (
	maxHeaderBytes = 64 << 10
	maxBlockBytes  = 32 << 20
)

const (
	headerBlock = "OSMHeader"
	dataBlock   = "OSMData"
)

// Field numbers of BlobHeader, Blob and HeaderBlock.
const (
	typeField, sizeField                                    = 1, 3
	rawField, rawSizeField, zlibField, lzmaField, zstdField = 1, 2, 3, 4, 7
	requiredFeatureField                                    = 4
)

// knownFeatures are those that a file may require of its reader.
var knownFeatures = []string{"OsmSchema-V0.6", "DenseNodes"}

// Handler receives a file's elements, in the file's order. Kinds that have no function are skipped unread.
// An element and its slices are valid only during the call; its strings may be kept.
type Handler struct {
	Node     func(*Node)
	Way      func(*Way)
	Relation func(*Relation)
}

// Read passes every element of an extract to h. It fails with one of this package's errors, or with that of r or ctx.
// The format has no end mark, so a file that was cut exactly between two blocks reads as whole.
func Read(ctx context.Context, r io.Reader, h Handler) error {
	file := &fileReader{source: r}
	kind, data, err := file.next()
	switch {
	case file.sourceErr != nil:
		return file.sourceErr
	case kind != headerBlock:
		return ErrNotPBF
	case err != nil:
		return err
	}
	if err := checkFeatures(data); err != nil {
		return err
	}

	block := &blockReader{Handler: h}
	for ctx.Err() == nil {
		kind, data, err := file.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if kind != dataBlock {
			continue
		}
		if err := block.read(data); err != nil {
			return file.damaged(err)
		}
	}
	return ctx.Err()
}

func checkFeatures(header []byte) error {
	var unknown []byte
	err := eachField(header, func(f field) error {
		if f.id == requiredFeatureField && !slices.Contains(knownFeatures, string(f.bytes)) {
			unknown = f.bytes
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: its header cannot be read", ErrDamaged)
	}
	if unknown != nil {
		return fmt.Errorf("%w: it needs the feature %.40q; use a plain extract", ErrUnsupported, unknown)
	}
	return nil
}

// fileReader splits a file into its blocks.
type fileReader struct {
	source           io.Reader
	sourceErr        error
	blockStart, read int64
	stored, inflated bytes.Buffer
}

// next returns a block's type and content, which lasts until the next call. After the last block it returns io.EOF.
func (r *fileReader) next() (kind string, data []byte, err error) {
	r.blockStart = r.read
	prefix, err := r.take(4, 4)
	if errors.Is(err, ErrTruncated) && r.read == r.blockStart {
		return "", nil, io.EOF
	} else if err != nil {
		return "", nil, err
	}
	header, err := r.take(uint64(binary.BigEndian.Uint32(prefix)), maxHeaderBytes)
	if err != nil {
		return "", nil, err
	}

	var size uint64
	err = eachField(header, func(f field) error {
		switch f.id {
		case typeField:
			kind = string(f.bytes)
		case sizeField:
			size = f.number
		}
		return nil
	})
	if err != nil || kind == "" {
		return "", nil, r.damaged(errors.New("its header cannot be read"))
	}
	blob, err := r.take(size, maxBlockBytes)
	if err != nil {
		return kind, nil, err
	}
	if data, err = r.inflate(blob); err != nil && !errors.Is(err, ErrUnsupported) {
		err = r.damaged(err)
	}
	return kind, data, err
}

// take reads the next size bytes, which last until the next call.
func (r *fileReader) take(size, limit uint64) ([]byte, error) {
	if size > limit {
		return nil, r.damaged(fmt.Errorf("it claims %d bytes, where the format allows %d", size, limit))
	}
	r.stored.Reset()
	n, err := io.CopyN(&r.stored, r.source, int64(size))
	r.read += n
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%w: it ends at byte %d, inside a block", ErrTruncated, r.read)
	}
	r.sourceErr = err
	return r.stored.Bytes(), err
}

func (r *fileReader) inflate(blob []byte) (data []byte, err error) {
	err = eachField(blob, func(f field) error {
		switch {
		case f.id == rawField:
			data = f.bytes
		case f.id == zlibField:
			inflater, err := zlib.NewReader(bytes.NewReader(f.bytes))
			if err != nil {
				return err
			}
			r.inflated.Reset()
			if _, err := r.inflated.ReadFrom(io.LimitReader(inflater, maxBlockBytes+1)); err != nil {
				return err
			}
			data = r.inflated.Bytes()
		case lzmaField <= f.id && f.id <= zstdField:
			return fmt.Errorf("%w: its blocks must be compressed with zlib, as they usually are, or not at all", ErrUnsupported)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case data == nil:
		return nil, errors.New("it is empty")
	case len(data) > maxBlockBytes:
		return nil, fmt.Errorf("it unpacks to more than the %d bytes that the format allows", maxBlockBytes)
	}
	return data, nil
}

// damaged keeps only the text of cause, lest an io.EOF inside a block be taken for the end of the file.
func (r *fileReader) damaged(cause error) error {
	return fmt.Errorf("%w in the block at byte %d: %s", ErrDamaged, r.blockStart, cause.Error())
}
