package spot

import "errors"

// ErrNotAuthor means that a withdrawal token is not this spot's.
var ErrNotAuthor = errors.New("not the spot's author")

// Withdraw takes a wish to remove r, and reports whether r may be erased. If others rely on it, it stays and
// moderators decide, even while flags hide it. backedByOthers is for a confirmation, or a spot merged into r.
// It returns [ErrNotFound] or [ErrNotAuthor].
func (r *Record) Withdraw(byAuthor, backedByOthers bool) (erase bool, err error) {
	switch {
	case !byAuthor && !r.Public():
		return false, ErrNotFound
	case !byAuthor:
		return false, ErrNotAuthor
	case r.Moderation == Rejected:
		return true, nil
	}
	// The author's own vote accounts for at most one carried confirmation.
	if !backedByOthers && r.Carried.Confirmations <= 1 && !r.ModeratorVerified {
		return true, nil
	}
	r.WithdrawalRequested, r.Flagged = true, true
	r.Version++
	return false, nil
}
