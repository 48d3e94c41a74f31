package spot

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"spotwatch/internal/i18n"
)

// Category is the id of a kind of danger.
type Category string

// The bounds of a category's fields.
const (
	minRadiusMeters, maxRadiusMeters = 10, 1000
	maxHalfLifeDays                  = 36_500
	maxLabel                         = 60
)

// Icons lists the icons that the pages can draw.
var Icons = []string{
	"warning", "skull", "crowd", "motorcycle", "robbery", "knife", "kidnapping", "crash", "pedestrian", "pothole",
	"flood", "bridge", "landslide", "harassment", "dark",
}

// Modes lists the ways of travel.
var Modes = []string{"car", "motorcycle", "bicycle", "foot"}

var (
	categoryID  = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)
	languageTag = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)

	neutralSeverities = map[string][]string{
		"en": {"Slight", "Minor", "Serious", "Very serious", "Deadly"},
		"sw": {"Ndogo sana", "Ndogo", "Kubwa", "Kubwa sana", "Ya kuua"},
		"fr": {"Léger", "Mineur", "Sérieux", "Très grave", "Mortel"},
	}
)

// CategoryDetails is what an operator says of a category. Labels and severities are by language.
type CategoryDetails struct {
	ID           Category            `json:"id"`
	Label        map[string]string   `json:"label"`
	Icon         string              `json:"icon"`
	Severities   map[string][]string `json:"severities"`
	HalfLifeDays *float64            `json:"half_life_days"` // nil if its spots never fade
	RadiusMeters float64             `json:"radius_m"`
	Modes        []string            `json:"modes"`
	Rough        bool                `json:"rough"`
	Retired      bool                `json:"retired"`

	unknownFields []string
}

// defaultCategory has the values of the fields that an operator leaves out.
func defaultCategory() CategoryDetails {
	return CategoryDetails{Icon: Icons[0], HalfLifeDays: new(365.0), RadiusMeters: 150, Modes: slices.Clone(Modes)}
}

var categoryFields = FieldsOf(CategoryDetails{})

// UnmarshalJSON fills in the defaults. It notes unknown members, since a mistyped one would leave a default in force unseen.
func (c *CategoryDetails) UnmarshalJSON(data []byte) error {
	type plain CategoryDetails
	*c = defaultCategory()
	var sent Fields
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if categoryFields[name] == nil {
			c.unknownFields = append(c.unknownFields, name)
		}
	}
	err := json.Unmarshal(data, (*plain)(c))
	if len(c.Severities) == 0 {
		c.Severities = maps.Clone(neutralSeverities)
	}
	return err
}

// Endangers reports whether the category matters to a way of travel. An empty mode stands for any.
func (c *CategoryDetails) Endangers(mode string) bool {
	return mode == "" || slices.Contains(c.Modes, mode)
}

// check cleans c's words, and returns its faults.
func (c *CategoryDetails) check() (issues Issues) {
	for _, name := range c.unknownFields {
		issues.Add(CodeInvalidValue, name, i18n.M("api.issue.categoryField"))
	}
	if !categoryID.MatchString(string(c.ID)) {
		issues.Add(CodeInvalidValue, "id", i18n.M("api.issue.categoryID"))
	}
	c.checkWords(&issues)
	checkChoice(&issues, "icon", &c.Icon, Icons)
	if days := c.HalfLifeDays; days != nil && (*days <= 0 || *days > maxHalfLifeDays) {
		issues.Add(CodeInvalidValue, "half_life_days", i18n.M("api.issue.halfLife", "max", maxHalfLifeDays))
	}
	if c.RadiusMeters < minRadiusMeters || c.RadiusMeters > maxRadiusMeters {
		issues.Add(CodeInvalidValue, "radius_m", i18n.M("api.issue.number", "min", minRadiusMeters, "max", maxRadiusMeters))
	}
	if len(c.Modes) == 0 {
		issues.Add(CodeTooSmall, "modes", i18n.M("api.issue.noModes"))
	}
	for _, mode := range c.Modes {
		checkChoice(&issues, "modes", &mode, Modes)
	}
	return issues
}

func (c *CategoryDetails) checkWords(issues *Issues) {
	clean := func(field, language, words string) string {
		words = oneLine(cleanText(words))
		if length := len([]rune(words)); !languageTag.MatchString(language) || length == 0 || length > maxLabel {
			issues.Add(CodeInvalidValue, field, i18n.M("api.issue.categoryWords", "max", maxLabel))
		}
		return words
	}
	if len(c.Label) == 0 {
		issues.Add(CodeRequired, "label", i18n.M("api.issue.noLabel"))
	}
	for language, label := range c.Label {
		c.Label[language] = clean("label", language, label)
	}
	for language, sent := range c.Severities {
		if len(sent) != MaxSeverity {
			issues.Add(CodeInvalidValue, "severities", i18n.M("api.issue.severityWords", "number", MaxSeverity))
		}
		c.Severities[language] = make([]string, len(sent))
		for i, words := range sent {
			c.Severities[language][i] = clean("severities", language, words)
		}
	}
}
