package dump

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// The URL parameters that Postgres's programs share with pgx. They refuse pgx's own, such as pool_max_conns.
var sharedParameters = []string{
	"host", "port", "user", "dbname", "connect_timeout", "options", "passfile", "service", "target_session_attrs",
	"channel_binding", "sslmode", "sslcert", "sslkey", "sslrootcert", "sslsni",
}

// program is one run of a Postgres client program.
type program struct {
	*exec.Cmd
	complaints strings.Builder
}

func newProgram(ctx context.Context, tools, name string, args ...string) *program {
	p := &program{Cmd: exec.CommandContext(ctx, filepath.Join(tools, name), args...)}
	p.Stderr = &p.complaints
	return p
}

// connectTo passes the password in the environment, since anyone on the machine can read a command line.
func (p *program) connectTo(databaseURL string) error {
	config, err := pgconn.ParseConfig(databaseURL)
	if err != nil {
		return err
	}
	address, err := url.Parse(databaseURL)
	if err != nil || address.Scheme == "" {
		return errors.New("write DATABASE_URL as postgres://user:password@host/database")
	}
	given, shared := address.Query(), url.Values{}
	for _, name := range sharedParameters {
		if given.Has(name) {
			shared.Set(name, given.Get(name))
		}
	}
	address.User = url.User(config.User)
	address.RawQuery = strings.ReplaceAll(shared.Encode(), "+", "%20") // libpq takes + literally
	p.Args = append(p.Args, "--no-password", "--dbname="+address.String())
	p.Env = append(p.Environ(), "PGPASSWORD="+config.Password)
	return nil
}

func (p *program) run() error {
	return p.explain(p.Run())
}

func (p *program) explain(err error) error {
	if err == nil {
		return nil
	}
	if complaints := strings.TrimSpace(p.complaints.String()); complaints != "" {
		return errors.New(complaints)
	}
	return fmt.Errorf("%s: %w", filepath.Base(p.Path), err)
}
