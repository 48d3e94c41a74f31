package place

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"encoding/json"
	"time"

	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

const freshFor = 30 * 24 * time.Hour

// storeTimeout leaves time to ask the geocoder when the database is silent. Tests lengthen it.
var storeTimeout = 500 * time.Millisecond

// Store keeps look-ups for all replicas.
type Store interface {
	osm.Leases
	CachedLookup(ctx context.Context, key []byte) (sealed []byte, fetchedAt time.Time, err error)
	SaveLookup(ctx context.Context, key, sealed []byte, now time.Time) error
}

// cache holds the geocoder's answers. The names in an answer give the question away, so each is encrypted
// with a key derived from the search text.
type cache struct {
	store  Store
	hasher *visitor.Hasher
	now    func() time.Time
}

// cacheKey finds and decrypts the answer to one search text.
type cacheKey struct {
	id, secret [32]byte
}

func (k cacheKey) String() string { return hex.EncodeToString(k.id[:]) }

func (c cache) key(scope, text string) cacheKey {
	return cacheKey{id: c.hasher.Sum("key", scope, text), secret: c.hasher.Sum("secret", scope, text)}
}

func (k cacheKey) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k.secret[:]) // neither fails with a key of this size
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// entry is what the cache knows. Its zero value is a miss.
type entry struct {
	places       []osm.Place
	found, fresh bool
}

func (c cache) get(ctx context.Context, key cacheKey) (entry, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	sealed, fetchedAt, err := c.store.CachedLookup(ctx, key.id[:])
	if err != nil || sealed == nil {
		return entry{}, err
	}
	plain, err := key.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return entry{}, err
	}
	e := entry{found: true, fresh: c.now().Sub(fetchedAt) < freshFor}
	return e, json.Unmarshal(plain, &e.places)
}

func (c cache) put(ctx context.Context, key cacheKey, places []osm.Place) error {
	plain, err := json.Marshal(places)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return c.store.SaveLookup(ctx, key.id[:], key.cipher().Seal(nil, nil, plain, nil), c.now())
}
