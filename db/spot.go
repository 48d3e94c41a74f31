package db

import (
	"cmp"
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// publicColumns are those that anyone may see, but for the id. The trigger note_changed_spot must watch them all.
func publicColumns(s *spot.Spot) columns {
	return columns{
		{"title", &s.Title}, {"description", &s.Description}, {"lat", &s.Lat}, {"lng", &s.Lng}, {"area", &s.Area},
		{"category", (*string)(&s.Category)}, {"severity", &s.Severity}, {"time_of_day", (*string)(&s.TimeOfDay)},
		{"incident_date", dateText{&s.IncidentDate}}, {"source_url", &s.SourceURL}, {"rough", &s.Rough},
		{"created_at", &s.CreatedAt}, {"last_confirmed_at", &s.LastConfirmedAt},
		{"confirmations", &s.Confirmations}, {"denials", &s.Denials},
		{"moderator_verified", &s.ModeratorVerified}, {"seeded", &s.Seeded}, {"withheld", &s.Withheld},
		{"support", &s.Support}, {"support_at", &s.SupportAt}, {"fades_at", &s.FadesAt}, {"resolved_at", &s.ResolvedAt},
	}
}

// recordColumns are all of a spot's columns but for the id.
func recordColumns(r *spot.Record) columns {
	return append(publicColumns(&r.Spot), columns{
		{"moderation", (*string)(&r.Moderation)}, {"hold", (*string)(&r.Hold)}, {"version", &r.Version},
		{"flagged", &r.Flagged}, {"dispute_open", &r.DisputeOpen}, {"withdrawal_requested", &r.WithdrawalRequested},
		{"merged_into", &r.MergedInto}, {"rejected_at", &r.RejectedAt}, {"verified_at", &r.VerifiedAt},
		{"reviewed_at", &r.ReviewedAt}, {"stale_at", &r.StaleAt}, {"weigh_again", &r.WeighAgain},
		{"confirmed_after_resolve", &r.ConfirmedAfterResolve}, {"corroborated", &r.Corroborated}, {"queued_at", &r.QueuedAt},
		{"reporter_hash", &r.Reporter.Person}, {"network_hash", &r.Reporter.Network}, {"withdraw_hash", &r.TokenHash},
		{"carried_confirmations", &r.BaseTally.Confirmations}, {"carried_denials", &r.BaseTally.Denials},
		{"history", &r.History}, {"import_source", &r.ImportSource},
	}...)
}

var (
	spotColumns = publicColumns(&spot.Spot{}).list() + `, id`
	selectSpots = `SELECT ` + spotColumns + ` FROM spots `

	allColumns    = recordColumns(&spot.Record{}).with("id", nil)
	selectRecords = `SELECT ` + allColumns.list() + ` FROM spots `
	insertRecord  = allColumns.insertInto("spots")
)

// asPublic completes a spot that has been read, and leaves out what the public may not see.
func asPublic(s spot.Spot) spot.Spot {
	s.Status = s.Tally.Status()
	return s.Redacted()
}

// queueSpots visits the spots that the rest of a query picks. It reuses the spot.
func queueSpots(batch *pgx.Batch, rest string, args []any, visit func(*spot.Spot)) {
	var s spot.Spot
	queueEach(batch, selectSpots+rest, args, publicColumns(&s).fields(&s.ID), func() { visit(&s) })
}

// scanRecord reads a row of selectRecords. The record lacks its votes and flags.
func scanRecord(row pgx.CollectableRow) (*spot.Record, error) {
	r := new(spot.Record)
	err := row.Scan(recordColumns(r).fields(&r.ID)...)
	r.Status = r.Tally.Status()
	return r, err
}

// isAmong returns the test that a column is one of ids, and its argument. Most writes are about one spot, and Postgres
// keeps its plan for a single value, where for an array it plans again each time.
func isAmong(ids []int64) (test string, arg any) {
	if len(ids) == 1 {
		return ` = $1`, ids[0]
	}
	return ` = ANY ($1)`, ids
}

// queueVotesAndFlags completes the records with those ids, which must have been read by the time it runs.
func queueVotesAndFlags(batch *pgx.Batch, records *[]*spot.Record, ids []int64) {
	isWanted, wanted := isAmong(ids)
	queueChildren(batch, records, selectVotes+`WHERE spot_id`+isWanted+` ORDER BY coalesce(first_cast_at, cast_at), voter_hash`, wanted,
		voteColumns, func(r *spot.Record, v spot.StoredVote) { r.Votes = append(r.Votes, v) })
	queueChildren(batch, records, selectFlags+`WHERE spot_id`+isWanted+` ORDER BY id`, wanted,
		storedFlagColumns, func(r *spot.Record, f spot.StoredFlag) { r.Flags = append(r.Flags, f) })
}

// queueChildren reads rows that end in their spot's id.
func queueChildren[T any](batch *pgx.Batch, records *[]*spot.Record, sql string, arg any, columnsOf func(*T) columns, add func(*spot.Record, T)) {
	var (
		child  T
		spotID int64
		byID   = sync.OnceValue(func() map[int64]*spot.Record { return recordsByID(*records) })
	)
	queueEach(batch, sql, []any{arg}, columnsOf(&child).fields(&spotID), func() {
		if r := byID()[spotID]; r != nil {
			add(r, child)
		}
	})
}

func recordsByID(records []*spot.Record) map[int64]*spot.Record {
	byID := make(map[int64]*spot.Record, len(records))
	for _, r := range records {
		byID[r.ID] = r
	}
	return byID
}

func idsOf(records []*spot.Record) []int64 {
	ids := make([]int64, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return ids
}

const selectHasDuplicates = `SELECT EXISTS (SELECT FROM spots WHERE merged_into = $1)`

// Spot returns a spot in any state, and whether others were merged into it. If it was merged itself, MergedInto is
// the spot that has it now, which may be several merges on. It returns [spot.ErrNotFound].
func (s *Store) Spot(ctx context.Context, id int64) (r spot.Record, hasDuplicates bool, err error) {
	var (
		batch      pgx.Batch
		found      []*spot.Record
		mergedInto *int64
	)
	queueAll(&batch, &found, scanRecord, selectRecords+`WHERE id = $1`, id)
	queueVotesAndFlags(&batch, &found, []int64{id})
	queueRow(&batch, selectHasDuplicates, []any{id}, &hasDuplicates)
	queueRow(&batch, `
		WITH RECURSIVE chain (id, merges) AS (
			SELECT $1::bigint, 0
			UNION ALL SELECT merged_into, merges + 1 FROM chain JOIN spots USING (id) WHERE merged_into IS NOT NULL)
		SELECT id FROM chain WHERE merges > 0 ORDER BY merges DESC LIMIT 1`, []any{id}, &mergedInto)
	if err := s.pool.send(ctx, &batch); err != nil || len(found) == 0 {
		return r, false, cmp.Or(err, spot.ErrNotFound)
	}
	found[0].MergedInto = mergedInto
	return *found[0], hasDuplicates, nil
}

// isShown is [spot.Record.Shown].
const isShown = `moderation = 'approved' AND resolved_at IS NULL`

// ShownSpots returns those of the spots that are on the map, as the public sees them and gravest first, and the categories.
func (s *Store) ShownSpots(ctx context.Context, ids []int64) (spots []spot.Spot, categories Categories, err error) {
	var batch pgx.Batch
	s.queueCategories(&batch, &categories)
	queueSpots(&batch, `WHERE id = ANY ($1) AND `+isShown+` ORDER BY severity DESC, id`, []any{ids}, func(shown *spot.Spot) {
		spots = append(spots, asPublic(*shown))
	})
	err = s.jobs.send(ctx, &batch)
	return spots, categories, err
}
