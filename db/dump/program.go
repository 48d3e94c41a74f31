package dump

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// program is one run of a Postgres client program.
type program struct {
	*exec.Cmd
	stderr strings.Builder
}

func newProgram(ctx context.Context, tools, name string, args ...string) *program {
	p := &program{Cmd: exec.CommandContext(ctx, filepath.Join(tools, name), args...)}
	p.Stderr = &p.stderr
	return p
}

// connectTo passes the password in the environment, since anyone on the machine can read a command line.
func (p *program) connectTo(s *server) {
	p.Args = append(p.Args, "--no-password", "--dbname="+s.url)
	p.Env = append(p.Environ(), "PGPASSWORD="+s.password)
}

func (p *program) run() error {
	return p.explain(p.Run())
}

// explain replaces an exit status with the program's own message.
func (p *program) explain(err error) error {
	if err == nil {
		return nil
	}
	if message := strings.TrimSpace(p.stderr.String()); message != "" {
		return errors.New(message)
	}
	return fmt.Errorf("%s: %w", filepath.Base(p.Path), err)
}
