package handlers

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

const maxSimilar = 10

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
	var sub spot.Submission
	record, token, err := add(c, &sub)
	if err != nil {
		return err
	}
	reply := reportReply{Spot: record.Redacted(), Pending: !record.Public(), Similar: s.Spots.Similar(&record.Spot, maxSimilar), WithdrawToken: token}
	if record.Hold == spot.HoldBot {
		s.Log.Info("report held", "reason", record.Hold, "request_id", c.Response().Header().Get(echo.HeaderXRequestID))
		if sub.BotSignals.Mistimed(s.Now()) {
			reply.Message = s.language(c).Text(i18n.M("api.report.mistimed"))
		}
	}
	if token == "" {
		reply.Message = s.language(c).Text(i18n.M("api.report.tokenLost"))
	}
	if record.Public() {
		s.Changes.Refresh(c.Request().Context())
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusCreated, reply)
}

func (s *Server) readSubmission(c echo.Context, sub *spot.Submission) error {
	var body struct {
		spot.Draft
		spot.BotSignals
		Discarded bool `json:"discarded"`
	}
	return s.Spec.Bind(c, &body, func() (err error) {
		sub.Author, sub.BotSignals, sub.Discarded = s.author(c), body.BotSignals, body.Discarded
		sub.Report, err = body.Check(s.Config.Region.With(s.Spots.Categories()), s.Now())
		return err
	})
}

func (s *Server) addReport(c echo.Context, sub *spot.Submission) (record spot.Record, token string, err error) {
	if err := s.Throttle.Charge(c, ratelimit.Report); err != nil {
		return record, "", err
	}
	if err := s.readSubmission(c, sub); err != nil {
		return record, "", err
	}
	token = rand.Text()
	sub.TokenHash = auth.HashToken(token)
	record, err = s.Store.AddReport(c.Request().Context(), *sub, s.Config.Region, nil, s.Now())
	return record, token, err
}

// addReportOnce has to look the key up before it knows which budget the request spends: a retry is only a read.
func (s *Server) addReportOnce(c echo.Context, sub *spot.Submission) (record spot.Record, token string, err error) {
	charged := false
	if err = cmp.Or(s.readSubmission(c, sub), checkKey(c)); err == nil {
		record, token, err = s.storeOnce(c, *sub, func() error {
			charged = true
			if sub.Discarded {
				return s.Throttle.Charge(c, ratelimit.Flag) // as a withdrawal does
			}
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
	return record, token, cmp.Or(s.Throttle.Charge(c, rule), err)
}

// storeOnce has all callers who flood take turns, since the look-up comes before the limiter can refuse them.
func (s *Server) storeOnce(c echo.Context, sub spot.Submission, admit func() error) (record spot.Record, token string, err error) {
	if s.Throttle.Flooding(c, ratelimit.Report) || s.Throttle.Flooding(c, ratelimit.Read) {
		leave, err := s.enter(c, &s.gates.floodLookups)
		if err != nil {
			return record, "", err
		}
		defer leave()
	}
	attempt := s.readAttempt(c, sub)
	sub.TokenHash = auth.HashToken(attempt.token)
	retry := &db.Retry{KeyHash: attempt.keyHash, ReportHash: attempt.reportHash, Admit: admit}
	record, err = s.Store.AddReport(c.Request().Context(), sub, s.Config.Region, retry, s.Now())
	return record, attempt.tokenFor(&record, sub.Author), err
}
