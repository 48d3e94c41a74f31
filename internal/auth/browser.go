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

// BrowserLife is how long a browser keeps its device cookie after its last sign-in.
const BrowserLife = 365 * 24 * time.Hour

// Browsers issues device cookies to browsers that have signed in. Such a cookie signs nobody in. It gives the browser
// its own limit on sign-in attempts, so that strangers cannot lock it out. It is valid for one account, until the
// password changes.
type Browsers struct {
	service *Service
	key     [32]byte
}

// Browsers returns the issuer of device cookies, which are signed with key.
func (s *Service) Browsers(key [32]byte) Browsers { return Browsers{s, key} }

// Issue returns a cookie for the browser that started session. An empty id names a new browser.
func (b Browsers) Issue(session Session, id string) string {
	id = cmp.Or(id, rand.Text())
	return id + "." + b.sign(id, session.User.Email) + "." + b.sign(id, session.passwordHash)
}

// Recognise returns the id of the browser if its cookie is valid for email, and "" otherwise.
func (b Browsers) Recognise(ctx context.Context, cookie, email string) string {
	// The address has a signature of its own so that a forged cookie costs no query.
	parts := strings.Split(cookie, ".")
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
