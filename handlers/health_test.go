package handlers_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

const killOtherBackends = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`

func TestHealthFailsWhileWritesDo(t *testing.T) {
	t.Parallel()
	const setReadOnly = `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = `
	for cause, fault := range map[string]struct{ start, end string }{
		"read-only": {setReadOnly + `on', current_database()); END $$; COMMIT; ` + killOtherBackends, setReadOnly + `off', current_database()); END $$`},
		"HASH_SALT": {`INSERT INTO salt (fingerprint) VALUES ('another salt')`, `DELETE FROM salt`},
		"disk is full": { // the triggers stand in for the file system
			`CREATE FUNCTION no_rows() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE FUNCTION no_files() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE TRIGGER no_rows BEFORE INSERT ON spots FOR EACH ROW EXECUTE FUNCTION no_rows();
			CREATE EVENT TRIGGER no_files ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_files()`,
			`DROP FUNCTION no_rows, no_files CASCADE`,
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			url := dbtest.New(t)
			s, operator := apitest.Start(t, "DATABASE_URL="+db.WithSalt(url, []byte("the server's salt"))), dbtest.Connect(t, url)
			s.Visitor().Get("/api/health").Expect(http.StatusOK)

			_, err := operator.Exec(t.Context(), fault.start)
			require.NoError(t, err)
			waitFor(t, "health names the cause", func() bool {
				reply := s.Visitor().Get("/api/health")
				return reply.Status == http.StatusServiceUnavailable && assert.Equal(t, false, reply.Value("ok")) &&
					strings.Contains(reply.Text("error"), cause)
			})
			s.Visitor().Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusServiceUnavailable)
			s.Visitor().Get("/api/spots").Expect(http.StatusOK)

			_, err = operator.Exec(t.Context(), fault.end)
			require.NoError(t, err)
			waitFor(t, "health is back", func() bool { return s.Visitor().Get("/api/health").Status == http.StatusOK })
			waitFor(t, "writes are back", func() bool {
				return s.Visitor().Post("/api/spots", apitest.NewReport(nil)).Status == http.StatusCreated
			})
			assert.Zero(t, countRows(t, s, `pg_tables WHERE tablename LIKE 'write_check%'`))
		})
	}
}

func TestAKilledBackendIsNeverAnInternalError(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, "ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long password", "RATE_LIMITS=moderator=off")
	session := s.Visitor().Post("/api/auth/login", apitest.JSON{"email": "admin@example.org", "password": "a long password"})
	admin := s.Visitor().With("Authorization", "Bearer "+session.Text("token"))
	id, killer := s.Seed(spot.Spot{})[0], s.SQL()

	var clients sync.WaitGroup
	for _, send := range []func() apitest.Reply{
		func() apitest.Reply { return s.Visitor().Post("/api/spots", apitest.NewReport(nil)) },
		func() apitest.Reply {
			return s.Visitor().With("Idempotency-Key", rand.Text()).Post("/api/spots", apitest.NewReport(nil))
		},
		func() apitest.Reply { return s.Visitor().Vote(id, 1) },
		func() apitest.Reply { return s.Visitor().Flag(id) },
		func() apitest.Reply { return s.Visitor().Get("/api/me") },
		func() apitest.Reply { return admin.Get("/api/admin/spots") },
		func() apitest.Reply { return admin.Get("/api/admin/throttled") },
	} {
		clients.Go(func() {
			for range 25 {
				assert.NotEqual(t, http.StatusInternalServerError, send().Status)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		clients.Wait()
		close(done)
	}()
	for {
		select {
		case <-done:
			return
		case <-time.After(20 * time.Millisecond):
			_, err := killer.Exec(t.Context(), killOtherBackends)
			assert.NoError(t, err)
		}
	}
}
