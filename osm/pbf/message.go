package pbf

import "google.golang.org/protobuf/encoding/protowire"

// field is one field of a protocol buffer message. It holds a number or bytes, according to its wire type.
type field struct {
	id     protowire.Number
	number uint64
	bytes  []byte
}

// eachField calls visit with the fields of a message, until one fails.
func eachField(data []byte, visit func(field) error) error {
	for len(data) > 0 {
		id, wireType, length := protowire.ConsumeField(data)
		if length < 0 {
			return protowire.ParseError(length)
		}
		_, _, tagLength := protowire.ConsumeTag(data)
		f := field{id: id}
		if value := data[tagLength:length]; wireType == protowire.BytesType {
			f.bytes, _ = protowire.ConsumeBytes(value)
		} else if wireType == protowire.VarintType {
			f.number, _ = protowire.ConsumeVarint(value)
		}
		if err := visit(f); err != nil {
			return err
		}
		data = data[length:]
	}
	return nil
}

// appendTo appends the values of a repeated field, whether it is packed or not.
func (f field) appendTo(values []int64) ([]int64, error) {
	if f.bytes == nil {
		return append(values, int64(f.number)), nil
	}
	for packed := f.bytes; len(packed) > 0; {
		n, length := protowire.ConsumeVarint(packed)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		packed = packed[length:]
		if values = append(values, int64(n)); len(values) > maxListLength {
			return nil, errLongList
		}
	}
	return values, nil
}

// accumulate turns zigzag-encoded differences into the values themselves, in place.
func accumulate(deltas []int64) []int64 {
	var sum int64
	for i, delta := range deltas {
		sum += protowire.DecodeZigZag(uint64(delta))
		deltas[i] = sum
	}
	return deltas
}
