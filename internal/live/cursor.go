package live

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"

	"spotwatch/geo"
	"spotwatch/internal/i18n"
)

// Cursor is a place in a list's order. It stays valid when the spot that stood there changes or goes.
type Cursor struct {
	meters float64 // from Query.Near, or 0
	rank   rank
}

func (c *Cursor) before(other *Cursor) bool {
	if c.meters != other.meters {
		return c.meters < other.meters
	}
	return c.rank.compare(other.rank) < 0
}

// Encode returns c as opaque text, safe in a URL. near is that of the query that c came from.
func (c *Cursor) Encode(near *geo.Point) string {
	raw := binary.BigEndian.AppendUint64(nil, math.Float64bits(c.meters))
	raw = binary.BigEndian.AppendUint64(raw, uint64(c.rank.id))
	raw = append(raw, byte(c.rank.severity))

	// The checksum catches a cursor that was damaged, or carried to a list in another order.
	checked := raw
	if near != nil {
		checked = binary.BigEndian.AppendUint64(checked, math.Float64bits(near.Lat))
		checked = binary.BigEndian.AppendUint64(checked, math.Float64bits(near.Lng))
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(raw, crc32.ChecksumIEEE(checked)))
}

var errCursor = i18n.M("api.issue.listCursor")

// ParseCursor undoes [Cursor.Encode]. Its error does not repeat the input.
func ParseCursor(text string, near *geo.Point) (*Cursor, error) {
	const size = 8 + 8 + 1 + crc32.Size
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) != size {
		return nil, errCursor
	}
	c := &Cursor{
		meters: math.Float64frombits(binary.BigEndian.Uint64(raw)),
		rank:   rank{id: int64(binary.BigEndian.Uint64(raw[8:])), severity: int(raw[16])},
	}
	if c.Encode(near) != text {
		return nil, errCursor
	}
	return c, nil
}
