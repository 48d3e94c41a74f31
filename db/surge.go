package db

import (
	"cmp"
	"time"

	"spotwatch/internal/spot"
)

// maxRecent bounds the cost of measuring a rate. A server whose usual rate is over a tenth of this sees no surges.
const maxRecent = 1000

// activities has, for each kind, a query for when each was sent, by which network, and about which spot.
var activities = map[spot.Activity]string{
	spot.Reports: `SELECT created_at AS at, network_hash, id AS spot_id FROM spots WHERE reporter_hash IS NOT NULL AND moderation <> 'rejected'`,
	spot.Votes: `SELECT cast_at AS at, network_hash, spot_id FROM votes
		WHERE voided_by IS NULL AND merged_by IS NULL AND voter_hash IS DISTINCT FROM (SELECT reporter_hash FROM spots WHERE id = spot_id)`,
	spot.Flags: `SELECT created_at AS at, network_hash, spot_id FROM flags`,
}

func surgeFields(s *spot.Surge) []any {
	return []any{&s.ID, (*string)(&s.Kind), &s.StartedAt, &s.EndsAt, &s.ReviewedAt}
}

const (
	selectSurges = `SELECT id, kind, started_at, ends_at, reviewed_at FROM surges `
	latestSurge  = selectSurges + `WHERE kind = $1 ORDER BY id DESC LIMIT 1`
)

// A rateMeter notices a surge in one activity during a write.
type rateMeter struct {
	surge  spot.Surge // the latest, in force or not
	recent int
	first  *time.Time // of the recent ones
	// usual is the count over spot.UsualWindow, or usualLimit if it is more.
	usual, usualLimit int
}

// queueRate queues the reading of an activity's recent rate, unless a surge has just had it measured. What a
// moderator has reviewed does not count again.
func (w *write) queueRate(kind spot.Activity) {
	if w.rates[kind] != nil {
		return
	}
	meter := &rateMeter{}
	w.rates[kind] = meter
	queueRow(w.batch, `
		WITH latest AS (`+latestSurge+`)
		SELECT count(*), min(at) FROM (
			SELECT at FROM (`+activities[kind]+`) sent
			WHERE at >= greatest($2, (SELECT reviewed_at FROM latest)) AND NOT EXISTS (SELECT FROM latest WHERE ends_at > $3)
			ORDER BY at LIMIT $4) recent`,
		[]any{kind, w.rules.Now.Add(-spot.SurgeWindow), spot.RecheckedSince(w.rules.Now), maxRecent}, &meter.recent, &meter.first)
	// This comes second, so that a surge which made the count read as zero is always seen.
	queueRow(w.batch, latestSurge, []any{kind}, surgeFields(&meter.surge)...)
}

// countSent counts one more of an activity whose rate has been read, and starts or prolongs a surge if that makes one.
// It returns the surge in force, or nil.
func (w *write) countSent(kind spot.Activity) (*spot.Surge, error) {
	meter, now := w.rates[kind], w.rules.Now
	meter.recent++
	if limit := spot.UsualBelow(meter.recent); limit > 0 && !meter.surge.EndsAt.After(spot.RecheckedSince(now)) {
		if meter.usual == meter.usualLimit && meter.usualLimit < limit {
			meter.usualLimit = 2 * limit // with room for the rest of a group, which then need not ask again
			err := w.row(`SELECT count(*) FROM (SELECT FROM (`+activities[kind]+`) sent WHERE at >= $1 AND at < $2 LIMIT $3) usual`,
				[]any{now.Add(-spot.UsualWindow), now.Add(-spot.SurgeWindow), meter.usualLimit}, &meter.usual)
			if err != nil {
				return nil, err
			}
		}
		if meter.usual < limit {
			if err := w.startSurge(kind, meter); err != nil {
				return nil, err
			}
		}
	}
	if !meter.surge.InForce(now) {
		return nil, nil
	}
	return &meter.surge, nil
}

// startSurge prolongs the surge in force, if there is one. Writes take turns at this, so that one burst makes one surge.
func (w *write) startSurge(kind spot.Activity, meter *rateMeter) error {
	now := w.rules.Now
	w.batch.Queue(lockOn("surges"))
	var started bool
	queueRow(w.batch, `
		WITH prolonged AS (UPDATE surges SET ends_at = greatest(ends_at, $3), open = true WHERE kind = $1 AND ends_at > $4 RETURNING id)
		INSERT INTO surges (kind, started_at, ends_at) SELECT $1, $2, $3 WHERE NOT EXISTS (SELECT FROM prolonged) RETURNING true`,
		[]any{kind, cmp.Or(meter.first, &now), now.Add(spot.SurgeWindow), now}, &started)
	err := w.row(latestSurge, []any{kind}, surgeFields(&meter.surge)...)
	if started {
		w.raise(spot.SurgeStarted, meter.surge.ID, nil)
	}
	return err
}

// floods reports whether a report that arrives during a surge must wait. Its network must be locked.
func (w *write) floods(surge *spot.Surge, sub spot.Submission) (bool, error) {
	var sender spot.SurgeSender
	since := w.rules.Now.Add(-spot.SenderWindow)
	err := w.row(`SELECT count(*) FROM spots WHERE network_hash = $1 AND created_at >= $2`, []any{sub.Author.Network, since}, &sender.Reports)
	if err != nil || !sender.Waits() {
		return false, err
	}
	at := sub.Report.Point()
	corner := at.Offset(spot.WitnessMeters, spot.WitnessMeters)
	err = w.row(`
		SELECT EXISTS (
			SELECT FROM spots
			WHERE reporter_hash IS NOT NULL AND lat BETWEEN $3::float8 - $5::float8 AND $3 + $5
				AND created_at >= date_trunc('minute', $2::timestamptz) AND network_hash <> $1 AND moderation <> 'rejected'
				AND ((lat - $3) / $5) ^ 2 + ((lng - $4) / $6) ^ 2 <= 1)`,
		[]any{sub.Author.Network, since, at.Lat, at.Lng, corner.Lat - at.Lat, corner.Lng - at.Lng}, &sender.Witnessed)
	if err != nil || !sender.Waits() || !sender.MayGetPass() {
		return sender.Waits(), err
	}
	var passed bool
	err = w.row(`UPDATE surges SET passes_used = passes_used + 1 WHERE id = $1 AND passes_used < $2 RETURNING true`,
		[]any{surge.ID, spot.SparePasses}, &passed)
	return !passed, err
}
