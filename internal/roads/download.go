package roads

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"spotwatch/osm"
)

// Download is an extract on the web.
type Download struct {
	URL string
	// NeedsChecksum refuses a file that has no .md5 beside it. One that is there is always checked.
	NeedsChecksum bool
	// StallTimeout is how long the server may send nothing. The default is a minute. A slow link may take any time in all.
	StallTimeout time.Duration
}

// Uganda is Geofabrik's extract of the default region, which is rebuilt daily.
var Uganda = Download{URL: "https://download.geofabrik.de/africa/uganda-latest.osm.pbf", NeedsChecksum: true}

// String is the URL without its password or query, either of which may be a secret.
func (d Download) String() string {
	u, err := url.Parse(d.URL)
	if err != nil {
		return "the URL"
	}
	return u.Scheme + "://" + u.Host + u.EscapedPath()
}

// Save writes the file to w, and reports whether it had a checksum. onProgress is told the share that has arrived, if the
// server gives the size.
func (d Download) Save(ctx context.Context, w io.Writer, onProgress func(share float64)) (checked bool, err error) {
	timeout := cmp.Or(d.StallTimeout, time.Minute)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("the server sent nothing for %v", timeout)) })
	defer stalled.Stop()

	response, err := get(ctx, d.URL) //nolint:bodyclose // it is closed below
	if err != nil {
		return false, fmt.Errorf("the download failed: %w", err)
	}
	defer response.Body.Close()
	// A "latest" file redirects to a dated one, whose checksum is right even if a newer file has just been published.
	want := fetchChecksum(ctx, *response.Request.URL)
	if asked, _ := url.Parse(d.URL); want == "" && response.Request.Response != nil {
		want = fetchChecksum(ctx, *asked)
	}
	if want == "" && d.NeedsChecksum {
		return false, errors.New("the checksum of the download cannot be fetched. Try again later, or download the file yourself and name it")
	}

	sum := md5.New() // what extract sites publish; it guards against damage, and HTTPS against tampering
	size, err := io.Copy(io.MultiWriter(w, sum), &countingReader{Reader: response.Body, onRead: func(total int64) {
		if stalled.Reset(timeout); response.ContentLength > 0 {
			onProgress(float64(total) / float64(response.ContentLength))
		}
	}})
	if err != nil {
		return false, fmt.Errorf("the download broke off after %d bytes: %w. Try again, or download the file yourself and name it", size, err)
	}
	if got := hex.EncodeToString(sum.Sum(nil)); want != "" && got != want {
		return false, fmt.Errorf("the download is damaged: its MD5 checksum is %s, but the server lists %s. Try again later", got, want)
	}
	return want != "", nil
}

var checksumLine = regexp.MustCompile(`^[[:xdigit:]]{32}\b`)

// fetchChecksum returns the MD5 sum that is published beside file, or "" if there is none.
func fetchChecksum(ctx context.Context, file url.URL) string {
	file.Path, file.RawPath = file.Path+".md5", ""
	response, err := get(ctx, file.String())
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, 64)) // a failed read matches nothing
	return strings.ToLower(string(checksumLine.Find(start)))
}

// get fails unless the answer is 200. Its errors do not quote the URL.
func get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	request.Header.Set("User-Agent", osm.UserAgent(""))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response, nil
}
