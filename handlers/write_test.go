package handlers_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestALockedSpotHoldsUpOnlyItsOwnVotes(t *testing.T) {
	s := apitest.Start(t)
	ids := s.Seed(spot.Spot{}, spot.Spot{})
	holder, err := s.SQL().Begin(t.Context())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), `SELECT FROM spots WHERE id = $1 FOR UPDATE`, ids[0])
	require.NoError(t, err)

	held := make(chan apitest.Reply, 1)
	go func() { held <- s.Visitor().Vote(ids[0], 1) }()
	waitFor(t, "the vote to reach the lock", func() bool {
		return countRows(t, s, "pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'") > 0
	})
	s.Visitor().Vote(ids[1], 1).Expect(http.StatusOK)
	s.Visitor().Report(nil)
	require.Empty(t, held)

	require.NoError(t, holder.Commit(t.Context()))
	assert.Equal(t, 1, spotIn(<-held).Confirmations)
}

func TestAWriteThatPostgresRejectsFailsAlone(t *testing.T) {
	s := apitest.Start(t)
	runSQL(t, s, `ALTER TABLE spots ADD CHECK (title <> 'Rejected')`)
	titles := []string{"Rejected", "Stored", "Stored", "Stored"}
	replies := allAtOnce(80, func(i int) apitest.Reply {
		return reportUnchecked(t, s.Visitor(), apitest.JSON{"title": titles[i%len(titles)]})
	})
	assert.Len(t, replies[http.StatusInternalServerError], 20)
	assert.Len(t, replies[http.StatusCreated], 60)
	assert.Equal(t, 60, countRows(t, s, "spots"))
}

// replicaBehind starts a replica whose link to Postgres passes each chunk that the replica sends through pass.
func replicaBehind(t *testing.T, s *apitest.Server, pass func(sent []byte)) *apitest.Server {
	config, err := pgx.ParseConfig(s.DatabaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(replica net.Conn) {
		defer replica.Close()
		network, address := pgconn.NetworkAddress(config.Host, config.Port)
		postgres, err := net.Dial(network, address)
		if err != nil {
			return
		}
		defer postgres.Close()
		go func() { _, _ = io.Copy(replica, postgres); replica.Close() }()
		for chunk := make([]byte, 1<<20); err == nil; {
			var n int
			if n, err = replica.Read(chunk); err == nil {
				pass(chunk[:n])
				_, err = postgres.Write(chunk[:n])
			}
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go relay(conn)
		}
	}()
	link := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database}
	return s.Replica("DATABASE_URL=" + link.String() + "?sslmode=disable")
}

func TestAReplicaThatFreezesInMidVoteHoldsNothingUp(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, frozen, thaw := s.Seed(spot.Spot{})[0], make(chan bool, 1), make(chan bool)
	replica := replicaBehind(t, s, func(sent []byte) {
		if bytes.Contains(sent, []byte("INSERT INTO votes")) {
			frozen <- true
			<-thaw
		}
	})
	stuck := make(chan apitest.Reply)
	go func() { stuck <- replica.Visitor().Vote(id, 1) }()
	<-frozen

	waiters := make(chan map[int][]apitest.Reply, 1)
	go func() { waiters <- allAtOnce(20, func(int) apitest.Reply { return s.Visitor().Vote(id, 1) }) }()
	s.Visitor().Report(nil)
	assert.Len(t, (<-waiters)[http.StatusOK], 20)
	close(thaw)
	(<-stuck).Expect(http.StatusServiceUnavailable)
	assert.Equal(t, 20, spotIn(s.Visitor().Get(fmt.Sprint("/api/spots/", id))).Confirmations)
}

func TestACrowdOnOneSpotIsServedOverASlowLink(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id := s.Seed(spot.Spot{})[0]
	far := replicaBehind(t, s, func([]byte) { time.Sleep(50 * time.Millisecond) })
	assert.Len(t, allAtOnce(150, func(int) apitest.Reply { return far.Visitor().Vote(id, 1) })[http.StatusOK], 150)
	assert.Equal(t, 1, countRows(t, s, "spots WHERE confirmations = 150"))
}
