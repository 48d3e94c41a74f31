package auth

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"
)

// BrowserLife is how long a browser keeps its pass after its last sign-in.
const BrowserLife = 365 * 24 * time.Hour

// Browsers issues passes to browsers that have signed in. A pass signs nobody in: it only earns attempts that
// strangers cannot use up. It holds for one account, until its password changes.
type Browsers struct {
	service *Service
	key     [32]byte
}

// Browsers returns the issuer of the passes that key signs.
func (s *Service) Browsers(key [32]byte) Browsers { return Browsers{s, key} }

// Issue returns a pass for the browser that started session. An empty id names a new browser.
func (b Browsers) Issue(session Session, id string) string {
	id = cmp.Or(id, rand.Text())
	return id + "." + b.sign(id, session.User.Email) + "." + b.sign(id, session.passwordHash)
}

// Recognise returns the id of the browser if its pass holds for email, and "" otherwise.
func (b Browsers) Recognise(ctx context.Context, pass, email string) string {
	// The address has a signature of its own so that a forged pass costs no query.
	parts := strings.Split(pass, ".")
	if len(parts) != 3 || !b.signed(parts[1], parts[0], FoldEmail(email)) {
		return ""
	}
	found, err := b.service.credentials(ctx, email)
	if err != nil || !b.signed(parts[2], parts[0], found.PasswordHash) {
		return ""
	}
	return parts[0]
}

func (b Browsers) sign(id, subject string) string {
	mac := hmac.New(sha256.New, b.key[:])
	mac.Write([]byte(id + "." + subject))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (b Browsers) signed(signature, id, subject string) bool {
	return hmac.Equal([]byte(signature), []byte(b.sign(id, subject)))
}
