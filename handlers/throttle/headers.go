package throttle

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"spotwatch/ratelimit"
)

// HeaderStyle is a set of headers that tell a client where it stands.
type HeaderStyle string

// The styles.
const (
	// Standard follows draft 06 of the IETF's RateLimit fields.
	Standard HeaderStyle = "ratelimit"
	// Legacy gives the reset as a Unix time.
	Legacy HeaderStyle = "x-ratelimit"
)

// ExposedHeaders are those that a page on another site must be allowed to read.
var ExposedHeaders = []string{
	"Retry-After", "RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset", "RateLimit-Policy",
	"X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset",
}

// ParseHeaderStyle reads the RATE_LIMIT_HEADERS setting.
func ParseHeaderStyle(text string) (HeaderStyle, error) {
	switch style := HeaderStyle(strings.ToLower(text)); style {
	case "", Standard:
		return Standard, nil
	case Legacy:
		return style, nil
	default:
		return "", fmt.Errorf("%q must be %s or %s", text, Standard, Legacy)
	}
}

func (s HeaderStyle) writeRefusal(header http.Header, policy *ratelimit.Policy, retrySeconds int) {
	if s == Legacy {
		retrySeconds++ // the wait starts now, which is after the last whole second
	}
	s.write(header, policy, 0, retrySeconds)
}

// write indexes the map with canonical names, and shares one slice, since it runs on every request.
func (s HeaderStyle) write(header http.Header, policy *ratelimit.Policy, remaining, resetSeconds int) {
	values := []string{strconv.Itoa(policy.Limit), strconv.Itoa(remaining), "", ""}
	if s == Legacy {
		values[2] = strconv.FormatInt(time.Now().Unix()+int64(resetSeconds), 10)
		header["X-Ratelimit-Limit"], header["X-Ratelimit-Remaining"], header["X-Ratelimit-Reset"] = values[0:1:1], values[1:2:2], values[2:3:3]
		return
	}
	values[2], values[3] = strconv.Itoa(resetSeconds), values[0]+";w="+strconv.Itoa(policy.Seconds())
	header["Ratelimit-Limit"], header["Ratelimit-Remaining"] = values[0:1:1], values[1:2:2]
	header["Ratelimit-Reset"], header["Ratelimit-Policy"] = values[2:3:3], values[3:4:4]
}
