// Package visitor works out who sent a request, and turns that into keyed hashes so that no address is ever stored.
package visitor

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"sync"
)

// Keys derives one key per purpose from HASH_SALT, so that hashes kept for one purpose cannot be joined to another's.
type Keys struct {
	salt []byte
}

// NewKeys returns the keys that follow from salt.
func NewKeys(salt string) *Keys {
	return &Keys{salt: []byte(salt)}
}

// Secret returns the key for a purpose.
func (k *Keys) Secret(purpose string) [32]byte {
	secret, err := hkdf.Key(sha256.New, k.salt, nil, "spotwatch "+purpose, sha256.Size)
	if err != nil {
		panic(err) // only a length that SHA-256 cannot supply fails
	}
	return [32]byte(secret)
}

// Fingerprint tells one salt from another without revealing any key in use.
func (k *Keys) Fingerprint() []byte {
	secret := k.Secret("fingerprint")
	return secret[:]
}

// Hasher returns an HMAC-SHA256 under the key for a purpose. Keep it: making one costs far more than using it.
func (k *Keys) Hasher(purpose string) *Hasher {
	secret := k.Secret(purpose)
	return NewHasher(secret[:])
}

// NewHasher returns an HMAC-SHA256 under a key that is kept elsewhere.
func NewHasher(secret []byte) *Hasher {
	return &Hasher{idle: sync.Pool{New: func() any { return &keyedMAC{mac: hmac.New(sha256.New, secret)} }}}
}

// Hasher makes keyed hashes without allocating. It is safe for concurrent use.
type Hasher struct {
	idle sync.Pool
}

type keyedMAC struct {
	mac     hash.Hash
	scratch []byte
}

// Sum hashes parts, each with its length, so that ("ab", "c") and ("a", "bc") differ.
func (h *Hasher) Sum(parts ...string) [32]byte {
	m := h.idle.Get().(*keyedMAC)
	defer h.idle.Put(m)

	m.scratch = m.scratch[:0]
	for _, part := range parts {
		m.scratch = append(binary.AppendUvarint(m.scratch, uint64(len(part))), part...)
	}
	m.mac.Reset()
	m.mac.Write(m.scratch)
	m.scratch = m.mac.Sum(m.scratch[:0])
	return [32]byte(m.scratch)
}
