package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path"
	"strings"
	"time"
)

const connections = 64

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

// timing is what one run of a load measured.
type timing struct {
	perSecond     float64
	median, p99   time.Duration
	bytesPerReply float64
}

func (h *harness) wrk(load load) timing {
	var raw bytes.Buffer
	for _, r := range load.requests {
		fmt.Fprintf(&raw, "%s %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", r.verb(), r.path, strings.Join(r.headerLines(), "\r\n"))
		if r.body != "" {
			fmt.Fprintf(&raw, "Content-Length: %d\r\n", len(r.body))
		}
		raw.WriteString("\r\n" + r.body + "\x01")
	}
	name := path.Base(load.url) // servers that are loaded at once need files of their own
	output := run(exec.Command("wrk", "-t1", fmt.Sprint("-c", cmp.Or(load.connections, connections)), fmt.Sprint("-d", int(duration.Seconds())),
		"--timeout=60", "-s", h.file(name+".lua", []byte(wrkScript)), load.url, "--", h.file(name+".requests", raw.Bytes())))

	var replies, micros, received, median, p99, errorReplies, broken float64
	_, result, _ := strings.Cut(output, "result")
	must(fmt.Sscan(result, &replies, &micros, &received, &median, &p99, &errorReplies, &broken))
	if broken > 0 || replies == 0 || !load.refused && errorReplies > 0 || load.refused && errorReplies < replies {
		panic(fmt.Sprintf("%s did not get the replies that were meant:\n%s", load.requests[0].path, output))
	}
	// Requests that were cut off must not run into the next run.
	time.Sleep(min(time.Duration(p99)*time.Microsecond, 5*time.Second))
	return timing{
		perSecond: replies / micros * 1e6, bytesPerReply: received / replies,
		median: time.Duration(median) * time.Microsecond, p99: time.Duration(p99) * time.Microsecond,
	}
}
