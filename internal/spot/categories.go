package spot

import (
	"embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"spotwatch/internal/i18n"
)

// MaxCategories is how many categories a server may have, retired ones included.
const MaxCategories = 100

// CategoryList is the categories in force, in the order that forms show them. It never changes once made.
type CategoryList struct {
	details []CategoryDetails
	byID    map[Category]*CategoryDetails
}

// NewCategoryList checks an operator's categories. Its error is [Issues].
func NewCategoryList(details []CategoryDetails) (*CategoryList, error) {
	var issues Issues
	list := &CategoryList{details: details, byID: map[Category]*CategoryDetails{}}
	for i := range details {
		found := details[i].check()
		if list.byID[details[i].ID] != nil {
			found.Add(CodeInvalidValue, "id", i18n.M("api.issue.usedTwice"))
		}
		list.byID[details[i].ID] = &details[i]
		for _, issue := range slices.CompactFunc(found, func(a, b Issue) bool { return a.Message(i18n.English()) == b.Message(i18n.English()) }) {
			issue.Path = append([]string{"categories", strconv.Itoa(i)}, issue.Path...)
			issues = append(issues, issue)
		}
	}
	if len(details) > MaxCategories {
		issues = nil
		issues.Add(CodeTooBig, "categories", i18n.M("api.issue.tooManyCategories", "max", MaxCategories))
	} else if len(list.Open()) == 0 {
		issues.Add(CodeTooSmall, "categories", i18n.M("api.issue.noOpenCategory"))
	}
	return list, issues.Err()
}

// All returns every category. Callers must not change them.
func (l *CategoryList) All() []CategoryDetails { return l.details }

// IDs lists every category that spots may have.
func (l *CategoryList) IDs() []Category {
	ids := make([]Category, len(l.details))
	for i := range l.details {
		ids[i] = l.details[i].ID
	}
	return ids
}

// Open lists the categories that take new reports.
func (l *CategoryList) Open() []Category {
	return slices.DeleteFunc(l.IDs(), func(id Category) bool { return l.byID[id].Retired })
}

var unknownCategory = defaultCategory()

// Get returns a category's details, or the defaults for one that a replica has yet to hear of.
func (l *CategoryList) Get(id Category) *CategoryDetails {
	if details := l.byID[id]; details != nil {
		return details
	}
	return &unknownCategory
}

// MaxRadiusMeters is the largest radius of any category.
func (l *CategoryList) MaxRadiusMeters() (meters float64) {
	for i := range l.details {
		meters = max(meters, l.details[i].RadiusMeters)
	}
	return meters
}

// CheckOpen returns [Issues] if a category takes no new reports.
func (l *CategoryList) CheckOpen(id Category) error {
	var issues Issues
	checkChoice(&issues, "category", &id, l.Open())
	return issues.Err()
}

// Replace returns next, with the categories of l that it leaves out but that spots still have, as retired ones.
// It also lists those whose spots must be weighed again. Its error is [Issues].
func (l *CategoryList) Replace(next *CategoryList, inUse []Category) (list *CategoryList, reweigh []Category, err error) {
	details := slices.Clone(next.details)
	for _, id := range inUse {
		old := *l.Get(id)
		if next.byID[id] != nil {
			if old.halfLifeSeconds() != next.byID[id].halfLifeSeconds() {
				reweigh = append(reweigh, id)
			}
		} else if l.byID[id] != nil {
			recode(l.byID[id], &old) // a deep copy, since checking it writes to its maps
			old.Retired = true
			details = append(details, old)
		}
	}
	list, err = NewCategoryList(details)
	return list, reweigh, err
}

// CategoryFile is the JSON that holds a list of categories.
type CategoryFile struct {
	Categories []CategoryDetails `json:"categories"`
}

//go:embed presets/*.json
var presetFiles embed.FS

// Presets returns the ready-made lists, by name.
func Presets() map[string][]CategoryDetails {
	presets := map[string][]CategoryDetails{}
	files, _ := presetFiles.ReadDir("presets")
	for _, file := range files {
		var preset CategoryFile
		content, _ := presetFiles.ReadFile("presets/" + file.Name())
		recode(json.RawMessage(content), &preset)
		presets[strings.TrimSuffix(file.Name(), ".json")] = preset.Categories
	}
	return presets
}

// DefaultCategories is the list in force until an operator loads another.
var DefaultCategories = sync.OnceValue(func() *CategoryList {
	list, err := NewCategoryList(Presets()["crime"])
	if err != nil {
		panic(err)
	}
	return list
})
