package launch

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

const timeout = 2 * time.Minute

var listening = regexp.MustCompile(`listening on (http://\S+)\s`)

// Process is a running program.
type Process struct {
	URL string // without a final slash; set by Serve
	PID int

	cmd    *exec.Cmd
	output lockedBuffer
	ended  chan struct{}
	err    error
}

// Start starts any program and collects its output.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.PID = cmd.Process.Pid
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

// Serve starts a command that serves, such as one for `serve --demo`, and returns once the server is ready.
func Serve(cmd *exec.Cmd) (*Process, error) {
	return startListener(cmd, isReady)
}

// startListener starts a program that prints the URL that it listens on, and waits until that URL is ready.
func startListener(cmd *exec.Cmd, ready func(url string) bool) (*Process, error) {
	p, err := Start(cmd)
	if err != nil {
		return nil, err
	}
	err = p.Await(func() bool {
		if match := listening.FindStringSubmatch(p.Output()); match != nil {
			p.URL = match[1]
		}
		return p.URL != "" && ready(p.URL)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// isReady reports whether the server at url passes its readiness probe.
func isReady(url string) bool {
	client := http.Client{Timeout: timeout, Transport: &http.Transport{DisableKeepAlives: true}}
	reply, err := client.Get(url + "/api/ready")
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	return reply.StatusCode == http.StatusOK
}

// Await polls until done is true. If the program ends first or takes too long, it is stopped and the error
// quotes its output.
func (p *Process) Await(done func() bool) error {
	for deadline := time.After(timeout); !done(); {
		select {
		case <-p.ended:
			return errors.Join(errors.New("the program ended early"), p.Wait())
		case <-deadline:
			return errors.Join(fmt.Errorf("gave up waiting for the program:\n%s", p.Output()), p.Stop())
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// Output returns what the program has written so far to standard output and standard error.
func (p *Process) Output() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return p.output.text.String()
}

// Stop sends SIGTERM and returns an error unless the program then ends cleanly. It does nothing to one that has
// already ended.
func (p *Process) Stop() error {
	if p.cmd.Process.Signal(syscall.SIGTERM) != nil {
		<-p.ended
		return nil //nolint:nilerr // it had already ended
	}
	return p.Wait()
}

// Kill sends SIGKILL and waits for the end. An embedded Postgres keeps running.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has already ended
	<-p.ended
}

// Wait waits for the program to end, and returns an error that quotes its output unless it ended cleanly.
func (p *Process) Wait() error {
	select {
	case <-p.ended:
	case <-time.After(timeout):
		p.Kill()
	}
	if p.err != nil {
		return fmt.Errorf("%w:\n%s", p.err, p.Output())
	}
	return nil
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(chunk []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(chunk)
}
