package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// JSON is a request body.
type JSON = map[string]any

// Client is one visitor. Sending is safe from any goroutine.
type Client struct {
	server  *Server
	header  http.Header
	offSpec bool
}

var addressesUsed atomic.Uint32

// Visitor returns a client on a network that no other has used. Its address is only ever a header's value.
func (s *Server) Visitor() Client {
	n := addressesUsed.Add(1)
	return s.From(fmt.Sprintf("2001:db8:%x:%x::1", 0x8000|n>>8, (n&0xff)<<8))
}

// From returns a client whose requests say that they were forwarded for address.
func (s *Server) From(address string) Client {
	return Client{server: s, header: http.Header{}}.With("X-Forwarded-For", address)
}

// With returns c with a header set, or removed if value is empty.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	if c.header.Set(name, value); value == "" {
		c.header.Del(name)
	}
	return c
}

// On returns the same visitor, talking to another replica.
func (c Client) On(replica *Server) Client {
	c.server = replica
	return c
}

// OffSpec returns c for requests that the server accepts although the spec does not promise it.
func (c Client) OffSpec() Client {
	c.offSpec = true
	return c
}

// Get sends a GET to a path with its query.
func (c Client) Get(path string) Reply { return c.Do(http.MethodGet, path, nil) }

// Post sends a POST.
func (c Client) Post(path string, body any) Reply { return c.Do(http.MethodPost, path, body) }

// Do sends a request. A string body goes as it is, and any other as JSON.
// The test fails if the reply, or a request that succeeded, is not as openapi.yaml says.
func (c Client) Do(method, path string, body any) Reply {
	t := c.server.t
	t.Helper()
	reply := Reply{t: t, request: method + " " + path}
	request := c.Request(method, path, body)
	response, err := (&http.Client{Transport: c.server.transport, Timeout: time.Minute}).Do(request)
	if !assert.NoError(t, err) {
		return reply
	}
	defer response.Body.Close()
	reply.Status, reply.Header = response.StatusCode, response.Header
	if reply.Body, err = io.ReadAll(response.Body); assert.NoError(t, err) {
		assert.NoError(t, checkAgainstSpec(c.Request(method, path, body), reply, c.offSpec), reply.request)
	}
	return reply
}

// Request builds what Do would send, for a test that must hold the connection itself.
func (c Client) Request(method, path string, body any) *http.Request {
	var content io.Reader
	if text, ok := body.(string); ok {
		content = strings.NewReader(text)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			panic(err)
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequest(method, c.server.URL+path, content)
	if err != nil {
		panic(err)
	}
	request.Header = c.header.Clone()
	return request
}

// Reply is a whole response. Its methods stop the test when they fail, so they belong on its own goroutine.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// Expect requires a status.
func (r Reply) Expect(status int) Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s: %.500s", r.request, r.Body)
	return r
}

// Decode reads the body as JSON.
func (r Reply) Decode(target any) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, target), "%s: %.500s", r.request, r.Body)
}

// Value is the member at a path such as "spots.0.title", or nil.
func (r Reply) Value(path string) any {
	r.t.Helper()
	var value any
	r.Decode(&value)
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[step]
		}
	}
	return value
}

// Text requires a string at path.
func (r Reply) Text(path string) string {
	r.t.Helper()
	return valueOf[string](r, path)
}

// Int requires a number at path.
func (r Reply) Int(path string) int64 {
	r.t.Helper()
	return int64(valueOf[float64](r, path))
}

// List requires an array at path.
func (r Reply) List(path string) []any {
	r.t.Helper()
	return valueOf[[]any](r, path)
}

func valueOf[T any](r Reply, path string) T {
	r.t.Helper()
	value, ok := r.Value(path).(T)
	require.True(r.t, ok, "%s: no %T at %s in %.500s", r.request, value, path, r.Body)
	return value
}
