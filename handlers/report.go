package handlers

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

const (
	idempotencyHeader = "Idempotency-Key"
	longestKey        = 255

	mostSimilar = 10

	mistimedMessage = "The form was sent very quickly, or was open for over a day, so a moderator will check your report first."
)

type reportReply struct {
	Spot          spot.Spot      `json:"spot"`
	Pending       bool           `json:"pending"`
	Similar       []spot.Summary `json:"similar"`
	WithdrawToken string         `json:"withdraw_token"`
	Message       string         `json:"message,omitempty"`
}

func (s *Server) report(c echo.Context) error {
	add := s.addReport
	if c.Request().Header.Get(idempotencyHeader) != "" {
		add = s.addReportOnce
	}
	var sub db.Submission
	record, token, err := add(c, &sub)
	if err != nil {
		return err
	}

	reply := reportReply{Spot: record.Spot, Pending: !record.Public(), Similar: s.Spots.Similar(&record.Spot, mostSimilar), WithdrawToken: token}
	if record.Hold == spot.HoldBot {
		s.Log.Info("report held", "reason", record.Hold, "request_id", c.Response().Header().Get(echo.HeaderXRequestID))
		if sub.Traps.Mistimed(record.CreatedAt) {
			reply.Message = mistimedMessage
		}
	}
	if record.Public() {
		s.Changes.Refresh(c.Request().Context())
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusCreated, reply)
}

func (s *Server) readSubmission(c echo.Context, sub *db.Submission) error {
	var body struct {
		spot.Draft
		spot.Traps
	}
	return s.Spec.Bind(c, &body, func() (err error) {
		sub.Author, sub.Traps = s.author(c), body.Traps
		sub.Report, err = body.Check(s.Config.Region, s.Now())
		return err
	})
}

func (s *Server) addReport(c echo.Context, sub *db.Submission) (record spot.Record, token string, err error) {
	if err := s.Throttle.Charge(c, ratelimit.Report); err != nil {
		return record, "", err
	}
	if err := s.readSubmission(c, sub); err != nil {
		return record, "", err
	}
	token = rand.Text()
	sub.TokenHash = hashToken(token)
	record, err = s.Store.AddReport(c.Request().Context(), *sub, s.Now())
	return record, token, err
}

// addReportOnce has to look the key up before it knows which budget the request spends.
func (s *Server) addReportOnce(c echo.Context, sub *db.Submission) (record spot.Record, token string, err error) {
	key := c.Request().Header.Get(idempotencyHeader)
	if err = s.readSubmission(c, sub); err == nil && len(key) > longestKey {
		err = rest.Invalid(idempotencyHeader, "must have at most 255 characters")
	}
	charged := false
	if err == nil {
		record, token, err = s.storeOnce(c, key, *sub, func() error {
			charged = true
			return s.Throttle.Charge(c, ratelimit.Report)
		})
	}
	if charged {
		return record, token, err
	}

	rule := ratelimit.Report
	if mayBeRetry := err == nil || errors.Is(err, db.ErrReportErased) || errors.Is(err, db.ErrUnavailable); mayBeRetry {
		rule = ratelimit.Read
	}
	if refusal := s.Throttle.Charge(c, rule); refusal != nil {
		err = refusal
	}
	return record, token, err
}

// storeOnce has all callers who flood take turns, since the look-up comes before the limiter can refuse them.
func (s *Server) storeOnce(c echo.Context, key string, sub db.Submission, admit func() error) (record spot.Record, token string, err error) {
	if s.Throttle.Flooding(c, ratelimit.Report) || s.Throttle.Flooding(c, ratelimit.Read) {
		leave, err := s.enter(c, &s.gates.floodLookups)
		if err != nil {
			return record, "", err
		}
		defer leave()
	}
	keyHash, reportHash, token := s.hashRetry(key, sub.Report)
	sub.TokenHash = hashToken(token)
	record, err = s.Store.AddReportOnce(c.Request().Context(), sub, keyHash, reportHash, admit, s.Now())
	return record, token, err
}

// hashRetry derives the token from the request, so that a retry gets the same one although it is never stored.
func (s *Server) hashRetry(key string, report spot.Report) (keyHash, reportHash []byte, token string) {
	content, _ := json.Marshal(report) // a checked report has no NaN
	ofKey, ofReport := s.retries.Sum("key", key), s.retries.Sum("report", key, string(content))
	secret := s.retries.Sum("token", key, string(content))
	return ofKey[:], ofReport[:], base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(secret[:16])
}
