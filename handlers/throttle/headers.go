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

func (s HeaderStyle) write(header http.Header, policy *ratelimit.Policy, remaining, resetSeconds int) {
	limit := strconv.Itoa(policy.Limit)
	if s == Legacy {
		header.Set("X-Ratelimit-Limit", limit)
		header.Set("X-Ratelimit-Remaining", strconv.Itoa(remaining))
		header.Set("X-Ratelimit-Reset", strconv.FormatInt(time.Now().Unix()+int64(resetSeconds), 10))
		return
	}
	header.Set("Ratelimit-Limit", limit)
	header.Set("Ratelimit-Remaining", strconv.Itoa(remaining))
	header.Set("Ratelimit-Reset", strconv.Itoa(resetSeconds))
	header.Set("Ratelimit-Policy", limit+";w="+strconv.Itoa(policy.Seconds()))
}
