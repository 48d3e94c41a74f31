package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A header may say how to read its cells, as in "Latitude (S)" or "Date (UTC)".
var (
	southOrWest = regexp.MustCompile(`(?i)(?:^[a-z]+[ _]+|[(\[] ?)(?:(?:decimal )?deg(?:rees?|\.)?[ _]?|dd,? |° ?)?(?:s|south|w|west) ?[)\]]?$`)
	lngFirst    = regexp.MustCompile(`(?i)(?:(?:lon[a-z]*|lng)[\W_]*lat|[(\[] ?x\W+y)`)

	namesUTC     = regexp.MustCompile(`(?:^|\PL|\p{Ll})(?:UTC|GMT|[Zz]ulu|\(Z\))|(?i:(?:^|\PL)(?:utc|gmt)(?:$|\PL))`)
	offsetHours  = regexp.MustCompile(`(?i)(?:utc|gmt|\() ?([-+])(\d\d?)(?::?(\d\d))?`)
	zoneName     = regexp.MustCompile(`[A-Z][a-z]+(?:/[A-Z][\w-]+)+`)
	abbreviation = regexp.MustCompile(`[(\[][A-Z]{2,3}T[)\]]`)

	otherDatum = regexp.MustCompile(`(?i)\b(?:epsg\W*\d+|arc ?19\d\d|adindan|utm|nad ?27|sad ?69|ed ?50|osgb\w*|pulkovo)\b`)
	epsgCode   = regexp.MustCompile(`(?i)(?:epsg|srid)\b.*?(\d{4,})`)
	wgs84Name  = regexp.MustCompile(`(?:crs84h?|wgs(?:19)?84|^4326)$`)
)

// headerHints are what a file's headers say of their cells.
type headerHints struct {
	zones             [fieldCount]*time.Location
	negative          [fieldCount]bool // The degrees are south or west.
	lngFirst          bool
	blankIsUnapproved bool
}

func readHints(header func(field) string) (h headerHints) {
	for _, f := range dateFields {
		h.zones[f] = headerZone(header(f))
	}
	h.negative[fieldLat], h.negative[fieldLng] = southOrWest.MatchString(header(fieldLat)), southOrWest.MatchString(header(fieldLng))
	h.lngFirst = lngFirst.MatchString(header(fieldPosition))
	h.blankIsUnapproved = slices.Contains([]string{"approved", "isapproved", "published"}, headerKey(header(fieldApproved)))
	return h
}

// headerZone returns the time zone that header names, or nil.
func headerZone(header string) *time.Location {
	if match := offsetHours.FindStringSubmatch(plain(header)); match != nil {
		offset, _ := time.ParseDuration(match[1] + match[2] + "h0" + match[3] + "m") // The pattern lets only digits through.
		return time.FixedZone(match[0], int(offset.Seconds()))
	}
	if name := zoneName.FindString(header); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	if namesUTC.MatchString(header) {
		return time.UTC
	}
	return nil
}

// checkCRS refuses a coordinate reference system other than WGS 84, whose points would land up to hundreds of metres off.
func checkCRS(name string) error {
	if match := epsgCode.FindStringSubmatch(name); match != nil {
		if match[1] == "4326" || match[1] == "4979" { // The second has heights too.
			return nil
		}
		name = "EPSG:" + match[1]
	}
	if wgs84Name.MatchString(normalize(name)) {
		return nil
	}
	return fmt.Errorf("the coordinates are in %s, not WGS 84; reproject the file, as with ogr2ogr -t_srs EPSG:4326", strings.Trim(quote(name), `"`))
}
