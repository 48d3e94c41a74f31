package deliver

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

// shownSpot is a spot as the public sees it, with its title, category and severity in their language.
type shownSpot struct {
	spot.Spot
	title, label, severity string
}

// shownSpots returns those of the spots that are still on the map, gravest first.
func (s *Service) shownSpots(ctx context.Context, ids []int64, language string) ([]shownSpot, error) {
	spots, categories, err := s.Store.ShownSpots(ctx, ids)
	shown := make([]shownSpot, len(spots))
	for i, one := range spots {
		shown[i] = shownSpot{one, one.TitleIn(s.Languages.Match(language)), categories.Label(one.Category, language), categories.SeverityLabel(one.Category, one.Severity, language)}
	}
	return shown, err
}

func spotPath(id int64) string { return fmt.Sprint("/?spot=", id) }

func dangerNotification(language *i18n.Language, spots []shownSpot) notification {
	gravest := spots[0]
	title := i18n.M("alerts.danger.title", "category", gravest.label)
	body := i18n.M("alerts.danger.body", "severity", gravest.severity, "title", gravest.title)
	if len(spots) > 1 {
		title, body = i18n.M("alerts.dangers.title", "count", len(spots)), i18n.M("alerts.dangers.body", "title", gravest.title)
	}
	return notification{Title: language.Text(title), Body: language.Text(body), URL: spotPath(gravest.ID), Tag: fmt.Sprint("spot-", gravest.ID)}
}

func reviewNotification(language *i18n.Language, spots, surges int) notification {
	title := i18n.M("alerts.review.title")
	if surges > 0 {
		title = i18n.M("alerts.review.surge")
	}
	return notification{Title: language.Text(title), Body: language.Text(i18n.M("alerts.review.body", "count", spots)), URL: "/admin", Tag: "review"}
}

// chatLine says what happened in one line. shown is nil unless the event is about a spot that is public.
func chatLine(event spot.Event, id int64, shown *shownSpot) i18n.Message {
	switch {
	case event == spot.SpotPublished && shown != nil:
		return i18n.M("alerts.chat.published", "category", inert(shown.label), "severity", shown.Severity, "title", inert(shown.title))
	case event == spot.SpotConfirmed && shown != nil:
		return i18n.M("alerts.chat.confirmed", "category", inert(shown.label), "severity", shown.Severity, "title", inert(shown.title))
	case event == spot.ReviewNeeded:
		return i18n.M("alerts.chat.review", "id", id)
	case event == spot.SurgeStarted:
		return i18n.M("alerts.chat.surge")
	case event == testEvent:
		return i18n.M("alerts.chat.test")
	default:
		return i18n.M("alerts.chat.removed", "id", id)
	}
}

// linkPoint matches the dot of a host name, and the colon of a scheme or an emoji code.
var linkPoint = regexp.MustCompile(`[.:][\pL/]`)

// inert swaps what chat rooms read as a mention, a link or markup for its full-width twin, which reads the same to a person.
func inert(text string) string {
	const toFullWidth = '！' - '!'
	text = linkPoint.ReplaceAllStringFunc(text, func(match string) string { return string(rune(match[0])+toFullWidth) + match[1:] })
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("@#<>&*_~`[]|\\$", r) {
			return r + toFullWidth
		}
		return r
	}, strings.Join(strings.Fields(text), " "))
}
