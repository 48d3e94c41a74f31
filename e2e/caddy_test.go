package e2e

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/launch"
)

const proxiedReport = `{"title":"Dark junction","lat":0.3476,"lng":32.5825,"category":"robbery","severity":3,"time_of_day":"night"}`

// deployment is docker-compose.yml without Docker: the real Caddy and Caddyfile, over HTTPS, before two replicas.
type deployment struct {
	t         *testing.T
	url       string
	roots     *x509.CertPool
	caddy     *launch.Process
	postgres  *dbtest.Cluster
	settings  []string
	addresses []string
	replicas  []*launch.Process
}

// deploy leaves the given lines out of the Caddyfile.
func deploy(t *testing.T, without []string, settings ...string) *deployment {
	d := &deployment{t: t, postgres: dbtest.NewCluster(t), roots: x509.NewCertPool(), replicas: make([]*launch.Process, 2)}
	d.settings = slices.Concat([]string{"DATABASE_URL=" + d.postgres.URL, "HASH_SALT=" + strings.Repeat("s", 32), "TRUSTED_PROXIES=127.0.0.1"}, settings)
	for i := range d.replicas {
		d.addresses = append(d.addresses, freeAddress(t))
		d.start(i)
	}
	t.Cleanup(func() {
		for _, replica := range d.replicas {
			replica.Kill()
		}
	})

	content, err := os.ReadFile("../Caddyfile")
	require.NoError(t, err)
	caddyfile := string(content)
	for _, line := range without {
		require.Contains(t, caddyfile, line)
		caddyfile = strings.Replace(caddyfile, line, "", 1)
	}
	// Caddy signs for localhost itself. These options only keep it on loopback and out of the machine's trust store.
	_, port, _ := net.SplitHostPort(freeAddress(t))
	caddyfile = strings.Replace(caddyfile, "\n{\n", "\n{\ndefault_bind 127.0.0.1\nskip_install_trust\nauto_https disable_redirects\n", 1)
	home := t.TempDir()
	cmd := exec.Command("caddy", "run", "--adapter=caddyfile", "--config=-")
	cmd.Stdin = strings.NewReader(caddyfile)
	cmd.Env = []string{"HOME=" + home, "XDG_DATA_HOME=" + home, "DOMAIN=localhost:" + port, "REPLICAS=" + strings.Join(d.addresses, " ")}
	launch.EndWithParent(cmd)
	d.caddy, err = launch.Start(cmd)
	require.NoError(t, err)
	t.Cleanup(d.caddy.Kill)

	d.url = "https://localhost:" + port
	require.NoError(t, d.caddy.Await(func() bool {
		root, _ := os.ReadFile(filepath.Join(home, "caddy/pki/authorities/local/root.crt"))
		return d.roots.AppendCertsFromPEM(root)
	}))
	probe := d.visitor("127.0.0.1")
	require.NoError(t, d.caddy.Await(func() bool { return d.send(probe, "/api/ready", "", nil) == http.StatusOK }))
	return d
}

func (d *deployment) start(replica int) {
	var err error
	d.replicas[replica], err = binary.Serve(slices.Concat(d.settings, []string{"ADDR=" + d.addresses[replica]})...)
	require.NoError(d.t, err)
}

// visitor connects from a loopback address of its own.
func (d *deployment) visitor(address string) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}
	return &http.Client{Timeout: time.Minute, Transport: &http.Transport{
		DialContext: dialer.DialContext, TLSClientConfig: &tls.Config{RootCAs: d.roots}, ForceAttemptHTTP2: true,
	}}
}

// send posts if there is a body. It returns the status, or 0 if no whole reply came.
func (d *deployment) send(client *http.Client, path, body string, header http.Header) int {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, d.url+path, strings.NewReader(body))
	if !assert.NoError(d.t, err) {
		return 0
	}
	if header != nil {
		request.Header = header
	}
	reply, err := client.Do(request)
	if err != nil {
		return 0
	}
	defer reply.Body.Close()
	if _, err := io.Copy(io.Discard, reply.Body); err != nil {
		return 0
	}
	return reply.StatusCode
}

func TestCaddySharesOneLimitWhateverTheHeadersSay(t *testing.T) {
	const limit = "RATE_LIMITS=read=5/day"
	for name, deployed := range map[string]func(*testing.T) *deployment{
		"direct": func(t *testing.T) *deployment { return deploy(t, nil, limit) },
		"Cloudflare variant": func(t *testing.T) *deployment {
			return deploy(t, []string{"header_up -CF-Connecting-IP"}, limit, "TRUSTED_PROXIES=127.0.0.1,cloudflare")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := deployed(t)
			client, statuses := d.visitor("127.0.0.2"), map[int]int{}
			for i := range 20 {
				forged := fmt.Sprintf("192.0.2.%d", i)
				statuses[d.send(client, "/api/stats", "", http.Header{
					"X-Forwarded-For": {forged + ", 104.16.0.1"}, "X-Real-Ip": {forged}, "Cf-Connecting-Ip": {forged}, "Forwarded": {"for=" + forged},
				})]++
			}
			require.Equal(t, map[int]int{http.StatusOK: 5, http.StatusTooManyRequests: 15}, statuses)
			require.Equal(t, http.StatusOK, d.send(d.visitor("127.0.0.3"), "/api/stats", "", nil), "a neighbour has a budget of its own")
		})
	}
}

// Replicas that count apart show where requests go: a visitor who met both would get two budgets.
func TestCaddyKeepsEachVisitorOnOneReplica(t *testing.T) {
	d := deploy(t, nil, "RATE_LIMITS=read=1/day", "RATE_LIMIT_STORE=memory")
	admitted := func() (count int) {
		for i := range 30 {
			if d.send(d.visitor(fmt.Sprint("127.0.0.", 2+i)), "/api/stats", "", nil) == http.StatusOK {
				count++
			}
		}
		return count
	}
	require.Equal(t, 30, admitted())
	require.Zero(t, admitted())

	require.NoError(t, d.replicas[0].Stop())
	moved := admitted()
	assert.True(t, 0 < moved && moved < 30, "each replica had some visitors, and %d moved", moved)
}

func TestCaddyRollingRestartFailsNoRequest(t *testing.T) {
	d := deploy(t, nil, "RATE_LIMITS=read=off,read-net=off,report=off,report-day=off,report-net=off,report-net-day=off")
	var (
		load     sync.WaitGroup
		reported atomic.Int64
	)
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer load.Wait()
	defer stop()
	for i := range 8 {
		load.Go(func() {
			for client := d.visitor(fmt.Sprint("127.0.0.", 2+i)); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				assert.Equal(t, http.StatusOK, d.send(client, "/api/stats", "", nil))
				assert.Equal(t, http.StatusCreated, d.send(client, "/api/spots", proxiedReport, nil))
				reported.Add(1)
			}
		})
	}
	for i := range d.replicas {
		before := reported.Load()
		require.NoError(t, d.replicas[i].Stop())
		d.start(i)
		require.NoError(t, d.caddy.Await(func() bool { return reported.Load() > before+50 }))
	}
	stop()
	load.Wait()

	var stored int64
	require.NoError(t, dbtest.Connect(t, d.postgres.URL).QueryRow(t.Context(), "SELECT count(*) FROM spots").Scan(&stored))
	require.Equal(t, reported.Load(), stored, "no report is lost or sent twice")
}

func TestCaddyStreamsSurvivesAnOutageAndLogsNoVisitor(t *testing.T) {
	d := deploy(t, nil)
	client := d.visitor("127.0.0.77")

	stream, err := client.Get(d.url + "/api/events")
	require.NoError(t, err)
	defer stream.Body.Close()
	require.Equal(t, http.StatusCreated, d.send(client, "/api/spots", proxiedReport, http.Header{"Origin": {d.url}}))
	for events := bufio.NewScanner(stream.Body); !strings.Contains(events.Text(), "Dark junction"); {
		require.True(t, events.Scan(), "the event never came: %v", events.Err())
	}

	d.postgres.Kill()
	for _, replica := range d.replicas {
		require.NoError(t, replica.Await(func() bool { return strings.Contains(replica.Output(), "Postgres is down") }))
	}
	for range 10 { // across two of Caddy's probes
		require.Equal(t, http.StatusOK, d.send(client, "/api/search?q=junction", "", nil))
		time.Sleep(100 * time.Millisecond)
	}

	for _, replica := range d.replicas {
		replica.Kill()
	}
	require.Contains(t, []int{http.StatusBadGateway, http.StatusServiceUnavailable}, d.send(client, "/api/search?q=junction", "", nil))
	stream.Body.Close()
	require.NoError(t, d.caddy.Stop())
	require.Contains(t, d.caddy.Output(), d.addresses[0], "the log does say which replica is down")
	for _, program := range append(d.replicas, d.caddy) {
		require.NotRegexp(t, `127\.0\.0\.77|junction`, program.Output())
	}
}
