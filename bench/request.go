package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
)

const (
	visitors     = 10_000
	sampleReport = `{"title": "Dark junction", "lat": 0.3476, "lng": 32.5825, "category": "robbery", "severity": 3, "time_of_day": "night"}`
)

// A request comes from a numbered visitor. Each has a network of its own, which gives the limiter the most rows to write.
type request struct {
	method, path, body string
	visitor            int
	header             string // one more line, if not empty
}

func (r request) verb() string { return cmp.Or(r.method, http.MethodGet) }

func (r request) headerLines() []string {
	lines := []string{
		fmt.Sprintf("X-Forwarded-For: 10.%d.%d.%d", byte(r.visitor>>16), byte(r.visitor>>8), byte(r.visitor)),
		"User-Agent: Mozilla/5.0 (Linux; Android 13; Phone) Mobile",
	}
	if r.header != "" {
		lines = append(lines, r.header)
	}
	return lines
}

// gets makes n requests from the visitors in turn.
func gets(n int, path func(i int) string) []request {
	requests := make([]request, n)
	for i := range requests {
		requests[i] = request{path: path(i), visitor: i % visitors}
	}
	return requests
}

func repeated(path string) []request { return gets(visitors, func(int) string { return path }) }

func post(path, body string) request { return request{method: http.MethodPost, path: path, body: body} }

func (r request) from(visitor int) request {
	r.visitor = visitor
	return r
}

func (r request) with(header string) request {
	r.header = header
	return r
}

// keyedReport has an idempotency key, as the map page's reports do.
func keyedReport(body string) request {
	return post("/api/spots", body).with(fmt.Sprintf("Idempotency-Key: %016x%016x", rand.Uint64(), rand.Uint64()))
}

func vote(voter, id int) request {
	return post(fmt.Sprintf("/api/spots/%d/vote", id), `{"value":1}`).from(voter)
}

// fetch sends one request, which must succeed, and returns the body.
func fetch(base string, r request) []byte {
	reply := send(base, r)
	defer reply.Body.Close()
	body := must(io.ReadAll(reply.Body))
	if reply.StatusCode >= http.StatusBadRequest {
		panic(fmt.Sprintf("%s: %s: %s", r.path, reply.Status, body))
	}
	return body
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}

func send(base string, r request) *http.Response {
	sent := must(http.NewRequest(r.verb(), base+r.path, strings.NewReader(r.body)))
	for _, line := range r.headerLines() {
		name, value, _ := strings.Cut(line, ": ")
		sent.Header.Set(name, value)
	}
	return must(client.Do(sent))
}
