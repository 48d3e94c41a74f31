// Package auth knows who the moderators are: accounts and roles, passwords, sessions and second factors.
package auth

import (
	"errors"
	"net/mail"
	"strings"
	"time"
	"unicode/utf8"

	"spotwatch/internal/i18n"
)

// The errors that callers tell apart.
var (
	ErrSignIn        = errors.New("wrong e-mail address, password or code")
	ErrNoSession     = errors.New("not signed in")
	ErrWrongPassword = errors.New("wrong password")
	ErrWrongCode     = errors.New("wrong or used code")
	ErrNoAccount     = errors.New("no account has this address")
	ErrEmailTaken    = errors.New("an account with this address exists already")
	ErrLastAdmin     = errors.New("the last admin must stay")
	ErrStale         = errors.New("account has changed since it was read")
	ErrSetupClosed   = errors.New("the set-up link is wrong, used or expired")
	ErrTOTPOn        = errors.New("two-step sign-in is on already")
	ErrTOTPOff       = errors.New("two-step sign-in is off")
	ErrBusy          = errors.New("too many passwords to check")
)

// InvalidError says what is wrong with one field of a request.
type InvalidError struct {
	Field   string
	Problem i18n.Message
}

func (e InvalidError) Error() string { return e.Problem.About(e.Field).Error() }

// Role is what an account may do.
type Role string

// Admins do all that moderators do, and manage the settings and the team.
const (
	Admin     Role = "admin"
	Moderator Role = "moderator"
)

// The bounds of an account's fields, in characters.
const (
	MinPassword = 10
	MaxEmail    = 254
)

// Account is a member of the team. The zero Account stands for the operator, who acts from the command line.
type Account struct {
	ID        int64     `json:"id"`
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	TOTP      bool      `json:"totp"`    // signing in needs a code
	Version   int       `json:"version"` // rises with each change that is logged
	CreatedAt time.Time `json:"created_at"`
}

// CheckVersion returns [ErrStale] if the caller saw another version of the account. Zero skips the check.
func (a Account) CheckVersion(seen int) error {
	if seen != 0 && seen != a.Version {
		return ErrStale
	}
	return nil
}

// Credentials is an account with its secrets.
type Credentials struct {
	Account
	PasswordHash string
	// TOTPSecret is set before TOTP is true, while its owner has yet to enter a first code from their app.
	TOTPSecret     string
	TOTPStep       int64 // the time step of the last accepted code, which must not be accepted again
	RecoveryHashes [][]byte
}

// FoldEmail trims an address and puts it in lower case, which is how it is stored.
func FoldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// CheckEmail returns an [InvalidError] unless email, once folded, is a bare address.
func CheckEmail(email string) error {
	email = FoldEmail(email)
	parsed, err := mail.ParseAddress(email)
	if err != nil || parsed.Address != email || utf8.RuneCountInString(email) > MaxEmail {
		return InvalidError{"email", i18n.M("api.issue.email")}
	}
	return nil
}

// CheckPassword returns an [InvalidError] about field if password is too short.
func CheckPassword(field, password string) error {
	if utf8.RuneCountInString(password) < MinPassword {
		return InvalidError{field, i18n.M("api.issue.tooShort", "count", MinPassword)}
	}
	return nil
}

func (r Role) check() error {
	if r != Admin && r != Moderator {
		return InvalidError{"role", i18n.M("api.issue.role")}
	}
	return nil
}
