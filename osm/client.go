package osm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"spotwatch/internal/wait"
)

// Attribution is the credit that must be shown beside places and routes.
const Attribution = "© OpenStreetMap contributors, ODbL: https://www.openstreetmap.org/copyright"

var (
	// ErrBusy means that the pace, or a pause that the service asked for, allows no call now.
	ErrBusy = errors.New("busy")
	// ErrFailed means that the service gave no usable answer.
	ErrFailed = errors.New("failed")
)

// maxConnections protects a service that has no pace. Calls beyond it wait, within their timeout.
const maxConnections = 32

// Options are what a geocoder or router needs from the rest of the program.
type Options struct {
	Leases Leases
	Now    func() time.Time
	// OnCall is told of every call that was sent. The service is "geocoder" or "router". The outcome is "ok",
	// "timeout", "unreachable", "bad_reply", or "http_" and a status.
	OnCall func(service, outcome string, took time.Duration)
}

// service holds the limits for one kind of server.
type service struct {
	name          string
	maxWait       time.Duration // for the pacer
	timeout       time.Duration // of the call itself
	maxReplyBytes int64
	pauseOn5xx    bool
}

// client makes the calls to one server.
type client struct {
	service
	endpoint
	userAgent string
	http      *http.Client
	pacer     *pacer
	onCall    func(service, outcome string, took time.Duration)
}

// UserAgent names this program to outside services, with the operator's e-mail address if there is one.
func UserAgent(contact string) string {
	return "Spotwatch/1 (" + strings.TrimSuffix("community danger map; "+contact, "; ") + ")"
}

func newClient(s service, e endpoint, contact string, options Options) *client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = maxConnections, maxConnections
	return &client{
		service: s, endpoint: e, userAgent: UserAgent(contact), pacer: newPacer(s, e, options), onCall: options.OnCall,
		http: &http.Client{
			Transport: transport,
			Timeout:   s.timeout,
			// A redirect would hand the search or the trip to a host that nobody chose, outside the pace.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// request is one call: a GET, or with a body a POST of it as JSON.
type request struct {
	path     string
	query    url.Values
	body     any
	optional bool // waits for every call that is not optional
}

// reply is a whole answer. Its status is 0 if none arrived.
type reply struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

const outcomeOK = "ok"

// call sends r once the pacer allows it, and hands the reply to accept, which reports whether it made sense.
// It returns ErrBusy, ErrFailed or the context's error.
func (c *client) call(ctx context.Context, r request, accept func(reply) bool) error {
	outgoing, err := c.newRequest(ctx, r)
	if err != nil {
		return fmt.Errorf("%s %w: cannot build the request", c.name, ErrFailed)
	}
	leave, err := c.pacer.enter(ctx, r.optional)
	if err != nil {
		return err
	}
	start := time.Now()
	answer, err := c.send(outgoing)
	took := time.Since(start)
	leave(answer)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	outcome := outcomeOf(answer, err, accept)
	c.onCall(c.name, outcome, took)
	switch {
	case outcome == outcomeOK:
		return nil
	case answer.status == http.StatusTooManyRequests:
		return pausedError{ErrBusy, c.pacer.backoff.remaining()}
	default:
		return pausedError{fmt.Errorf("%s %w: %s", c.name, ErrFailed, outcome), c.pacer.backoff.remaining()}
	}
}

func (c *client) newRequest(ctx context.Context, r request) (*http.Request, error) {
	target := c.base.JoinPath(r.path)
	target.RawQuery = r.query.Encode()
	header := http.Header{"User-Agent": {c.userAgent}, "X-Client-Id": {"spotwatch"}, "Accept": {"application/json"}}
	method := http.MethodGet
	var body bytes.Buffer
	if r.body != nil {
		method = http.MethodPost
		header.Set("Content-Type", "application/json")
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return nil, err
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, target.String(), &body)
	if err != nil {
		return nil, err
	}
	outgoing.Header = header
	return outgoing, nil
}

func (c *client) send(outgoing *http.Request) (reply, error) {
	response, err := c.http.Do(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer := reply{status: response.StatusCode, retryAfter: wait.RetryAfter(response)}
	answer.body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, c.maxReplyBytes))
	return answer, err
}

// outcomeOf names the outcome of a call. The error itself is dropped, since it may quote the URL or the reply.
func outcomeOf(answer reply, err error, accept func(reply) bool) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case answer.status == 0:
		return "unreachable"
	case err == nil && accept(answer):
		return outcomeOK
	case answer.status == http.StatusOK:
		return "bad_reply"
	default:
		return "http_" + strconv.Itoa(answer.status)
	}
}
