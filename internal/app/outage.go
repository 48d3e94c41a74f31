package app

import (
	"log/slog"
	"sync"
)

// outage logs one line when Postgres goes and one when it is back, though the store and the limiter each notice both.
type outage struct {
	log *slog.Logger

	mu        sync.Mutex
	witnesses int
}

// report takes the cause from a witness that has lost Postgres, then nil from the same one when it has it back.
func (o *outage) report(cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if cause != nil {
		if o.witnesses++; o.witnesses == 1 {
			o.log.Error("Postgres is down: reads and rate limits go on from memory", "error", cause)
		}
	} else if o.witnesses--; o.witnesses == 0 {
		o.log.Info("Postgres is back")
	}
}
