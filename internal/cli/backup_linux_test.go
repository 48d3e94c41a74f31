package cli_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/launch"
)

func TestAKilledBackupLeavesNothing(t *testing.T) {
	t.Parallel()
	url, dir := dbtest.New(t), t.TempDir()
	blocker := dbtest.Connect(t, url)
	_, err := blocker.Exec(t.Context(), "BEGIN; LOCK spots")
	require.NoError(t, err)

	backup, err := launch.Start(binary.Command([]string{"DATABASE_URL=" + url, firstSalt}, "backup", filepath.Join(dir, "map.dump")))
	require.NoError(t, err)
	require.NoError(t, backup.Await(func() (waiting bool) {
		const query = "SELECT EXISTS (SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid)))"
		require.NoError(t, blocker.QueryRow(t.Context(), query).Scan(&waiting))
		return waiting
	}))
	backup.Kill()

	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, left)
}

// Only on Linux does SSL_CERT_FILE name the system's certificate authorities.
func TestBackupAndRestoreTrustTheSystemsAuthorities(t *testing.T) {
	t.Parallel()
	s := external(t)
	s.feed(rows(2), "import", "-")
	authority, certificate := newCertificate(t)
	url := behindTLS(t, s.url, certificate)

	for _, query := range []string{"sslmode=verify-full", "sslmode=verify-ca", "sslrootcert=system"} {
		remote := s.with("DATABASE_URL="+url+"?"+query, "SSL_CERT_FILE="+s.file(authority))
		remote.feed(remote.run("backup", "-"), "restore", "--overwrite", "-")
	}
	stranger, _ := newCertificate(t)
	require.Contains(t, s.with("DATABASE_URL="+url+"?sslmode=verify-full", "SSL_CERT_FILE="+s.file(stranger)).fails("backup", "-"), "unknown authority")
	s.with("DATABASE_URL="+url+"?sslmode=verify-full&sslrootcert="+s.file(authority)).run("backup", "-")
}

// newCertificate returns a new authority as PEM, and a certificate for localhost that it signed.
func newCertificate(t *testing.T) (authority string, localhost tls.Certificate) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	expiry := time.Now().Add(time.Hour)
	root := &x509.Certificate{Subject: pkix.Name{CommonName: "Test authority"}, NotAfter: expiry, IsCA: true, BasicConstraintsValid: true}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	require.NoError(t, err)
	leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"}, NotAfter: expiry}
	leafDER, err := x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), key)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootDER})), tls.Certificate{Certificate: [][]byte{leafDER}, PrivateKey: key}
}

// behindTLS serves a test database over TLS on loopback, as a managed Postgres would, and returns its URL there.
func behindTLS(t *testing.T, url string, certificate tls.Certificate) string {
	config, err := pgconn.ParseConfig(url)
	require.NoError(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })

	network, socket := pgconn.NetworkAddress(config.Host, config.Port)
	relay := func(client net.Conn) {
		defer client.Close()
		postgres, err := net.Dial(network, socket)
		if err != nil {
			return
		}
		_, _ = io.ReadFull(client, make([]byte, 8)) // the request for TLS
		_, _ = client.Write([]byte("S"))
		secure := tls.Server(client, &tls.Config{Certificates: []tls.Certificate{certificate}})
		go func() {
			defer postgres.Close()
			_, _ = io.Copy(postgres, secure)
		}()
		_, _ = io.Copy(secure, postgres)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return fmt.Sprintf("postgres://%s@localhost:%d/%s", config.User, listener.Addr().(*net.TCPAddr).Port, config.Database)
}
