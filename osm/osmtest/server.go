// Package osmtest has stand-ins for geocoders and routers, on loopback. They keep to the real ones' formats,
// and refuse what those would refuse.
package osmtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Call is a request that a stand-in received.
type Call struct {
	At     time.Time
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Server is a stand-in that records its calls. It stops when the test ends.
type Server struct {
	URL string

	mu      sync.Mutex
	handler http.HandlerFunc
	calls   []Call
}

// New starts a server that answers with handler.
func New(t testing.TB, handler http.HandlerFunc) *Server {
	s := &Server{handler: handler}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.mu.Lock()
	s.calls = append(s.calls, Call{At: arrived, URL: r.URL, Header: r.Header, Body: body})
	handler := s.handler
	s.mu.Unlock()
	handler(w, r)
}

// Answer changes how later calls are answered.
func (s *Server) Answer(handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
}

// Calls lists the calls so far, in order.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// LeastGap is the shortest time between two calls. There must have been two.
func (s *Server) LeastGap() time.Duration {
	var gaps []time.Duration
	calls := s.Calls()
	for i := 1; i < len(calls); i++ {
		gaps = append(gaps, calls[i].At.Sub(calls[i-1].At))
	}
	return slices.Min(gaps)
}

// Reply always gives the same answer.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Held answers with handler once release is closed. With a nil release it never does.
func Held(release <-chan struct{}, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

// Faults names the ways in which a server that would answer as good does can go wrong, short of an error status.
func Faults(good http.HandlerFunc) map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"an empty body":  Reply(http.StatusOK, ""),
		"an HTML page":   Reply(http.StatusOK, "<!doctype html><title>Sign in to the Wi-Fi</title>"),
		"null":           Reply(http.StatusOK, "null"),
		"the wrong JSON": Reply(http.StatusOK, `{"hello": "world"}`),
		"a wrong path":   http.NotFound,
		"a hang-up":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"a truncated body": func(w http.ResponseWriter, r *http.Request) {
			whole := httptest.NewRecorder()
			good(whole, r)
			_, _ = w.Write(whole.Body.Next(whole.Body.Len() / 2))
		},
		"a body cut short of its length": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100000")
			good(w, r)
		},
		"a huge body": func(w http.ResponseWriter, r *http.Request) {
			good(w, r)
			_, _ = io.WriteString(w, strings.Repeat(" ", 9<<20))
		},
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("moved") {
				good(w, r)
				return
			}
			http.Redirect(w, r, r.URL.Path+"?moved=1&"+r.URL.RawQuery, http.StatusTemporaryRedirect)
		},
	}
}

type object = map[string]any

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
