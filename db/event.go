package db

import (
	"crypto/rand"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"spotwatch/internal/alert"
	"spotwatch/internal/spot"
)

// listeners says who could hear of an event. With none, a write adds no job.
type listeners struct{ webhooks, watches, moderators bool }

func (w *write) queueListeners() {
	queueRow(w.batch, `
		SELECT EXISTS (SELECT FROM webhooks WHERE enabled), EXISTS (SELECT FROM watches), EXISTS (SELECT FROM moderator_subscriptions)`,
		nil, &w.listeners.webhooks, &w.listeners.watches, &w.listeners.moderators)
}

// raise adds the jobs that tell of an event, in the transaction that causes it. about is nil for a surge.
func (w *write) raise(event spot.Event, subjectID int64, about *spot.Report) {
	if w.listeners.webhooks {
		job := alert.WebhookJob{MessageID: rand.Text(), Event: event, SubjectID: subjectID, At: w.rules.Now}
		var lat, lng, category any
		if about != nil {
			lat, lng, category = about.Lat, about.Lng, about.Category
		}
		w.batch.Queue(`
			SELECT add_job($1, $2, $3::jsonb || jsonb_build_object('webhook_id', id)) FROM webhooks
			WHERE enabled AND $4 = ANY (events) AND ($7::text = ANY (categories)) IS NOT FALSE
				AND ($5::float8 BETWEEN bbox[2] AND bbox[4] AND $6::float8 BETWEEN bbox[1] AND bbox[3]) IS NOT FALSE`,
			job.Kind(), alert.WebhookQueue, job, event, lat, lng, category)
	}
	switch {
	case w.listeners.watches && (event == spot.SpotPublished || event == spot.SpotConfirmed):
		queuePushJob(w.batch, alert.WatchersJob{SpotID: subjectID}, 0)
	case w.listeners.moderators && (event == spot.ReviewNeeded || event == spot.SurgeStarted):
		queuePushJob(w.batch, alert.ModeratorsJob{}, 0)
	}
}

func queuePushJob(batch *pgx.Batch, job river.JobArgs, delay time.Duration) {
	batch.Queue(`SELECT add_job($1, $2, $3, $4)`, job.Kind(), alert.PushQueue, job, delay)
}
