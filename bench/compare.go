package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A candidate is one of the things that are compared.
type candidate struct {
	name    string
	measure func() timing
}

func (h *harness) candidate(name string, load load) candidate {
	return candidate{name, func() timing { return h.wrk(load) }}
}

// compare measures each candidate once in every round, after one round to warm up. It prints and resamples their medians.
func compare(title string, candidates ...candidate) []timing {
	samples := make([][]timing, len(candidates))
	for range 1 + *rounds {
		for i, c := range candidates {
			samples[i] = append(samples[i], c.measure())
		}
	}
	fmt.Printf("\n| %s | Per second | Median | p99 | Reply |\n|---|--:|--:|--:|--:|\n", title)
	medians := make([]timing, len(candidates))
	for i, c := range candidates {
		counted := samples[i][1:]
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

// medianTimes runs each job once in every round, and resamples their median times. A job resamples the part that counts.
func medianTimes(jobs ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(jobs))
	for range *rounds {
		for i, job := range jobs {
			times[i] = append(times[i], job())
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i := range jobs {
		medians[i] = medianTime(times[i])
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

func medianTime(times []time.Duration) time.Duration {
	return median(times, func(d time.Duration) time.Duration { return d })
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

var missed int

func atLeast(what string, got, target float64) {
	printResult(what, got, "at least", target, got >= target)
}
func atMost(what string, got, target float64) {
	printResult(what, got, "at most", target, got <= target)
}

// printRatio is for a figure that has no target.
func printRatio(what string, got float64) { fmt.Printf("- %s: %.2f\n", what, got) }

func printResult(what string, got float64, bound string, target float64, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
		missed++
	}
	fmt.Printf("- %s: %.2f (%s %g: %s)\n", what, got, bound, target, verdict)
}
