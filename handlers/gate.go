package handlers

import (
	"errors"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/ratelimit"
)

// gateTimeout rides out a burst without letting a queue build up.
const gateTimeout = 500 * time.Millisecond

var (
	errBusy      = &rest.Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.error.busy"), RetryAfter: 5 * time.Second}
	errOverShare = &rest.Error{
		Status: http.StatusTooManyRequests, RetryAfter: 5 * time.Second,
		Message: i18n.M("api.error.tooManyOpen"),
	}
)

// gates has one gate for each kind of heavy work, so that no kind can crowd out another.
type gates struct {
	downloads    gate
	nearbyLists  gate // long lists of a small area, which is what warnings load
	routeChecks  gate // the computing of a route or its score
	routeReplies gate // long replies to those
	hotspots     gate
	streams      gate
	floodLookups gate
}

func (g *gates) init() {
	cores := runtime.GOMAXPROCS(0)
	g.downloads.init(32, 8, 2)
	g.nearbyLists.init(32, 8, 2)
	g.routeChecks.init(2*cores, cores, 1)
	g.routeReplies.init(32, 8, 2)
	g.hotspots.init(cores, cores, 1)
	g.streams.init(10_000, 500, 4)
	g.floodLookups.init(1, 1, 1)
}

// A gate is a semaphore that gives each visitor and each network only a share of its places.
type gate struct {
	size, perNetwork, perVisitor int

	mu     sync.Mutex
	inside int
	heldBy map[ratelimit.Key]int // visitors and networks
	freed  chan struct{}         // closed when someone leaves
}

func (g *gate) init(size, perNetwork, perVisitor int) {
	g.size, g.perNetwork, g.perVisitor = size, perNetwork, perVisitor
	g.heldBy, g.freed = map[ratelimit.Key]int{}, make(chan struct{})
}

// enter takes a place in g for the sender of a request, who must then leave. If none comes free soon, the error is
// a 429 for a sender who holds their whole share, and otherwise a 503.
func (s *Server) enter(c echo.Context, g *gate) (leave func(), err error) {
	caller, timeout := s.Throttle.Caller(c), time.After(gateTimeout)
	for {
		freed, err := g.tryEnter(caller)
		if err == nil {
			return func() { g.leave(caller) }, nil
		}
		select {
		case <-freed:
		case <-timeout:
			if errors.Is(err, errOverShare) {
				s.Throttle.MarkRefused(c, errOverShare)
			}
			return nil, err
		}
	}
}

func (g *gate) tryEnter(caller ratelimit.Caller) (freed <-chan struct{}, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.heldBy[caller.Visitor] >= g.perVisitor, g.heldBy[caller.Network] >= g.perNetwork:
		return g.freed, errOverShare
	case g.inside >= g.size:
		return g.freed, errBusy
	}
	g.count(caller, 1)
	return nil, nil
}

func (g *gate) leave(caller ratelimit.Caller) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.count(caller, -1)
	close(g.freed)
	g.freed = make(chan struct{})
}

func (g *gate) count(caller ratelimit.Caller, change int) {
	g.inside += change
	for _, key := range []ratelimit.Key{caller.Visitor, caller.Network} {
		if g.heldBy[key] += change; g.heldBy[key] == 0 {
			delete(g.heldBy, key)
		}
	}
}
