package ratelimit

// floodRefusals in the last two ticks make a flood. Below that, every verdict comes from Postgres.
const floodRefusals = 20

// strikes counts each slot's recent refusals.
type strikes struct {
	thisTick, lastTick map[slot]int
}

func (s *strikes) tick() { s.thisTick, s.lastTick = map[slot]int{}, s.thisTick }

// flooding reports whether a request would be refused by a counter that keeps refusing. A known count is never
// higher than the true one, refunds and resets aside, so Postgres need not be asked.
func (l *Limiter) flooding(wanted claims) bool {
	for _, s := range wanted.all() {
		if l.strikes.thisTick[s]+l.strikes.lastTick[s] >= floodRefusals && l.memory.use(s, l.memory.entries[s], l.now()) >= 1 {
			return true
		}
	}
	return false
}

// Flooding reports whether [Limiter.Hit] would refuse at once. It counts nothing.
func (l *Limiter) Flooding(rule Rule, caller Caller) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.flooding(l.claims(rule, caller, 1))
}
