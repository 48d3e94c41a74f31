package alert

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const (
	maxURL = 2000
	// DeliveryLifetime is how long a webhook's deliveries are listed.
	DeliveryLifetime = 7 * 24 * time.Hour
)

// Webhook is a URL that is told of events.
type Webhook struct {
	ID     int64        `json:"id"`
	URL    string       `json:"url"`
	Events []spot.Event `json:"events"`
	// BBox and Categories, if given, narrow the events that are about a spot.
	BBox       []float64       `json:"bbox"`
	Categories []spot.Category `json:"categories"`
	Language   string          `json:"language"` // of its text
	Enabled    bool            `json:"enabled"`
	CreatedAt  time.Time       `json:"created_at"`
	Secret     string          `json:"secret,omitempty"`
}

// Check judges what an admin sent for a new webhook. It returns [spot.Issues].
func (w *Webhook) Check(ctx context.Context, settings Settings, categories *spot.CategoryList) error {
	var issues spot.Issues
	if link := parseLink(w.URL); link == nil {
		issues.Add(spot.CodeInvalidValue, "url", i18n.M("api.issue.link"))
	} else if !settings.allowsHost(ctx, link.Hostname()) {
		issues.Add(spot.CodeInvalidValue, "url", i18n.M("api.issue.privateAddress"))
	}
	if len(w.Events) == 0 {
		issues.Add(spot.CodeTooSmall, "events", i18n.M("api.issue.noEvents"))
	}
	checkAll(&issues, "events", w.Events, spot.Events)
	if w.BBox != nil && !isBox(w.BBox) {
		issues.Add(spot.CodeInvalidValue, "bbox", i18n.M("api.issue.boxList"))
	}
	w.Categories = checkCategories(&issues, w.Categories, categories)
	return issues.Err()
}

// NewSecret makes a signing secret, as Standard Webhooks spells one.
func NewSecret() string {
	secret := make([]byte, 32)
	rand.Read(secret)
	return "whsec_" + base64.StdEncoding.EncodeToString(secret)
}

// Delivery is one attempt to tell a webhook of an event.
type Delivery struct {
	At      time.Time  `json:"at"`
	Event   spot.Event `json:"event"`
	Outcome Outcome    `json:"outcome"`
	Status  int        `json:"status"` // 0 if there was no answer
}

// parseLink returns nil for anything but an http or https link that can be stored.
func parseLink(text string) *url.URL {
	link, err := url.Parse(text)
	if err != nil || link.Scheme != "http" && link.Scheme != "https" || link.Hostname() == "" || len(text) > maxURL || strings.ContainsFunc(text, unicode.IsControl) {
		return nil
	}
	return link
}

func isBox(b []float64) bool {
	return len(b) == 4 && -180 <= b[0] && b[0] <= b[2] && b[2] <= 180 && -90 <= b[1] && b[1] <= b[3] && b[3] <= 90
}

func checkAll[T ~string](issues *spot.Issues, field string, values, choices []T) {
	if slices.ContainsFunc(values, func(value T) bool { return !slices.Contains(choices, value) }) {
		issues.Add(spot.CodeInvalidValue, field, spot.OneOf(choices))
	}
}

// checkCategories returns nil, which stands for all, if none were sent.
func checkCategories(issues *spot.Issues, sent []spot.Category, categories *spot.CategoryList) []spot.Category {
	checkAll(issues, "categories", sent, categories.IDs())
	return slices.Compact(slices.Sorted(slices.Values(sent)))
}
