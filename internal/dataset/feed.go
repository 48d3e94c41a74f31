package dataset

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"spotwatch/internal/spot"
)

const feedLength = 100

// Feed describes an Atom feed of spots.
type Feed struct {
	Region    string
	PublicURL string // with no slash at the end
	Self      string // the feed's own path and query
	License   string
}

type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Author  string      `xml:"author>name"`
	Rights  string      `xml:"rights,omitempty"`
	Links   []atomLink  `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

// atomEntry names no type for its texts, which makes them plain text to every reader.
type atomEntry struct {
	ID       string    `xml:"id"`
	Title    string    `xml:"title"`
	Updated  time.Time `xml:"updated"`
	Link     atomLink  `xml:"link"`
	Category struct {
		Term spot.Category `xml:"term,attr"`
	} `xml:"category"`
	Summary string `xml:"summary"`
	Point   string `xml:"http://www.georss.org/georss point"`
}

// Atom lists the newest of spots. The same spots give the same bytes.
func (f Feed) Atom(spots iter.Seq[*spot.Spot]) ([]byte, error) {
	feed := atomFeed{
		ID: f.PublicURL + f.Self, Title: "Spotwatch: new reports in " + f.Region, Updated: time.Unix(0, 0).UTC(),
		Author: "Spotwatch", Rights: f.License,
		Links: []atomLink{{"self", f.PublicURL + f.Self}, {"alternate", f.PublicURL + "/"}},
	}
	for _, s := range newest(spots) {
		link := fmt.Sprintf("%s/?spot=%d", f.PublicURL, s.ID)
		entry := atomEntry{
			ID: link, Title: s.Title, Updated: s.CreatedAt, Link: atomLink{"alternate", link}, Summary: describe(s),
			Point: string(appendDecimal(append(appendDecimal(nil, s.Lat), ' '), s.Lng)),
		}
		entry.Category.Term = s.Category
		feed.Entries = append(feed.Entries, entry)
	}
	if len(feed.Entries) > 0 {
		feed.Updated = feed.Entries[0].Updated
	}
	body, err := xml.Marshal(feed)
	return append([]byte(xml.Header), body...), err
}

func newest(spots iter.Seq[*spot.Spot]) (kept []*spot.Spot) {
	newerFirst := func(a, b *spot.Spot) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID)) }
	for s := range spots {
		if len(kept) < feedLength || newerFirst(s, kept[feedLength-1]) < 0 {
			i, _ := slices.BinarySearchFunc(kept, s, newerFirst)
			kept = slices.Insert(kept[:min(len(kept), feedLength-1)], i, s)
		}
	}
	return kept
}

func describe(s *spot.Spot) string {
	facts := []string{strings.ReplaceAll(string(s.Category), "_", " "), fmt.Sprintf("severity %d of %d", s.Severity, spot.MaxSeverity)}
	if s.Area != "" {
		facts = slices.Insert(facts, 0, s.Area)
	}
	if s.ModeratorVerified {
		facts = append(facts, "verified by a moderator")
	} else {
		facts = append(facts, string(s.Status))
	}
	return strings.TrimSpace(strings.Join(facts, " · ") + "\n" + s.Description)
}
