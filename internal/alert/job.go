package alert

import (
	"time"

	"spotwatch/internal/spot"
)

// The job queues. Each has workers of its own, so that a burst of pushes delays no webhook.
const (
	WebhookQueue = "webhooks"
	PushQueue    = "pushes"
)

// A job holds only ids. Its text is read when it is sent, so what has been erased or withheld meanwhile never is.
type (
	// WebhookJob tells one webhook of one event.
	WebhookJob struct {
		WebhookID int64      `json:"webhook_id,omitzero"`
		MessageID string     `json:"message_id"` // the same on every retry
		Event     spot.Event `json:"event"`
		SubjectID int64      `json:"subject_id"` // of the spot or the surge
		At        time.Time  `json:"at"`
	}
	// WatchersJob finds the watches that should hear of a spot.
	WatchersJob struct {
		SpotID int64 `json:"spot_id"`
	}
	// BacklogJob comes back to a watch whose pushes had to wait.
	BacklogJob struct {
		WatchID int64 `json:"watch_id"`
	}
	// WatchPushJob sends one push to a watch.
	WatchPushJob struct {
		WatchID int64   `json:"watch_id"`
		SpotIDs []int64 `json:"spot_ids"`
	}
	// ModeratorsJob sees to it that every subscribed moderator has a push coming.
	ModeratorsJob struct{}
	// ModeratorPushJob tells one of them what waits.
	ModeratorPushJob struct {
		SubscriptionID int64 `json:"subscription_id,omitzero"`
	}
)

// Kind names the job for River.
func (WebhookJob) Kind() string { return "webhook" }

// Kind names the job for River.
func (WatchersJob) Kind() string { return "watchers" }

// Kind names the job for River.
func (BacklogJob) Kind() string { return "backlog" }

// Kind names the job for River.
func (WatchPushJob) Kind() string { return "watch_push" }

// Kind names the job for River.
func (ModeratorsJob) Kind() string { return "moderators" }

// Kind names the job for River.
func (ModeratorPushJob) Kind() string { return "moderator_push" }
