package main

import (
	"math/rand/v2"
	"sync"
)

// A balancer chooses the requests that one of two replicas gets, as a proxy would.
type balancer func(requests []request, replica int) []request

// byAddress keeps each visitor on one replica.
func byAddress(requests []request, replica int) []request {
	half := len(requests) / 2
	return requests[replica*half:][:half]
}

// atRandom sends every visitor to both.
func atRandom(requests []request, replica int) []request {
	random := rand.New(rand.NewPCG(*seed, uint64(replica)))
	drawn := make([]request, 5*len(requests))
	for i := range drawn {
		drawn[i] = requests[random.IntN(len(requests))]
	}
	return drawn
}

// twoReplicas starts two servers, and loads them at once with half of the connections each.
func (h *harness) twoReplicas(name string, serve func() (url string), balance balancer) candidate {
	var loads [2]load
	for i := range loads {
		loads[i] = load{url: serve(), requests: balance(repeated("/api/stats"), i), connections: connections / 2}
	}
	return candidate{name, func() timing {
		var (
			both    [2]timing
			running sync.WaitGroup
		)
		for i := range loads {
			running.Go(func() { both[i] = h.wrk(loads[i]) })
		}
		running.Wait()
		a, b := both[0], both[1]
		return timing{a.perSecond + b.perSecond, max(a.median, b.median), max(a.p99, b.p99), a.bytesPerReply}
	}}
}
