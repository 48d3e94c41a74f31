package admin

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/ratelimit"
)

var refusalCursor = regexp.MustCompile(`^(\d{1,11})\.([a-z-]+)\.([\w-]+)$`)

func (s *server) refusals(c echo.Context) error {
	q := rest.NewQuery(c)
	policy, size := rest.Choice(q, "policy", s.Config.RateLimits.Names()), readSize(q)
	after, _ := rest.Param(q, "cursor", parseRefusalCursor)
	if err := q.Err(); err != nil {
		return err
	}
	found, err := s.Limiter.Refusals(c.Request().Context(), policy, after, size)
	if err != nil {
		return err
	}
	entries, next := cutPage(found, size, func(last ratelimit.Refusal) any {
		return fmt.Sprintf("%d.%s.%s", last.Minute.Unix(), last.Policy, last.Key)
	})
	return c.JSON(http.StatusOK, echo.Map{"entries": entries, "next_cursor": next})
}

func parseRefusalCursor(text string) (*ratelimit.Refusal, error) {
	parts := refusalCursor.FindStringSubmatch(text)
	if parts == nil {
		return nil, errCursor
	}
	seconds, err := strconv.ParseInt(parts[1], 10, 64)
	return &ratelimit.Refusal{Minute: time.Unix(seconds, 0), Policy: parts[2], Key: parts[3]}, err
}
