package dataset

import (
	"cmp"

	"spotwatch/internal/spot"
)

// categoryNames finds a category by its id, or else by its label in any language.
type categoryNames map[string]spot.Category

func newCategoryNames(categories *spot.CategoryList) categoryNames {
	names := categoryNames{}
	for _, category := range categories.All() {
		for _, label := range category.Label {
			key := normalize(plain(label))
			if earlier, taken := names[key]; key == "" || taken && earlier != category.ID {
				names[key] = "" // It could mean either.
			} else {
				names[key] = category.ID
			}
		}
	}
	ids := categories.IDs()
	for _, id := range ids {
		names[normalize(string(id))] = id
	}
	for _, id := range ids { // Two ids may differ only in their punctuation.
		names[string(id)] = id
	}
	return names
}

// find leaves an unknown text as it is, for [spot.Draft.Check] to refuse.
func (names categoryNames) find(text string) spot.Category {
	if id := names[text]; id != "" {
		return id
	}
	return cmp.Or(names[normalize(plain(text))], spot.Category(text))
}
