package dump

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The URL parameters that Postgres's programs share with pgx. They refuse pgx's own, such as pool_max_conns.
var sharedParameters = []string{
	"host", "port", "user", "dbname", "connect_timeout", "options", "passfile", "service", "target_session_attrs",
	"channel_binding", "sslmode", "sslcert", "sslkey", "sslrootcert", "sslsni",
}

// server is a database, and how Postgres's programs reach it.
type server struct {
	major    int
	schema   string
	migrated bool

	url, password string
	certificates  string // a temporary file, or ""
}

// describe connects to a database once. The caller must close the result.
func describe(ctx context.Context, databaseURL string) (*server, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(databaseURL)
	if err != nil || address.Scheme == "" {
		return nil, errors.New("write DATABASE_URL as postgres://user:password@host/database")
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	defer conn.Close(ctx)
	s := &server{password: config.ConnConfig.Password}
	err = conn.QueryRow(ctx, `
		SELECT current_setting('server_version_num')::integer / 10000, current_schema(), to_regclass('salt') IS NOT NULL`,
	).Scan(&s.major, &s.schema, &s.migrated)
	if err != nil {
		return nil, err
	}

	given, shared := address.Query(), url.Values{}
	for _, name := range sharedParameters {
		if given.Has(name) {
			shared.Set(name, given.Get(name))
		}
	}
	if secure, ok := conn.PgConn().Conn().(*tls.Conn); ok && trustsSystem(config.ConnConfig.TLSConfig) {
		if s.certificates, err = saveChain(secure.ConnectionState().PeerCertificates); err != nil {
			s.close()
			return nil, err
		}
		shared.Set("sslrootcert", s.certificates)
		if !config.ConnConfig.TLSConfig.InsecureSkipVerify {
			shared.Set("sslmode", "verify-full") // which sslrootcert=system implied
		}
	}
	address.User = url.User(config.ConnConfig.User)
	address.RawQuery = strings.ReplaceAll(shared.Encode(), "+", "%20") // libpq takes + literally
	s.url = address.String()
	return s, nil
}

func (s *server) close() {
	if s.certificates != "" {
		_ = os.Remove(s.certificates) // It holds nothing secret.
	}
}

// trustsSystem reports whether pgx checks the server's certificate against the system's authorities. Postgres's
// programs do not by default, and cannot before version 16, so they must be given the right authority in a file.
func trustsSystem(config *tls.Config) bool {
	if config == nil || config.InsecureSkipVerify && config.VerifyPeerCertificate == nil {
		return false
	}
	system, _ := x509.SystemCertPool() // nil if there is none
	return config.RootCAs == nil || config.RootCAs.Equal(system)
}

// saveChain writes the chain from a server's certificate to one of the system's authorities into a temporary file.
func saveChain(presented []*x509.Certificate) (path string, err error) {
	intermediates := x509.NewCertPool()
	for _, certificate := range presented[1:] {
		intermediates.AddCert(certificate)
	}
	chains, err := presented[0].Verify(x509.VerifyOptions{Intermediates: intermediates})
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "spotwatch-*.crt")
	if err != nil {
		return "", err
	}
	for _, certificate := range chains[0] {
		err = errors.Join(err, pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw}))
	}
	return file.Name(), errors.Join(err, file.Close())
}
