package handlers

import (
	"net/http"
	"sync"
	"time"

	"spotwatch/handlers/rest"
	"spotwatch/ratelimit"
)

const (
	streamsPerVisitor = 4
	streamsPerNetwork = 500
	streamsPerProcess = 10_000
)

var errTooManyStreams = &rest.Error{
	Status: http.StatusTooManyRequests, Message: "You have too many live connections open. Close one and try again.", RetryAfter: 30 * time.Second,
}

// streamCounts caps the open event streams.
type streamCounts struct {
	mu                 sync.Mutex
	total              int
	visitors, networks map[ratelimit.Key]int
}

func (s *streamCounts) join(caller ratelimit.Caller) (leave func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.visitors == nil {
		s.visitors, s.networks = map[ratelimit.Key]int{}, map[ratelimit.Key]int{}
	}
	switch {
	case s.visitors[caller.Visitor] >= streamsPerVisitor, s.networks[caller.Network] >= streamsPerNetwork:
		return nil, errTooManyStreams
	case s.total >= streamsPerProcess:
		return nil, errBusy
	}
	s.add(caller, 1)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.add(caller, -1)
	}, nil
}

func (s *streamCounts) add(caller ratelimit.Caller, change int) {
	s.total += change
	if s.visitors[caller.Visitor] += change; s.visitors[caller.Visitor] == 0 {
		delete(s.visitors, caller.Visitor)
	}
	if s.networks[caller.Network] += change; s.networks[caller.Network] == 0 {
		delete(s.networks, caller.Network)
	}
}
