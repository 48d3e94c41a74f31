package handlers

import (
	"bytes"
	"encoding/base32"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxKeyLength      = 255
)

func checkKey(c echo.Context) error {
	if len(c.Request().Header.Get(idempotencyHeader)) > maxKeyLength {
		return rest.Invalid(idempotencyHeader, i18n.M("api.issue.tooLong", "count", maxKeyLength))
	}
	return nil
}

// retryContent is what makes two attempts the same report. Stored hashes depend on its JSON, so a field that is added
// must be left out when it is empty.
type retryContent struct {
	Title        string         `json:"title"`
	Description  string         `json:"description"`
	Lat          float64        `json:"lat"`
	Lng          float64        `json:"lng"`
	Area         string         `json:"area"`
	Category     spot.Category  `json:"category"`
	Severity     int            `json:"severity"`
	TimeOfDay    spot.TimeOfDay `json:"time_of_day"`
	IncidentDate *string        `json:"incident_date"`
	SourceURL    *string        `json:"source_url"`
}

// An attempt is one sending of a report with a key. Its token is derived from the request, so that a retry gets the same
// one although it is never stored.
type attempt struct {
	keyHash, reportHash []byte
	token               string
	keyOnlyToken        string // that of a report stored before guessable keys were tied to their sender
}

// readAttempt ties a key that could be guessed to its sender, so that it gives a stranger nothing, and two people may use it.
func (s *Server) readAttempt(c echo.Context, sub spot.Submission) attempt {
	r, key := sub.Report, c.Request().Header.Get(idempotencyHeader)
	content, _ := json.Marshal(retryContent{ // a checked report has no NaN
		r.Title, r.Description, r.Lat, r.Lng, r.Area, r.Category, r.Severity, r.TimeOfDay, r.IncidentDate, r.SourceURL,
	})
	var owner []string
	if !looksRandom(key) {
		owner = []string{s.Visitors.RetryOwner(s.Visitors.Client(c.Request()))}
	}
	hash := func(parts ...string) []byte {
		sum := s.Retries.Sum(parts...)
		return sum[:]
	}
	return attempt{
		keyHash: hash(append([]string{"key", key}, owner...)...), reportHash: hash("report", key, string(content)),
		token: s.deriveToken(append([]string{"token", key, string(content)}, owner...)...), keyOnlyToken: s.deriveToken("token", key, string(content)),
	}
}

// deriveToken makes the same token from the same parts, one of which must be a secret of its holder's.
func (s *Server) deriveToken(parts ...string) string {
	sum := s.Retries.Sum(parts...)
	return base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:16])
}

// tokenFor returns the token of the spot that a found or made, or nothing if the sender cannot be shown to own it.
func (a attempt) tokenFor(r *spot.Record, sender spot.Author) string {
	switch {
	case r.OwnedBy(auth.HashToken(a.token)):
		return a.token
	case r.OwnedBy(auth.HashToken(a.keyOnlyToken)) && bytes.Equal(r.Reporter.Person, sender.Person):
		return a.keyOnlyToken
	default:
		return ""
	}
}

var (
	hexRun   = regexp.MustCompile(`[0-9a-fA-F]{32,}`)
	alnumRun = regexp.MustCompile(`[0-9a-zA-Z_+/]{20,}`)
	wordOrID = regexp.MustCompile(`[a-z]{5}|[0-9]{6}`)
)

// looksRandom accepts a UUID, and about as many random bits in hexadecimal or another alphabet. It errs towards no,
// which costs a client only the retry from another address without a device id.
func looksRandom(key string) bool {
	key = strings.ReplaceAll(key, "-", "")
	distinct := func(text string) int { return len(slices.Compact(slices.Sorted(slices.Values([]byte(text))))) }
	if hex := hexRun.FindString(key); hex != "" {
		return distinct(hex) >= 8 && !strings.Contains(hex, "000000") && !strings.Contains(hex, "1234567")
	}
	run := alnumRun.FindString(key)
	return distinct(run) >= 14 && !wordOrID.MatchString(run)
}
