package app

import (
	"log/slog"
	"sync"
)

// outage logs one line when Postgres goes and one when it is back, though the store and the limiter each notice both.
type outage struct {
	log *slog.Logger

	mu        sync.Mutex
	reporters int // how many of them are without Postgres
}

// report takes the cause when the store or the limiter loses Postgres, and nil when the same one has it back.
func (o *outage) report(cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if cause != nil {
		if o.reporters++; o.reporters == 1 {
			o.log.Error("Postgres is down: reads and rate limits go on from memory", "error", cause)
		}
	} else if o.reporters--; o.reporters == 0 {
		o.log.Info("Postgres is back")
	}
}
