package auth

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"
)

const (
	totpIssuer      = "Spotwatch"
	totpStepSeconds = 30
	recoveryCodes   = 10
	qrPixels        = 256
)

// Enrolment is what an authenticator app needs, in the three forms that apps take.
type Enrolment struct {
	Secret string `json:"secret"`
	URI    string `json:"uri"`
	QR     string `json:"qr"` // a data: URL of a PNG image
}

// BeginTOTP makes a secret, which counts only after [Service.ConfirmTOTP]. It returns [ErrWrongPassword] or [ErrTOTPOn].
func (s *Service) BeginTOTP(ctx context.Context, user Account, password string) (Enrolment, error) {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: totpIssuer, AccountName: user.Email})
	if err != nil {
		return Enrolment{}, fmt.Errorf("make a TOTP secret: %w", err)
	}
	qr, err := drawQR(key)
	if err != nil {
		return Enrolment{}, fmt.Errorf("draw a QR code: %w", err)
	}
	_, err = s.changeOwnAccount(ctx, user, password, func(c *Credentials) error {
		if c.TOTP {
			return ErrTOTPOn
		}
		c.TOTPSecret = key.Secret()
		return nil
	})
	return Enrolment{Secret: key.Secret(), URI: key.URL(), QR: qr}, err
}

func drawQR(key *otp.Key) (string, error) {
	picture, err := key.Image(qrPixels, qrPixels)
	if err != nil {
		return "", err
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes()), err
}

// ConfirmTOTP turns two-step sign-in on and returns recovery codes, each good for one sign-in. It returns
// [ErrWrongCode] or [ErrTOTPOn].
func (s *Service) ConfirmTOTP(ctx context.Context, user Account, code string) ([]string, error) {
	var codes []string
	_, err := s.store.ChangeAccount(ctx, user.ID, user, s.now(), func(c *Credentials) error {
		if c.TOTP {
			return ErrTOTPOn
		}
		if c.TOTPSecret == "" || !c.useAppCode(normalizeCode(code), s.now()) {
			return ErrWrongCode
		}
		c.TOTP, codes = true, c.renewRecoveryCodes()
		return nil
	})
	return codes, err
}

// RenewRecoveryCodes replaces all of user's recovery codes. It returns [ErrWrongPassword], [ErrWrongCode] or
// [ErrTOTPOff].
func (s *Service) RenewRecoveryCodes(ctx context.Context, user Account, password, code string) ([]string, error) {
	var codes []string
	_, err := s.changeOwnAccount(ctx, user, password, func(c *Credentials) error {
		if !c.TOTP {
			return ErrTOTPOff
		}
		if err := c.useCode(code, s.now()); err != nil {
			return err
		}
		codes = c.renewRecoveryCodes()
		return nil
	})
	return codes, err
}

// DisableTOTP turns two-step sign-in off. It returns [ErrWrongPassword] or [ErrWrongCode].
func (s *Service) DisableTOTP(ctx context.Context, user Account, password, code string) error {
	_, err := s.changeOwnAccount(ctx, user, password, func(c *Credentials) error {
		if err := c.useCode(code, s.now()); err != nil {
			return err
		}
		c.removeTOTP()
		return nil
	})
	return err
}

func (c *Credentials) removeTOTP() {
	c.TOTP, c.TOTPSecret, c.TOTPStep, c.RecoveryHashes = false, "", 0, nil
}

// renewRecoveryCodes makes codes of 80 random bits each, so that they cannot be guessed from their hashes.
func (c *Credentials) renewRecoveryCodes() []string {
	codes := make([]string, recoveryCodes)
	c.RecoveryHashes = make([][]byte, recoveryCodes)
	for i := range codes {
		text := strings.ToLower(rand.Text())
		codes[i] = strings.Join([]string{text[:4], text[4:8], text[8:12], text[12:16]}, "-")
		c.RecoveryHashes[i] = HashToken(normalizeCode(codes[i]))
	}
	return codes
}

// useCode uses up a code from the app or a recovery code, if the account needs one.
func (c *Credentials) useCode(code string, now time.Time) error {
	if code = normalizeCode(code); c.TOTP && !c.useAppCode(code, now) && !c.useRecoveryCode(code) {
		return ErrWrongCode
	}
	return nil
}

// useAppCode allows the phone's clock to be one time step out. It accepts each step once, to prevent replay.
func (c *Credentials) useAppCode(code string, now time.Time) bool {
	current := now.Unix() / totpStepSeconds
	for step := max(current-1, c.TOTPStep+1); step <= current+1; step++ {
		if hotp.Validate(code, uint64(step), c.TOTPSecret) {
			c.TOTPStep = step
			return true
		}
	}
	return false
}

func (c *Credentials) useRecoveryCode(code string) bool {
	hash := HashToken(code)
	left := slices.DeleteFunc(slices.Clone(c.RecoveryHashes), func(h []byte) bool { return bytes.Equal(h, hash) })
	used := len(left) < len(c.RecoveryHashes)
	c.RecoveryHashes = left
	return used
}

// normalizeCode drops the spaces and dashes with which codes are shown.
func normalizeCode(code string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "-", "").Replace(code))
}
