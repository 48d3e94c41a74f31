package spot

import (
	"cmp"
	"encoding/json"
	"errors"
)

// ErrStaleSettings means that another admin has saved since these were read.
var ErrStaleSettings = errors.New("settings have changed since they were read")

// MaxAutoHideThreshold is the highest [Settings.AutoHideThreshold].
const MaxAutoHideThreshold = 50

// Settings are the moderation settings that admins choose.
type Settings struct {
	RequireApproval bool `json:"requireApproval"`
	// AutoHideThreshold is how many networks must flag a spot to hide it. 0 means never.
	AutoHideThreshold int `json:"autoHideThreshold"`
}

// SettingsChange is some settings as an admin sent them. The others stay as they are.
type SettingsChange struct {
	typed struct {
		Settings
		Seen *Settings `json:"seen"` // what the admin's page showed, so that a stale one cannot undo another's work
	}
	sent Fields
}

// UnmarshalJSON keeps the members as they were sent, since [Settings] cannot tell a zero from left out.
func (c *SettingsChange) UnmarshalJSON(data []byte) error {
	return cmp.Or(json.Unmarshal(data, &c.typed), json.Unmarshal(data, &c.sent))
}

// Check returns [Issues] if a setting is out of bounds.
func (c *SettingsChange) Check() error {
	var issues Issues
	issues.between("autoHideThreshold", c.typed.AutoHideThreshold, 0, MaxAutoHideThreshold)
	return issues.Err()
}

// Over returns s with the change made, or [ErrStaleSettings].
func (c *SettingsChange) Over(s Settings) (Settings, error) {
	if c.typed.Seen != nil && *c.typed.Seen != s {
		return s, ErrStaleSettings
	}
	recode(c.sent, &s)
	return s, nil
}
