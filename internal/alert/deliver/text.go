package deliver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"spotwatch/internal/spot"
)

// shownSpot is a spot as the public sees it, with its category and severity in words.
type shownSpot struct {
	spot.Spot
	label, severity string
}

// shownSpots returns those of the spots that are still on the map, gravest first.
func (s *Service) shownSpots(ctx context.Context, ids []int64, language string) ([]shownSpot, error) {
	spots, categories, err := s.Store.ShownSpots(ctx, ids)
	shown := make([]shownSpot, len(spots))
	for i, one := range spots {
		details := categories.Get(one.Category)
		shown[i] = shownSpot{Spot: one, label: cmp.Or(inLanguage(details.Label, language), string(one.Category))}
		if words := inLanguage(details.Severities, language); len(words) >= one.Severity {
			shown[i].severity = words[one.Severity-1]
		}
	}
	return shown, err
}

func inLanguage[T any](byLanguage map[string]T, language string) (words T) {
	for _, candidate := range append([]string{language, "en"}, slices.Sorted(maps.Keys(byLanguage))...) {
		if words, ok := byLanguage[candidate]; ok {
			return words
		}
	}
	return words
}

func spotPath(id int64) string { return fmt.Sprint("/?spot=", id) }

func dangerNotification(spots []shownSpot) notification {
	gravest := spots[0]
	n := notification{
		Title: fmt.Sprintf("%s in an area that you watch", gravest.label), Body: fmt.Sprintf("%s: %s", gravest.severity, gravest.Title),
		URL: spotPath(gravest.ID), Tag: fmt.Sprint("spot-", gravest.ID),
	}
	if len(spots) > 1 {
		n.Title, n.Body = fmt.Sprintf("%d more dangers in areas that you watch", len(spots)), fmt.Sprintf("The gravest: %s", gravest.Title)
	}
	return n
}

func reviewNotification(spots, surges int) notification {
	n := notification{Title: "The map needs a moderator", Body: fmt.Sprintf("Spots waiting for review: %d.", spots), URL: "/admin", Tag: "review"}
	if surges > 0 {
		n.Title = "There is a surge on the map"
	}
	return n
}

// chatLine says what happened in one line. shown is nil unless the event is about a spot that is public.
func chatLine(event spot.Event, id int64, shown *shownSpot) string {
	switch {
	case event == spot.SpotPublished && shown != nil:
		return fmt.Sprintf("New report (%s, severity %d): %s", inert(shown.label), shown.Severity, inert(shown.Title))
	case event == spot.SpotConfirmed && shown != nil:
		return fmt.Sprintf("Confirmed (%s, severity %d): %s", inert(shown.label), shown.Severity, inert(shown.Title))
	case event == spot.ReviewNeeded:
		return fmt.Sprintf("Spot %d is waiting for a moderator.", id)
	case event == spot.SurgeStarted:
		return "There is a surge of reports, votes or flags."
	case event == testEvent:
		return "This is a test from Spotwatch."
	default:
		return fmt.Sprintf("Spot %d is no longer on the map.", id)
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
