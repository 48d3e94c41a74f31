package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A contender takes one turn, and says how it went.
type contender struct {
	name string
	turn func() timing
}

func (l *lab) contender(name string, load load) contender {
	return contender{name, func() timing { return l.wrk(load) }}
}

// race gives each contender a turn in every round, after one round to warm up. It prints and returns their medians.
func race(title string, contenders ...contender) []timing {
	turns := make([][]timing, len(contenders))
	for range 1 + *rounds {
		for i, c := range contenders {
			turns[i] = append(turns[i], c.turn())
		}
	}
	fmt.Printf("\n| %s | Per second | Median | p99 | Reply |\n|---|--:|--:|--:|--:|\n", title)
	medians := make([]timing, len(contenders))
	for i, c := range contenders {
		counted := turns[i][1:]
		m := timing{
			perSecond:     median(counted, func(t timing) float64 { return t.perSecond }),
			median:        median(counted, func(t timing) time.Duration { return t.median }),
			p99:           median(counted, func(t timing) time.Duration { return t.p99 }),
			bytesPerReply: median(counted, func(t timing) float64 { return t.bytesPerReply }),
		}
		if m.median == 0 { // pgbench gives only a rate
			fmt.Printf("| %s | %.0f | | | |\n", c.name, m.perSecond)
		} else {
			fmt.Printf("| %s | %.0f | %s | %s | %.1f kB |\n", c.name, m.perSecond, millis(m.median), millis(m.p99), m.bytesPerReply/1000)
		}
		medians[i] = m
	}
	fmt.Println()
	return medians
}

// stopwatch runs each job once in every round, and returns their median times. A job returns the part that counts.
func stopwatch(jobs ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(jobs))
	for range *rounds {
		for i, job := range jobs {
			times[i] = append(times[i], job())
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range jobs {
		medians[i] = median(times[i], func(d time.Duration) time.Duration { return d })
	}
	return medians
}

func timed(work func()) time.Duration {
	started := time.Now()
	work()
	return time.Since(started)
}

func median[T any, V cmp.Ordered](items []T, value func(T) V) V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

var missed int

func atLeast(what string, got, target float64) { judge(what, got, "at least", target, got >= target) }
func atMost(what string, got, target float64)  { judge(what, got, "at most", target, got <= target) }

// printRatio is for a figure that has no target.
func printRatio(what string, got float64) { fmt.Printf("- %s: %.2f\n", what, got) }

func judge(what string, got float64, bound string, target float64, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
		missed++
	}
	fmt.Printf("- %s: %.2f (%s %g: %s)\n", what, got, bound, target, verdict)
}
