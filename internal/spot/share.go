package spot

import (
	"time"

	"spotwatch/geo"
)

const (
	// LocalityMeters is how far apart one network's confirmations must be to count in full. The rule is local,
	// because a whole mobile carrier can share one address.
	LocalityMeters = 2000
	// localBudget is the most support that one network can give within a locality. It is below 1, so that all it says
	// there weighs less than one well supported spot.
	localBudget = 2 * ConfirmationShare
	// A share below smallestShare counts as 0, which bounds the number that must be looked up for a busy network.
	smallestShare = 0.001
)

// A Contribution is a network's confirmation of a spot, that no other network or moderator has backed since.
type Contribution struct {
	SpotID   int64
	Point    geo.Point
	Category Category
	Share    float64
	At       time.Time
}

// ShareFor is what a network's confirmation of a spot is worth: half of what its other contributions in the locality
// have left of its budget. They give the budget back as they age.
func ShareFor(spotID int64, at geo.Point, earlier []Contribution, rules Rules) float64 {
	bySpot := map[int64]float64{}
	for _, c := range earlier {
		if geo.Distance(at, c.Point) <= LocalityMeters {
			bySpot[c.SpotID] = max(bySpot[c.SpotID], c.Share*rules.Categories.Get(c.Category).remaining(c.At, rules.Now))
		}
	}
	left := localBudget
	for id, used := range bySpot {
		if id != spotID {
			left -= used
		}
	}
	if left/2 < smallestShare {
		return 0
	}
	return left / 2
}
