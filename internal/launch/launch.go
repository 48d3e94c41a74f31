// Package launch builds the spotwatch binary and drives it from outside, for tests and benchmarks.
package launch

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Binary is a built spotwatch.
type Binary struct {
	Path string
}

// Build compiles spotwatch into dir. It works from any module that can import this package.
func Build(dir string) (Binary, error) {
	source, err := sourceDir()
	if err != nil {
		return Binary{}, err
	}
	path, err := filepath.Abs(filepath.Join(dir, "spotwatch"))
	if err != nil {
		return Binary{}, err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, ".")
	build.Dir = source
	if output, err := build.CombinedOutput(); err != nil {
		return Binary{}, fmt.Errorf("build spotwatch: %w\n%s", err, output)
	}
	return Binary{path}, nil
}

func sourceDir() (string, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "spotwatch").Output()
	if err != nil {
		return "", fmt.Errorf("find the spotwatch module: %w", err)
	}
	return strings.TrimSpace(string(dir)), nil
}

// Command prepares a run with the given NAME=value settings, and none of the caller's own. Unless env says
// otherwise, it listens on a free port and keeps its data beside the binary. The last value of a name counts.
func (b Binary) Command(env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.Path, args...)
	cmd.Env = []string{"ADDR=127.0.0.1:0", "DATA_DIR=" + filepath.Join(filepath.Dir(b.Path), "data")}
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Env = append(cmd.Env, env...)
	EndWithParent(cmd)
	return cmd
}

// Serve starts a server and returns once it is ready.
func (b Binary) Serve(env ...string) (*Process, error) {
	return Serve(b.Command(env))
}

// FreeAddress returns a loopback host:port for a program that cannot pick its own. It leaves a connection to the
// port in TIME_WAIT, so for a minute Linux gives it to nobody else, while a server that sets SO_REUSEADDR may still take it.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return "", err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), accepted.Close() // the side that closes first is the one that waits
}
