package handlers_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestVotesMoveTheStatus(t *testing.T) {
	s := apitest.Start(t)
	reported := s.Visitor().Report(nil)
	first, second := s.Visitor(), s.Visitor()

	s.Advance(time.Hour)
	denied := spotIn(first.Vote(reported.ID, -1))
	assert.Equal(t, reported.LastConfirmedAt, denied.LastConfirmedAt)
	first.Vote(reported.ID, -1).Expect(http.StatusConflict)
	changed := spotIn(first.Vote(reported.ID, 1))
	assert.Equal(t, spot.Tally{Confirmations: 2}, changed.Tally)
	assert.True(t, changed.LastConfirmedAt.After(*reported.LastConfirmedAt))
	assert.Equal(t, spot.Confirmed, spotIn(second.Vote(reported.ID, 1)).Status)

	for _, voter := range []apitest.Client{first, second, s.Visitor()} {
		assert.Equal(t, spot.Unverified, spotIn(voter.Vote(reported.ID, -1)).Status)
	}
	disputed := spotIn(s.Visitor().Vote(reported.ID, -1))
	assert.Equal(t, spot.Disputed, disputed.Status)
	assert.Equal(t, []spot.Spot{disputed}, listed(first, ""))

	me := first.Get("/api/me").Expect(http.StatusOK)
	assert.JSONEq(t, fmt.Sprintf(`{"votes": {"%d": -1}, "requireApproval": false}`, reported.ID), string(me.Body))
	assert.Equal(t, "private, no-store", me.Header.Get("Cache-Control"))
}

func TestBadVotesAndFlags(t *testing.T) {
	s := apitest.Start(t)
	reported, client := s.Visitor().Report(nil), s.Visitor()
	for _, id := range []string{"abc", "0", "-1", "1.5", "99999999999999999999"} {
		assert.Equal(t, []string{"id"}, faultyFields(client.Post("/api/spots/"+id+"/vote", apitest.JSON{"value": 1})))
	}
	for _, value := range []any{0, 2, "1", true, nil, 0.5} {
		assert.Equal(t, []string{"value"}, faultyFields(client.Post(reported.Path("/vote"), apitest.JSON{"value": value})))
	}
	assert.ElementsMatch(t, []string{"reason", "note"}, faultyFields(client.Post(reported.Path("/flag"), apitest.JSON{"reason": "boring", "note": 1})))
	client.Vote(reported.ID+1, 1).Expect(http.StatusNotFound)
	client.Flag(reported.ID + 1).Expect(http.StatusNotFound)
	assert.Equal(t, 1, countRows(t, s, "votes"))
	assert.Zero(t, countRows(t, s, "flags"))
}

func TestOneNetworkCannotMoveTheMap(t *testing.T) {
	s := apitest.Start(t)
	reported, network := s.Visitor().Report(nil), s.Visitor()
	phone := func(i int) apitest.Client { return network.With("User-Agent", fmt.Sprint("Phone/", i)) }

	assert.Len(t, allAtOnce(20, func(i int) apitest.Reply { return phone(i).Vote(reported.ID, -1) })[http.StatusOK], 20)
	for i := range 20 {
		assert.Equal(t, "flagged", phone(i).Flag(reported.ID).Expect(http.StatusOK).Text("result"))
		assert.EqualValues(t, -1, phone(i).Get("/api/me").Int(fmt.Sprint("votes.", reported.ID)))
	}
	assert.Equal(t, spot.Tally{Confirmations: 1, Denials: 2}, spotIn(network.Get(reported.Path(""))).Tally)

	line := apitest.JSON{"line": []apitest.JSON{{"lat": 0.34, "lng": 32.5825}, {"lat": 0.35, "lng": 32.5825}}}
	assert.Len(t, network.Post("/api/route/check", line).List("dangers"), 1)
}

func TestPhonesBehindOneAddressAllVote(t *testing.T) {
	s := apitest.Start(t)
	ids, carrier := s.Seed(make([]spot.Spot, 30)...), s.Visitor()
	replies := allAtOnce(30, func(i int) apitest.Reply { return carrier.With("User-Agent", fmt.Sprint("Phone/", i)).Vote(ids[i], 1) })
	assert.Len(t, replies[http.StatusOK], 30)
}

func TestADeviceOwnsItsVotesWhereverItGoes(t *testing.T) {
	s := apitest.Start(t)
	id, carrier := s.Seed(spot.Spot{})[0], s.Visitor()
	const device = "0123456789abcdef"
	carrier.With("X-Device-Id", device).Vote(id, 1).Expect(http.StatusOK)
	carrier.With("X-Device-Id", "a stranger's identical phone").Vote(id, 1).Expect(http.StatusOK)

	moved := s.Visitor().With("X-Device-Id", device)
	moved.Vote(id, 1).Expect(http.StatusConflict)
	assert.Equal(t, spot.Tally{Confirmations: 1, Denials: 1}, spotIn(moved.Vote(id, -1)).Tally)
	assert.Equal(t, []string{"X-Device-Id"}, faultyFields(carrier.With("X-Device-Id", "short").Vote(id, 1)))
}

func TestParallelVotesAreAllCounted(t *testing.T) {
	s := apitest.Start(t)
	replicas, id := []*apitest.Server{s, s.Replica()}, s.Seed(spot.Spot{})[0]
	assert.Len(t, allAtOnce(60, func(i int) apitest.Reply { return s.Visitor().On(replicas[i%2]).Vote(id, 1-2*(i%3%2)) })[http.StatusOK], 60)
	s.CatchUp()
	assert.Equal(t, spot.Tally{Confirmations: 40, Denials: 20}, listed(s.Visitor(), "")[0].Tally)

	same := s.Visitor()
	assert.Len(t, allAtOnce(10, func(i int) apitest.Reply { return same.On(replicas[i%2]).Vote(id, 1) })[http.StatusOK], 1)
}

func TestFlagsFromEnoughNetworksHideASpot(t *testing.T) {
	s := apitest.Start(t)
	ids, first := s.Seed(spot.Spot{}, spot.Spot{ModeratorVerified: true}), s.Visitor()
	first.Post(fmt.Sprintf("/api/spots/%d/flag", ids[0]), apitest.JSON{"reason": "other", "note": "Ask 0772 123456"}).Expect(http.StatusOK)
	assert.Equal(t, 1, countRows(t, s, "flags WHERE note = 'Ask [removed]'"))
	first.Flag(ids[0]).Expect(http.StatusConflict)
	assert.Equal(t, "flagged", s.Visitor().Flag(ids[0]).Text("result"))
	assert.Equal(t, "hidden", s.Visitor().Flag(ids[0]).Text("result"))
	for range 5 {
		assert.Equal(t, "flagged", s.Visitor().Flag(ids[1]).Text("result"))
	}
	assert.Equal(t, ids[1:], idsOf(listed(first, "")))
}

func TestOnlyCountedConfirmationsDateASpot(t *testing.T) {
	s := apitest.Start(t)
	reported, carrier := s.Visitor().Report(nil), s.Visitor()
	confirm := func(phone string) apitest.Reply {
		s.Advance(time.Hour)
		return carrier.With("User-Agent", phone).Vote(reported.ID, 1)
	}
	confirm("undecided")
	assert.Equal(t, reported.LastConfirmedAt, spotIn(carrier.With("User-Agent", "undecided").Vote(reported.ID, -1)).LastConfirmedAt)

	confirm("first")
	second, third := confirm("second"), confirm("third")
	assert.Equal(t, []any{true, false}, []any{second.Value("counted"), third.Value("counted")})
	assert.Equal(t, spotIn(second).LastConfirmedAt, spotIn(third).LastConfirmedAt)
}
