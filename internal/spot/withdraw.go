package spot

// Withdraw takes the author's wish to remove r. It reports whether r may be erased; if others rely on it,
// it stays and moderators decide.
func (r *Record) Withdraw(confirmedByOthers bool) (erase bool) {
	if !r.Public() || (!confirmedByOthers && !r.ModeratorVerified) {
		return true
	}
	if !r.WithdrawalRequested {
		r.WithdrawalRequested, r.Flagged = true, true
		r.Version++
	}
	return false
}
