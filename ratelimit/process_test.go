package ratelimit_test

import (
	"context"
	"io"
	"log"
	"net/rpc"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

// With these settings, the test binary runs a limiter in place of the tests.
const (
	replicaDatabase = "TEST_REPLICA_DATABASE"
	replicaLimits   = "TEST_REPLICA_LIMITS"
	replicaWait     = "TEST_REPLICA_WAIT"
)

// A process is a replica that signals can freeze and kill. It is called by net/rpc, on its standard input and output.
type process struct {
	d      *deployment
	cmd    *exec.Cmd
	client *rpc.Client
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// RemoteRequest carries the test's clock, since a process cannot share it.
type RemoteRequest struct {
	Rule   ratelimit.Rule
	Caller ratelimit.Caller
	At     time.Time
}

func (d *deployment) process() *process {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), replicaDatabase+"="+d.url, replicaLimits+"="+d.limits, replicaWait+"="+d.maxWait.String(), "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	require.NoError(d.t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(d.t, err)
	require.NoError(d.t, cmd.Start())
	p := &process{d: d, cmd: cmd, client: rpc.NewClient(pipes{output, input})}
	d.t.Cleanup(p.kill)
	return p
}

func (p *process) hit(rule ratelimit.Rule, who ratelimit.Caller) (verdict ratelimit.Verdict) {
	assert.NoError(p.d.t, p.client.Call("Limiter.Hit", RemoteRequest{rule, who, p.d.now()}, &verdict))
	return verdict
}

func (p *process) freeze() { require.NoError(p.d.t, p.cmd.Process.Signal(syscall.SIGSTOP)) }
func (p *process) thaw()   { require.NoError(p.d.t, p.cmd.Process.Signal(syscall.SIGCONT)) }

// stop ends the process cleanly.
func (p *process) stop() {
	require.NoError(p.d.t, p.client.Close())
	require.NoError(p.d.t, p.cmd.Wait())
}

func (p *process) kill() {
	if p.cmd.Process.Kill() == nil {
		_ = p.cmd.Wait() // its error only names the signal
	}
}

type remoteLimiter struct {
	limiter *ratelimit.Limiter
	now     atomic.Pointer[time.Time]
}

func (r *remoteLimiter) Hit(request RemoteRequest, verdict *ratelimit.Verdict) (err error) {
	r.now.Store(&request.At)
	*verdict, err = r.limiter.Hit(context.Background(), request.Rule, request.Caller)
	return err
}

// serveAsReplica answers calls until its input is closed.
func serveAsReplica(url, limits, wait string) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	table, err := ratelimit.ParseTable(limits)
	check(err)
	maxWait, err := time.ParseDuration(wait)
	check(err)
	remote := &remoteLimiter{}
	remote.now.Store(&midnight)
	ctx, stop := context.WithCancel(context.Background())
	remote.limiter, err = ratelimit.New(ctx, ratelimit.Config{
		Table: table, DatabaseURL: url, MaxWait: maxWait, Observer: &replica{}, OnError: check, OnOutage: func(error) {},
		Now: func() time.Time { return *remote.now.Load() },
	})
	check(err)
	check(rpc.RegisterName("Limiter", remote))
	go func() {
		defer stop()
		rpc.ServeConn(pipes{os.Stdin, os.Stdout})
	}()
	check(remote.limiter.Run(ctx))
}
