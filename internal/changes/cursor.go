package changes

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

// Cursor is how far a client has followed the log. The zero value is a client that has nothing yet.
type Cursor struct {
	spot.LogPosition
	// Hour is when the client last knew of every removal, in hours since 1970. The position cannot tell:
	// a first sync passes through old positions, and a quiet map stays at one.
	Hour uint32
}

func hourOf(t time.Time) uint32 { return uint32(t.Unix() / 3600) }

func (c Cursor) expired(now time.Time) bool {
	return hourOf(now.Add(-spot.CursorLifetime)) > c.Hour
}

// ParseCursor reads what [Cursor.String] wrote.
func ParseCursor(text string) (Cursor, error) {
	var c Cursor
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if n, _ := binary.Decode(raw, binary.BigEndian, &c); err != nil || n == 0 || n != len(raw) {
		return Cursor{}, i18n.M("api.issue.cursor")
	}
	return c, nil
}

func (c Cursor) String() string {
	raw, _ := binary.Append(nil, binary.BigEndian, c) // it fails only for types of no fixed size
	return base64.RawURLEncoding.EncodeToString(raw)
}
