package db

import (
	"bytes"
	"errors"

	"spotwatch/internal/spot"
)

// What can go wrong with a key that has been used before.
var (
	ErrKeyReused    = errors.New("idempotency key belongs to another report")
	ErrReportErased = errors.New("report has since been erased")
)

// Retry is what tells a report that is sent again from a new one.
type Retry struct {
	KeyHash    []byte // of the key, and of its sender too if the key could be guessed
	ReportHash []byte // of the key and the report
	// Admit is called only for a new report, and may refuse it.
	Admit func() error
}

// findRetried returns the spot that an earlier try made, or an empty record. Tries with one key take turns.
func (w *write) findRetried(retry *Retry, sender spot.Author) (spot.Record, error) {
	var (
		reportHash []byte
		spotID     int64
	)
	// The same report under another key hash is a retry too, if its sender's hash has changed since. It is not if the
	// spot is known to be someone else's, who happened on the same key and the same words.
	w.lockHashes(retry.KeyHash)
	err := w.row(`
		SELECT report_hash, spot_id FROM idempotency_keys
		WHERE created_at > $4 AND (key_hash = $1 OR report_hash = $2 AND NOT EXISTS (SELECT FROM spots WHERE id = spot_id AND reporter_hash <> $3))
		ORDER BY key_hash = $1 DESC, created_at DESC LIMIT 1`,
		[]any{retry.KeyHash, retry.ReportHash, sender.Person, w.rules.Now.Add(-spot.RetryLifetime)}, &reportHash, &spotID)
	if err != nil || reportHash == nil {
		return spot.Record{}, err
	}
	if !bytes.Equal(reportHash, retry.ReportHash) {
		return spot.Record{}, ErrKeyReused
	}
	var records []*spot.Record
	queueAll(w.batch, &records, scanRecord, selectRecords+`WHERE id = $1`, spotID)
	if err := w.flush(); err != nil {
		return spot.Record{}, err
	}
	if len(records) == 0 {
		return spot.Record{}, ErrReportErased
	}
	return *records[0], nil
}

func (w *write) rememberRetry(retry *Retry, spotID int64) {
	w.batch.Queue(`
		INSERT INTO idempotency_keys (key_hash, report_hash, spot_id, created_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (key_hash) DO UPDATE SET report_hash = $2, spot_id = $3, created_at = $4`,
		retry.KeyHash, retry.ReportHash, spotID, w.rules.Now)
}
