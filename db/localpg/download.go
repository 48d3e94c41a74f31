package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// releases are the pinned, checksummed builds that can be downloaded.
var releases = map[int]embedded.PostgresVersion{15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18}

// provider fetches and caches releases. Tests point it at a stand-in.
var provider = embedded.DownloadProvider{CacheDir: cacheDir(), Client: downloadClient(time.Minute)}

func cacheDir() string {
	if os.Geteuid() == 0 {
		return "/var/cache/spotwatch" // root's own cache is closed to the account that runs Postgres
	}
	return "" // the user's cache
}

// download returns the folder of a release's programs, which it fetches the first time.
func download(ctx context.Context, as account, major int) (string, error) {
	version, ok := releases[major]
	if !ok {
		return "", errors.New("there is no download of that version")
	}
	if dir, err := downloaded(ctx, as, major); !errors.Is(err, errNotFetched) {
		return dir, err
	}
	slog.Info("PostgreSQL is not installed, so it is being downloaded, once. On a slow link this takes a while", "version", version)
	return acquire(ctx, provider, as, major)
}

// downloaded is download without the network.
func downloaded(ctx context.Context, as account, major int) (string, error) {
	offline := provider
	offline.Offline = true
	return acquire(ctx, offline, as, major)
}

var errNotFetched = errors.New("downloading it failed")

func acquire(ctx context.Context, from embedded.DownloadProvider, as account, major int) (string, error) {
	release, err := from.Acquire(ctx, embedded.BinaryRequest{Version: releases[major], GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNotFetched, err)
	}
	defer release.Release() //nolint:errcheck // the lease only guards against pruning, which we never do
	if as.isOtherUser() {
		entry := filepath.Dir(release.Dir)
		if err := errors.Join(os.Chmod(filepath.Dir(entry), 0o755), makeReadable(entry)); err != nil {
			return "", fmt.Errorf("the download cannot be opened to the account that runs Postgres: %w", err)
		}
	}
	dir := filepath.Join(release.Dir, "bin")
	if output, err := as.command(ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput(); err != nil {
		return "", fmt.Errorf("the downloaded one does not run here. On Linux it needs glibc 2.36, as in Debian 12 and Ubuntu 24.04 (%w: %s)",
			err, bytes.TrimSpace(output))
	}
	return dir, nil
}

// makeReadable does what `chmod -R a+rX` does. A strict umask would otherwise keep the files from other accounts.
func makeReadable(root string) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || info.Mode()&fs.ModeSymlink != 0:
			return err
		case info.Mode()&0o100 != 0:
			return os.Chmod(path, 0o755)
		default:
			return os.Chmod(path, 0o644)
		}
	})
}

// downloadClient lets a download take any time, as long as it never falls silent for idleTimeout.
func downloadClient(idleTimeout time.Duration) *http.Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: idleTimeout}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return idleTimeoutConn{conn, idleTimeout}, nil
	}
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dial}}
}

type idleTimeoutConn struct {
	net.Conn
	timeout time.Duration
}

func (c idleTimeoutConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
