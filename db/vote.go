package db

import (
	"context"
	"reflect"
	"time"

	"spotwatch/internal/spot"
)

func voteColumns(v *spot.StoredVote) columns {
	return columns{
		{"voter_hash", &v.Voter.Person}, {"network_hash", &v.Voter.Network}, {"value", (*int)(&v.Value)}, {"cast_at", &v.CastAt},
		{"voided_by", &v.VoidedBy}, {"merged_by", &v.MergedBy}, {"merged_report", &v.MergedReport},
		{"first_cast_at", &v.FirstCastAt}, {"share", &v.Share}, {"superseded", &v.Superseded},
	}
}

var (
	voteRow     = voteColumns(&spot.StoredVote{}).with("spot_id", nil)
	selectVotes = `SELECT ` + voteRow.list() + ` FROM votes `
	upsertVote  = voteRow.upsertInto("votes", "spot_id, voter_hash")
)

func (w *write) saveVotes(spotID int64, stored, votes []spot.StoredVote) {
	left := make(map[string]spot.StoredVote, len(stored))
	for _, v := range stored {
		left[string(v.Voter.Person)] = v
	}
	for _, v := range votes {
		if !reflect.DeepEqual(left[string(v.Voter.Person)], v) {
			w.batch.Queue(upsertVote, voteColumns(&v).fields(spotID)...)
		}
		delete(left, string(v.Voter.Person))
	}
	for _, v := range left {
		w.batch.Queue(`DELETE FROM votes WHERE spot_id = $1 AND voter_hash = $2`, spotID, v.Voter.Person)
	}
}

// CastVote stores a vote. It returns what [spot.Record.CastVote] does.
func (s *Store) CastVote(id int64, voter spot.Author, vote spot.Vote, now time.Time) (r spot.Record, counted bool, err error) {
	var contributions []spot.Contribution
	r, err = s.changeSpot(id, spotChange{
		now: now, network: voter.Network,
		read: func(w *write) {
			if w.queueRate(spot.Votes); vote == spot.Confirm {
				w.queueContributions(voter, id, 0, &contributions)
			}
		},
		apply: func(w *write, r *spot.Record) (err error) {
			if counted, err = r.CastVote(voter, vote, contributions, w.rules); err == nil {
				_, err = w.countSent(spot.Votes)
			}
			return err
		},
	})
	return r, counted, err
}

// VotesOf returns a person's votes on public spots, by spot id.
func (s *Store) VotesOf(ctx context.Context, person []byte) (votes map[int64]spot.Vote, err error) {
	err = s.pool.row(ctx, `
		SELECT coalesce(json_object_agg(spot_id, value), '{}') FROM votes JOIN spots ON spots.id = spot_id
		WHERE voter_hash = $1 AND moderation = 'approved'`, []any{person}, &votes)
	return votes, err
}
