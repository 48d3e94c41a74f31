package ratelimit

// A counter is flooded once it has made floodRefusals refusals within two ticks. Until then, Postgres is always asked.
const floodRefusals = 20

// recentRefusals counts each counter's refusals in the last two ticks.
type recentRefusals struct {
	thisTick, lastTick map[counterID]int
}

func (r *recentRefusals) tick() { r.thisTick, r.lastTick = map[counterID]int{}, r.thisTick }

// flooding reports whether a request would be refused by a flooded counter. Postgres need not be asked: apart from
// refunds and resets, the count in memory is never higher than the true one.
func (l *Limiter) flooding(req request) bool {
	for _, id := range req.all() {
		if l.recentRefusals.thisTick[id]+l.recentRefusals.lastTick[id] >= floodRefusals && l.memory.usage(id, l.memory.entries[id], l.now()) >= 1 {
			return true
		}
	}
	return false
}

// Flooding reports whether [Limiter.Hit] would refuse at once. It counts nothing.
func (l *Limiter) Flooding(rule Rule, caller Caller) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.flooding(l.newRequest(rule, caller, 1))
}
