package spot

const (
	// HideWindow is the time within which a network's flags help to hide at most hidesPerNetwork spots.
	HideWindow      = day
	hidesPerNetwork = 3
	// OverruledLifetime is how long a network's flags cannot hide a spot, once a moderator has closed one of them.
	OverruledLifetime = 30 * day
)

// actOnFlags hides r, or withholds its text, and charges that to the networks whose flags did it.
func (r *Record) actOnFlags(hides map[string]int, rules Rules) {
	effective := r.effectiveFlags(hides, rules)
	hide, withhold := r.flagVerdict(effective, rules)
	switch {
	case hide:
		r.Moderation, r.Hold = Pending, HoldFlags
	case withhold && !r.Withheld:
		r.Withheld = true
	default:
		return
	}
	for _, f := range effective {
		if hide || f.aboutText() {
			f.ActedAt = &rules.Now
		}
	}
}

// effectiveFlags returns the open flags that can hide r: those from a known network that has not used up its day's
// allowance, nor been overruled on r lately.
func (r *Record) effectiveFlags(hides map[string]int, rules Rules) (effective []*StoredFlag) {
	overruled := map[string]bool{}
	for _, f := range r.Flags {
		if f.ClosedAt != nil && rules.Now.Sub(*f.ClosedAt) < OverruledLifetime {
			overruled[string(f.Flagger.Network)] = true
		}
	}
	for i, f := range r.Flags {
		if network := string(f.Flagger.Network); f.ClosedAt == nil && network != "" && !overruled[network] && hides[network] < hidesPerNetwork {
			effective = append(effective, &r.Flags[i])
		}
	}
	return effective
}

// flagVerdict says what the flags ask for. They hide a spot only if their networks outnumber those that confirm it.
func (r *Record) flagVerdict(effective []*StoredFlag, rules Rules) (hide, withhold bool) {
	if r.ModeratorVerified || rules.AutoHideThreshold == 0 {
		return false, false
	}
	flagging, aboutText := map[string]bool{}, map[string]bool{}
	for _, f := range effective {
		if flagging[string(f.Flagger.Network)] = true; f.aboutText() {
			aboutText[string(f.Flagger.Network)] = true
		}
	}
	hide = !r.Seeded && len(flagging) >= rules.AutoHideThreshold && len(flagging) > r.confirmingNetworks()+r.BaseTally.Confirmations
	return hide, len(aboutText) >= rules.AutoHideThreshold
}

func (f Flag) aboutText() bool { return f.Reason == "names_person" || f.Reason == "abusive" }
