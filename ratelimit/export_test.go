package ratelimit

import "time"

// A test's replicas stand still when its process does, so a reset waits in short steps, of which a stall uses up only one.
func init() {
	awaitReplicas = func(d time.Duration) {
		const step = 10 * time.Millisecond
		for range d / step {
			time.Sleep(step)
		}
	}
}
