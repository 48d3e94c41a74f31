package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"
)

const (
	connections = 64
	visitors    = 10_000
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

const wrkScript = `
local requests, sent = {}, 0
function init(args)
	for raw in io.open(args[1]):read("*a"):gmatch("[^\1]+") do requests[#requests + 1] = raw end
end
function request()
	sent = sent % #requests + 1
	return requests[sent]
end
function done(summary, latency)
	local e = summary.errors
	print("result", summary.requests, summary.duration, summary.bytes, latency:percentile(50), latency:percentile(99),
		e.status, e.connect + e.read + e.write)
end`

// A load is requests that wrk sends in order, starting again at the end.
type load struct {
	url         string
	requests    []request
	connections int  // 0 for the usual number
	refused     bool // the replies are meant to be errors
}

// timing is what one turn measured.
type timing struct {
	perSecond     float64
	median, p99   time.Duration
	bytesPerReply float64
}

func (l *lab) wrk(load load) timing {
	var raw bytes.Buffer
	for _, r := range load.requests {
		fmt.Fprintf(&raw, "%s %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", r.verb(), r.path, strings.Join(r.headerLines(), "\r\n"))
		if r.body != "" {
			fmt.Fprintf(&raw, "Content-Length: %d\r\n", len(r.body))
		}
		raw.WriteString("\r\n" + r.body + "\x01")
	}
	output := run(exec.Command("wrk", "-t1", fmt.Sprint("-c", cmp.Or(load.connections, connections)), fmt.Sprint("-d", int(duration.Seconds())),
		"--timeout=60", "-s", l.file("wrk.lua", []byte(wrkScript)), load.url, "--", l.file("requests", raw.Bytes())))

	var replies, micros, received, median, p99, errorReplies, broken float64
	_, result, _ := strings.Cut(output, "result")
	must(fmt.Sscan(result, &replies, &micros, &received, &median, &p99, &errorReplies, &broken))
	if broken > 0 || replies == 0 || !load.refused && errorReplies > 0 || load.refused && errorReplies < replies {
		panic(fmt.Sprintf("%s did not get the replies that were meant:\n%s", load.requests[0].path, output))
	}
	// Requests that were cut off must not run into the next turn.
	time.Sleep(min(time.Duration(p99)*time.Microsecond, 5*time.Second))
	return timing{
		perSecond: replies / micros * 1e6, bytesPerReply: received / replies,
		median: time.Duration(median) * time.Microsecond, p99: time.Duration(p99) * time.Microsecond,
	}
}
