package live_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

func TestMapIsReadyOnceLoaded(t *testing.T) {
	m := live.New(time.UTC)
	assert.False(t, m.Ready())
	m.Prepare(nil)()
	assert.True(t, m.Ready())
}

func TestEntryWritesTheSpotsJSON(t *testing.T) {
	descriptions := []string{
		"", "Plain words.", strings.Repeat("🔥", 600), "two\nlines", `a "quote"`, `\`, `\\\`, `ends in \`, "<b>&",
		"\u2028", `"description":"`, `,"category":"confirmations":,"confirmations":"support":"incident_date":`,
	}
	for _, description := range descriptions {
		s := spotAt(1, kampala)
		s.Title, s.Description = `"description":"`, description
		m := mapOf([]spot.Spot{s})

		want, err := json.Marshal(s)
		require.NoError(t, err)
		assert.Equal(t, "["+string(want), string(m.Get(1).AppendJSON([]byte("["))))
	}
}

func TestSearchFollowsChanges(t *testing.T) {
	s := spotAt(1, kampala)
	s.Title = "Kalerwe roundabout"
	m := mapOf([]spot.Spot{s})

	s.Confirmations = 2
	m.Apply([]spot.Spot{s}, nil)
	matches := m.Search("kalerwe", 8)
	require.Len(t, matches, 1)
	assert.Equal(t, s, matches[0].Spot)

	s.Title = "Nansana stage"
	m.Apply([]spot.Spot{s}, nil)
	assert.Empty(t, m.Search("kalerwe", 8))
	assert.Len(t, m.Search("nansana", 8), 1)

	m.Apply(nil, []int64{1})
	assert.Empty(t, m.Search("nansana", 8))
	assert.Nil(t, m.Get(1))
}

func TestAVoteCostsTheSameHoweverLongTheText(t *testing.T) {
	allocations := func(description string) float64 {
		s := spotAt(1, kampala)
		s.Description = description
		m := mapOf([]spot.Spot{s})
		return testing.AllocsPerRun(100, func() {
			s.Confirmations++
			m.Apply([]spot.Spot{s}, nil)
		})
	}
	var words []string
	for i := range 100 {
		words = append(words, fmt.Sprint("word", i))
	}
	assert.Less(t, allocations(strings.Join(words, " ")), allocations("short")+50, "its words were indexed again")
}

func TestReadersRunBesideTheWriter(t *testing.T) {
	w := newWorld(10, kampala)
	w.load(300)
	var done atomic.Bool
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for !done.Load() {
				page := w.List(live.Query{})
				assert.Len(t, spotsOf(page), page.Len)
				for _, match := range w.Search("spot", 8) {
					assert.NotNil(t, match.Entry)
				}
				assert.Positive(t, w.Stats(live.Query{}, now).Totals.Total)
				whole, _ := w.Tile(tile.ID{}, live.Filter{ActiveAt: now})
				assert.NotEmpty(t, whole.Marks)
				_, err := w.DangersAlong(t.Context(), geo.Line{kampala, kampala.Offset(500, 500)}, 150, everySpot)
				assert.NoError(t, err)
			}
		})
	}
	for range 20 {
		w.change(30, 10)
		w.load(300)
	}
	done.Store(true)
	readers.Wait()
}

func TestASpotThatWasNeverCheckedFailsTheLoadAloud(t *testing.T) {
	require.Panics(t, func() { live.New(time.UTC).Prepare([]spot.Spot{{}}) })
}
