package words

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

func BenchmarkSearch(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		x, spots := Build(demoDocs(1, size)), demo.Spots(1, size, spot.Uganda(), time.Now())
		for _, kind := range demo.QueryKinds {
			queries := kind.Queries(1, 20_000, spots)
			b.Run(fmt.Sprint(size, "/", kind.Name), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					x.Search(queries[i%len(queries)], 8)
				}
			})
		}
	}
}

func BenchmarkHostileSearch(b *testing.B) {
	x := Build(demoDocs(1, 100_000))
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
		x = Build(docs)
	}
	b.ReportMetric(heap()-before, "MB")
	b.ReportMetric(float64(len(x.vocabulary.byText)), "words")
	runtime.KeepAlive(docs)
}

func BenchmarkPut(b *testing.B) {
	docs := demoDocs(1, 100_000)
	x := Build(docs)
	b.Run("unchanged", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			x.Put(docs[i%len(docs)])
		}
	})
	b.Run("edited", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			doc := docs[i%(len(docs)-1)]
			doc.ID = int64(len(docs) - i%len(docs))
			x.Put(doc)
		}
	})
}
