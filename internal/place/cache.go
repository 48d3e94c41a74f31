package place

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"time"

	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

const (
	freshFor = 30 * 24 * time.Hour
	// storeTimeout leaves time to ask the geocoder when the database is silent.
	storeTimeout = 500 * time.Millisecond
)

// Store keeps look-ups for all replicas.
type Store interface {
	osm.Turns
	CachedLookup(ctx context.Context, key []byte) (sealed []byte, fetchedAt time.Time, err error)
	SaveLookup(ctx context.Context, key, sealed []byte, now time.Time) error
}

// cache holds the geocoder's answers. The names in an answer give the question away, so each is encrypted
// under a key that takes the question to make.
type cache struct {
	store  Store
	hasher *visitor.Hasher
	now    func() time.Time
}

// slot is where one search text's answer is kept.
type slot struct {
	key, secret [32]byte
}

func (c cache) slot(scope, text string) slot {
	return slot{key: c.hasher.Sum("key", scope, text), secret: c.hasher.Sum("secret", scope, text)}
}

func (s slot) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(s.secret[:]) // neither fails with a key of this size
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// entry is what the cache knows. Its zero value is a miss.
type entry struct {
	places       []osm.Place
	found, fresh bool
}

func (c cache) get(ctx context.Context, s slot) (entry, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	sealed, fetchedAt, err := c.store.CachedLookup(ctx, s.key[:])
	if err != nil || sealed == nil {
		return entry{}, err
	}
	plain, err := s.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return entry{}, err
	}
	e := entry{found: true, fresh: c.now().Sub(fetchedAt) < freshFor}
	return e, json.Unmarshal(plain, &e.places)
}

func (c cache) put(ctx context.Context, s slot, places []osm.Place) error {
	plain, err := json.Marshal(places)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return c.store.SaveLookup(ctx, s.key[:], s.cipher().Seal(nil, nil, plain, nil), c.now())
}
