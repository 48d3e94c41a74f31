package admin_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
)

var withPush = []string{"PUSH_CONTACT=ops@example.org", "PUSH_HOSTS=127.0.0.1"}

// browser is a push subscription, and the keys that read what is sent to it.
type browser struct {
	standIn
	key  *ecdh.PrivateKey
	auth []byte
}

func newBrowser(t *testing.T, answer func(int64, http.ResponseWriter, *http.Request)) browser {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(t, err)
	return browser{newStandIn(t, answer), key, []byte(rand.Text()[:16])}
}

func (b browser) subscription() JSON {
	encode := base64.RawURLEncoding.EncodeToString
	return JSON{"endpoint": b.URL + "/push", "keys": JSON{"p256dh": encode(b.key.PublicKey().Bytes()), "auth": encode(b.auth)}}
}

type notification struct{ Title, Body, URL string }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decrypt follows RFC 8291, with none of the sender's code.
func (b browser) decrypt(c call) (n notification) {
	salt, sender, sealed := c.body[:16], c.body[21:86], c.body[86:]
	shared := must(b.key.ECDH(must(ecdh.P256().NewPublicKey(sender))))
	secret := must(hkdf.Key(sha256.New, shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(sender), 32))
	block := must(aes.NewCipher(must(hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16))))
	padded := must(must(cipher.NewGCM(block)).Open(nil, must(hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)), sealed, nil))
	require.NoError(b.t, json.Unmarshal(padded[:bytes.LastIndexByte(padded, 2)], &n))
	return n
}

// opened lists where each push that has arrived leads, once the jobs are done.
func (d desk) opened(b browser) (urls []string) {
	d.t.Helper()
	for d.settle(false); len(b.calls) > 0; {
		urls = append(urls, b.decrypt(b.next()).URL)
	}
	return urls
}

func watchOf(b browser, more JSON) JSON {
	watch := JSON{"subscription": b.subscription(), "areas": []JSON{{"lat": kampala.Lat, "lng": kampala.Lng, "radius_m": 500}}}
	maps.Copy(watch, more)
	return watch
}

// watch returns the path of a new watch, and its owner.
func (d desk) watch(b browser, more JSON) (string, apitest.Client) {
	added := d.Visitor().Post("/api/watches", watchOf(b, more)).Expect(http.StatusCreated)
	return fmt.Sprint("/api/watches/", added.Int("watch.id")), d.bearer(added.Text("token"))
}

func TestAWatchHearsOfASpotOnce(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	d.Replica()
	careful, eager, picky, traveller := newBrowser(t, nil), newBrowser(t, nil), newBrowser(t, nil), newBrowser(t, nil)
	path, owner := d.watch(careful, nil)
	d.watch(eager, JSON{"lone_reports": true})
	d.watch(picky, JSON{"min_severity": 4})
	d.watch(traveller, JSON{"categories": []string{"robbery"}, "areas": []JSON{{"line": []geo.Point{{Lat: 1, Lng: 33}, {Lat: 1.2, Lng: 33}}}}})

	near, onTheWay := d.report(nil), d.report(JSON{"lat": 1.1, "lng": 33.001})
	push := eager.next()
	assert.Equal(t, notification{"Robbery in an area that you watch", "Attack or robbery: Phone snatching at the junction", "/?spot=1"}, eager.decrypt(push))
	assert.Equal(t, "86400", push.Header.Get("TTL"))
	assert.Contains(t, push.Header.Get("Authorization"), "k="+d.Visitor().Get("/api/region").Text("push_key"))
	assert.Empty(t, d.opened(careful))

	d.vote(near, 1, 2)
	d.act(onTheWay, "verify")
	d.settle(false)
	d.revert(d.act(near, "reject")).Expect(http.StatusOK)
	assert.Equal(t, [][]string{{"/?spot=1"}, nil, nil, {"/?spot=2"}}, [][]string{d.opened(careful), d.opened(eager), d.opened(picky), d.opened(traveller)})

	d.Visitor().Do(http.MethodDelete, path, nil).Expect(http.StatusNotFound)
	d.bearer("wrong").Do(http.MethodPut, path, watchOf(careful, nil)).Expect(http.StatusNotFound)
	owner.Do(http.MethodPut, path, watchOf(careful, JSON{"min_severity": 5})).Expect(http.StatusOK)
	assert.EqualValues(t, 5, owner.Get(path).Int("watch.min_severity"))
	owner.Do(http.MethodDelete, path, nil).Expect(http.StatusNoContent)
	owner.Get(path).Expect(http.StatusNotFound)
}

func TestARepeatedWatchKeepsItsToken(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	b := newBrowser(t, nil)
	path, owner := d.watch(b, nil)
	again, _ := d.watch(b, JSON{"min_severity": 4})
	assert.Equal(t, path, again)
	assert.EqualValues(t, 4, owner.Get(path).Expect(http.StatusOK).Int("watch.min_severity"))

	other, _ := d.watch(newBrowser(t, nil), nil)
	owner.Get(other).Expect(http.StatusNotFound)
	for _, bad := range []any{0, json.Number("3e0")} {
		refusal := d.Visitor().Post("/api/watches", watchOf(b, JSON{"min_severity": bad})).Expect(http.StatusBadRequest)
		assert.Equal(t, []any{"min_severity"}, refusal.Value("issues.0.path"))
	}
}

func TestTheThirdPushOfAnHourSumsUpTheRest(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	b := newBrowser(t, nil)
	d.watch(b, JSON{"lone_reports": true})
	for range 6 {
		d.report(nil)
	}
	d.settle(false)
	d.settle(true)
	require.Len(t, b.calls, 3)
	first, _, third := b.next(), b.next(), b.next()
	assert.Equal(t, "4 more dangers in areas that you watch", b.decrypt(third).Title)
	assert.Equal(t, first.Header.Get("Authorization"), third.Header.Get("Authorization"), "one token serves for hours")

	late := d.report(nil)
	assert.Empty(t, d.opened(b))
	d.Advance(time.Hour)
	d.settle(true)
	assert.Equal(t, []string{fmt.Sprint("/?spot=", late)}, d.opened(b))
}

func TestAWatchEndsWithItsSubscription(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	for _, status := range []int{http.StatusNotFound, http.StatusGone} {
		path, owner := d.watch(newBrowser(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }), JSON{"lone_reports": true})
		d.report(nil)
		d.settle(false)
		owner.Get(path).Expect(http.StatusNotFound)
	}
}

func TestBadWatchesAreRefused(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	b, circle := newBrowser(t, nil), JSON{"lat": 1, "lng": 33}
	keys := b.subscription()["keys"]
	for _, bad := range []JSON{
		{"subscription": JSON{"endpoint": "http://localhost/", "keys": keys}},
		{"subscription": JSON{"endpoint": b.URL, "keys": JSON{"p256dh": "AAAA", "auth": "AAAA"}}},
		{"areas": []JSON{}}, {"areas": []JSON{circle, circle, circle, circle, circle, circle}}, {"areas": []JSON{{"lat": 51, "lng": 0}}},
		{"areas": []JSON{{"bbox": []int{-180, -90, 180, 90}}}}, {"areas": []JSON{{"lat": 1, "lng": 33, "radius_m": 1e300}}},
		{"min_severity": 6}, {"categories": []string{"weather"}},
	} {
		assert.Contains(t, bad, d.Visitor().Post("/api/watches", watchOf(b, bad)).Expect(http.StatusBadRequest).Text("issues.0.path.0"))
	}
	off := d.Replica("PUSH_CONTACT=").Visitor()
	assert.Nil(t, off.Get("/api/region").Value("push_key"))
	assert.Contains(t, off.Post("/api/watches", watchOf(b, nil)).Expect(http.StatusServiceUnavailable).Text("error"), "PUSH_CONTACT")
}

func TestModeratorsGetOnePushForManySpots(t *testing.T) {
	t.Parallel()
	d := open(t, withPush...)
	b := newBrowser(t, nil)
	for range 2 {
		d.admin.Do(http.MethodPut, "/api/admin/push", JSON{"subscription": b.subscription()}).Expect(http.StatusNoContent)
	}
	d.flag(d.report(nil), 1)
	assert.Equal(t, []string{"/admin"}, d.opened(b))
	for range 3 {
		d.report(JSON{"website": "a bot"})
	}
	assert.Empty(t, d.opened(b))
	d.settle(true)
	require.Len(t, b.calls, 1)
	assert.Contains(t, b.decrypt(b.next()).Body, "4")

	d.admin.Do(http.MethodDelete, "/api/admin/push?endpoint="+b.URL+"/push", nil).Expect(http.StatusNoContent)
	d.report(JSON{"website": "a bot"})
	d.settle(true)
	assert.Empty(t, b.calls)
}
