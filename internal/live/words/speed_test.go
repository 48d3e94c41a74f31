package words

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

// BenchmarkSearch also reports CPU time, which is steadier than the clock on a busy machine.
func BenchmarkSearch(b *testing.B) {
	cpuTime := func() int64 {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	for _, size := range []int{1000, 10_000, 100_000} {
		x, spots := build(demoDocs(1, size)), demo.Spots(1, size, spot.Uganda(), time.Now())
		run := func(name string, queries []string) {
			b.Run(fmt.Sprint(size, "/", name), func(b *testing.B) {
				start := cpuTime()
				for i := 0; b.Loop(); i++ {
					x.Search(queries[i%len(queries)], 8)
				}
				b.ReportMetric(float64(cpuTime()-start)/float64(b.N), "cpu-ns/op")
			})
		}
		for _, kind := range demo.QueryKinds {
			run(kind.Name, kind.Queries(1, 20_000, spots))
		}
		for _, length := range []int{2, 3, 4, 5} {
			prefixes := demo.QueryKinds[0].Queries(1, 20_000, spots)
			for i, word := range prefixes {
				prefixes[i] = word[:min(length, len(word))]
			}
			run(fmt.Sprint(length, " letters"), prefixes)
		}
	}
}

func BenchmarkHostileSearch(b *testing.B) {
	x := build(demoDocs(1, 100_000))
	for kind, text := range map[string]string{
		"single letters":   strings.Repeat("k m b n r s a l ", 6),
		"two letters":      "k b",
		"one letter again": strings.Repeat("k ", 50),
		"common triples":   strings.Repeat("nga nda mba aka ama ala ana aba ", 3),
		"common words":     "the a take most care road near in of at they escape towards",
		"near everything":  "kakaka kamaka kikaka bukaka nakama kabaka kalaka makaka",
		"long repeats":     strings.Repeat("kakakakakaka ", 7),
		"one long word":    strings.Repeat("ka", 50),
		"growing ligature": strings.Repeat("ﷺ", 100),
	} {
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				x.Search(text, 8)
			}
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	docs := demoDocs(1, 100_000)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := heap()
	var x *Index
	for b.Loop() {
		x = build(docs)
	}
	b.ReportMetric(heap()-before, "MB")
	b.ReportMetric(float64(len(x.vocabulary.byText)), "words")
	runtime.KeepAlive(docs)
}

func BenchmarkEdit(b *testing.B) {
	docs := demoDocs(1, 100_000)
	x := build(docs)
	for i := 0; b.Loop(); i++ {
		x.Remove(docs[i%len(docs)])
		x.Add(docs[i%len(docs)])
	}
}
