package live_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func (w *world) query() live.Query {
	q := live.Query{Filter: w.filter()}
	if w.IntN(2) == 0 {
		a, b := w.point(), w.point()
		q.Box = &geo.Box{West: min(a.Lng, b.Lng), South: min(a.Lat, b.Lat), East: max(a.Lng, b.Lng), North: max(a.Lat, b.Lat)}
	}
	if w.IntN(2) == 0 {
		q.Near = new(w.point())
		q.RadiusMeters = pick(w, []float64{0, 0.01, 300, 3000, 5e6, geo.Distance(*q.Near, pick(w, w.piles))})
	}
	return q
}

func scan(spots []spot.Spot, q live.Query) []spot.Spot {
	var found []spot.Spot
	meters := map[int64]float64{}
	for _, s := range spots {
		if q.Near != nil {
			meters[s.ID] = geo.Distance(*q.Near, s.Point())
		}
		if passes(s, q.Filter) && (q.Box == nil || q.Box.Contains(s.Point())) &&
			(q.RadiusMeters == 0 || meters[s.ID] <= q.RadiusMeters) {
			found = append(found, s)
		}
	}
	slices.SortFunc(found, func(a, b spot.Spot) int {
		return cmp.Or(cmp.Compare(meters[a.ID], meters[b.ID]), b.Severity-a.Severity, cmp.Compare(b.ID, a.ID))
	})
	return found
}

// readPages follows the cursor, through its text form, to the end.
func readPages(t *testing.T, m *live.Map, q live.Query, between func()) (spots []spot.Spot, hash uint64) {
	t.Helper()
	for {
		page := m.List(q)
		spots, hash = append(spots, spotsOf(page)...), hash+page.Hash
		if page.Next == nil {
			return spots, hash
		}
		require.Equal(t, q.Limit, page.Len)
		var err error
		q.After, err = live.ParseCursor(page.Next.Encode(q.Near), q.Near)
		require.NoError(t, err)
		between()
	}
}

func TestListEqualsAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		spots := w.all()
		require.Equal(t, len(spots), w.Len())
		for range 60 {
			q := w.query()
			want, whole := scan(spots, q), w.List(q)
			require.True(t, slices.Equal(want, spotsOf(whole)), "%+v", q)
			require.Equal(t, len(want), whole.Len)
			var unordered []spot.Spot
			for e := range w.Select(q) {
				unordered = append(unordered, e.Spot)
			}
			require.True(t, slices.Equal(want, scan(unordered, q)) && len(unordered) == len(want), "%+v", q)

			q.Limit = pick(w, []int{7, 100, max(1, len(want))})
			paged, hash := readPages(t, w.Map, q, func() { require.Less(t, q.Limit, len(want)) })
			require.True(t, slices.Equal(want, paged), "%+v", q)
			require.Equal(t, whole.Hash, hash)
		}
	})
}

func TestNearEqualsAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		active := slices.DeleteFunc(w.all(), func(s spot.Spot) bool { return !s.ActiveAt(now) })
		for range 20 {
			p := w.point()
			want := scan(active, live.Query{Near: &p, RadiusMeters: 2000})
			hits := w.Near(p, 2000, 5, now)
			require.Len(t, hits, min(5, len(want)))
			for i, hit := range hits {
				require.Equal(t, want[i], hit.Spot)
				require.Equal(t, geo.Distance(p, hit.Point()), hit.Meters)
			}
		}
	})
}

func TestSimilarReachesFartherForARoughPosition(t *testing.T) {
	var spots []spot.Spot
	for i, meters := range []float64{0, 99, 101, 249, 251, 50} {
		spots = append(spots, spotAt(int64(i), kampala.Offset(meters, 0)))
	}
	spots[3].Rough, spots[4].Rough, spots[5].Category = true, true, "murder"
	m := mapOf(spots)
	assert.Equal(t, []spot.Summary{spots[1].Summary(), spots[3].Summary()}, m.Similar(&spots[0], 10))
	spots[0].Rough = true
	assert.Equal(t, []spot.Summary{spots[1].Summary(), spots[2].Summary(), spots[3].Summary()}, m.Similar(&spots[0], 10))
}

func TestPagingMeetsEveryUnchangedSpotOnce(t *testing.T) {
	w := newWorld(7, kampala)
	w.load(500)
	for range 20 {
		q := w.query()
		q.Limit = 25
		before := scan(w.all(), q)
		paged, _ := readPages(t, w.Map, q, func() { w.change(9, 3) })

		changed := func(s spot.Spot) bool { return w.spots[s.ID] != s || !slices.Contains(before, s) }
		require.Equal(t, slices.DeleteFunc(slices.Clone(before), changed), slices.DeleteFunc(paged, changed))
	}
}

func TestPageKeepsTheMapAsItWas(t *testing.T) {
	w := newWorld(8, kampala)
	w.load(300)
	want, page := scan(w.all(), live.Query{}), w.List(live.Query{})

	var got []spot.Spot
	for e := range page.All() {
		w.change(2, 1) // would never return if the page held a lock
		got = append(got, e.Spot)
	}
	assert.Equal(t, want, got)
}

func TestHashFollowsContent(t *testing.T) {
	inside, outside := spotAt(1, kampala), spotAt(2, kampala.Offset(5000, 0))
	q := live.Query{Box: new(geo.BoxAround(kampala, 100))}
	m := mapOf([]spot.Spot{inside, outside})
	first := m.List(q).Hash

	outside.Confirmations++
	m.Apply([]spot.Spot{outside}, nil)
	assert.Equal(t, first, m.List(q).Hash, "a vote elsewhere")

	inside.Confirmations++
	m.Apply([]spot.Spot{inside}, nil)
	assert.NotEqual(t, first, m.List(q).Hash, "a vote here")
}

func TestParseCursorRefusesWhatItDidNotIssue(t *testing.T) {
	w := newWorld(9, kampala)
	w.load(3)
	text := w.List(live.Query{Near: &kampala, Limit: 1}).Next.Encode(&kampala)

	for _, bad := range []string{"1", "not base64!", text[1:], text + "AAAA", text[:12] + "____" + text[16:]} {
		_, err := live.ParseCursor(bad, &kampala)
		assert.Error(t, err, bad)
	}
	for _, otherOrder := range []*geo.Point{nil, {Lat: 1, Lng: 32}} {
		_, err := live.ParseCursor(text, otherOrder)
		assert.Error(t, err)
	}
}
