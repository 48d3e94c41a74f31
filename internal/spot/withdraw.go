package spot

import (
	"bytes"
	"errors"
	"slices"
)

// ErrNotAuthor means that a withdrawal token is not this spot's.
var ErrNotAuthor = errors.New("not the spot's author")

// OwnedBy reports whether tokenHash is that of r's withdrawal token.
func (r *Record) OwnedBy(tokenHash []byte) bool {
	return r.TokenHash != nil && bytes.Equal(r.TokenHash, tokenHash)
}

// Withdrawable reports whether r's author may erase it. If others rely on it, moderators decide, even while flags
// hide it. A confirmation from the author's own network may well be the author's, so it does not count.
func (r *Record) Withdrawable(hasDuplicates bool) bool {
	confirmedByOthers := slices.ContainsFunc(r.Votes, func(v StoredVote) bool {
		return v.confirms() && !bytes.Equal(v.Voter.Network, r.Reporter.Network)
	})
	// The author's own vote accounts for at most one of the confirmations whose voters are forgotten.
	reliedOn := confirmedByOthers || r.BaseTally.Confirmations > 1 || hasDuplicates || r.ModeratorVerified
	return r.Moderation == Rejected || !reliedOn
}

// Withdraw reports whether r may be erased, and otherwise asks moderators to remove it.
// It returns [ErrNotFound] or [ErrNotAuthor].
func (r *Record) Withdraw(tokenHash []byte, hasDuplicates bool, rules Rules) (erase bool, err error) {
	switch {
	case !r.OwnedBy(tokenHash) && !r.Public():
		return false, ErrNotFound
	case !r.OwnedBy(tokenHash):
		return false, ErrNotAuthor
	case r.Withdrawable(hasDuplicates):
		return true, nil
	case !r.WithdrawalRequested:
		r.WithdrawalRequested = true
		r.Version++
		r.Recompute(rules)
	}
	return false, nil
}
