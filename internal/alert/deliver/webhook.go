package deliver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"spotwatch/internal/alert"
	"spotwatch/internal/spot"
)

// testEvent is what an admin sends to try a webhook.
const testEvent spot.Event = "test"

type webhookBody struct {
	Type      spot.Event  `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      webhookData `json:"data"`
	Text      string      `json:"text"`
}

type webhookData struct {
	ID     int64        `json:"id,omitzero"` // of the spot or the surge
	URL    string       `json:"url"`
	Spot   *spot.Spot   `json:"spot,omitempty"`
	Queues []spot.Queue `json:"queues,omitempty"`
}

func (s *Service) sendWebhook(ctx context.Context, job alert.WebhookJob) error {
	hook, err := s.Store.Webhook(ctx, job.WebhookID)
	if errors.Is(err, alert.ErrNoWebhook) || err == nil && !hook.Enabled {
		return nil
	} else if err != nil {
		return err
	}
	sent, err := s.post(ctx, hook, job)
	return cmp.Or(err, sent.err())
}

// TestWebhook sends a webhook one event, whether it is enabled or not. It returns [alert.ErrNoWebhook].
func (s *Service) TestWebhook(ctx context.Context, id int64) (alert.Delivery, error) {
	hook, err := s.Store.Webhook(ctx, id)
	if err != nil {
		return alert.Delivery{}, err
	}
	sent, err := s.post(ctx, hook, alert.WebhookJob{MessageID: rand.Text(), Event: testEvent, At: s.Now()})
	if _, busy := errors.AsType[pauseError](err); busy {
		sent.outcome, err = alert.Throttled, nil
	}
	return alert.Delivery{At: s.Now(), Event: testEvent, Outcome: sent.outcome, Status: sent.status}, err
}

// post makes one attempt, and records it.
func (s *Service) post(ctx context.Context, hook alert.Webhook, job alert.WebhookJob) (result, error) {
	request, err := s.webhookRequest(ctx, hook, job)
	if err != nil {
		return result{}, err
	}
	sent, err := s.webhooks.send(ctx, fmt.Sprint(hook.ID), func() (*http.Response, error) { return s.webhooks.client.Do(request) })
	if err != nil {
		return sent, err
	}
	s.OnDelivery("webhook", sent.outcome)
	return sent, s.Store.RecordDelivery(ctx, hook.ID, alert.Delivery{At: s.Now(), Event: job.Event, Outcome: sent.outcome, Status: sent.status})
}

func (s *Service) webhookRequest(ctx context.Context, hook alert.Webhook, job alert.WebhookJob) (*http.Request, error) {
	content, err := s.describe(ctx, job, hook.Language)
	if err != nil {
		return nil, err
	}
	body, _ := json.Marshal(content) // it holds only checked values
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	id, now := "msg_"+job.MessageID, time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the webhook's URL cannot be read")
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Spotwatch"},
		"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {signature},
	}
	return request, nil
}

// describe tells of an event as things stand now. A spot's own words are in it only while they are public.
func (s *Service) describe(ctx context.Context, job alert.WebhookJob, language string) (webhookBody, error) {
	// The exact time of a report would tell more than the public map does.
	body := webhookBody{Type: job.Event, Timestamp: job.At.Truncate(time.Minute), Data: webhookData{ID: job.SubjectID, URL: s.PublicURL + "/admin"}}
	var shown *shownSpot
	switch job.Event {
	case spot.SpotPublished, spot.SpotConfirmed, spot.SpotRemoved:
		found, err := s.shownSpots(ctx, []int64{job.SubjectID}, language)
		if err != nil {
			return body, err
		}
		if body.Data.URL = s.PublicURL + spotPath(job.SubjectID); len(found) > 0 && job.Event != spot.SpotRemoved {
			shown, body.Data.Spot = &found[0], &found[0].Spot
		}
	case spot.ReviewNeeded:
		r, _, err := s.Store.Spot(ctx, job.SubjectID)
		if err != nil && !errors.Is(err, spot.ErrNotFound) {
			return body, err
		}
		body.Data.Queues = r.InQueues(s.Now())
	}
	body.Text = s.Languages.Match(language).Text(chatLine(job.Event, job.SubjectID, shown)) + " " + body.Data.URL
	return body, nil
}
