package pbf

import (
	"errors"

	"github.com/paulmach/protoscan"
)

// field is one field of a protocol buffer message. It holds a number or bytes, according to its wire type.
type field struct {
	id     int
	number uint64
	bytes  []byte
}

// eachField calls visit with the fields of a message, until one fails.
func eachField(data []byte, visit func(field) error) error {
	message := protoscan.New(data)
	for message.Next() {
		f := field{id: message.FieldNumber()}
		var err error
		switch message.WireType() {
		case protoscan.WireTypeVarint:
			f.number, err = message.Varint64()
		case protoscan.WireTypeLengthDelimited:
			f.bytes, err = message.Bytes()
		case protoscan.WireType64bit:
			f.number, err = message.Fixed64()
		case protoscan.WireType32bit:
			_, err = message.Fixed32()
		default:
			err = errors.New("unknown wire type")
		}
		if err == nil {
			err = visit(f)
		}
		if err != nil {
			return err
		}
	}
	return message.Err()
}

// signed undoes the zigzag encoding of a sint64.
func signed(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// appendTo appends the values of a repeated field, whether it is packed or not.
func (f field) appendTo(values []int64) ([]int64, error) {
	if f.bytes == nil {
		return append(values, int64(f.number)), nil
	}
	var packed protoscan.Iterator
	for packed.Data = f.bytes; packed.HasNext(); {
		n, err := packed.Int64()
		if err != nil {
			return nil, err
		}
		if values = append(values, n); len(values) > maxListLength {
			return nil, errLongList
		}
	}
	return values, nil
}

// accumulate turns zigzag-encoded differences into the values themselves, in place.
func accumulate(deltas []int64) []int64 {
	var sum int64
	for i, delta := range deltas {
		sum += signed(uint64(delta))
		deltas[i] = sum
	}
	return deltas
}
