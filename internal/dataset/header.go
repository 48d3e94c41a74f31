package dataset

import (
	"fmt"
	"regexp"
	"strconv"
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
		if code, _ := strconv.Atoi(match[1]); code == 4326 || code == 4979 { // The second has heights too.
			return nil
		}
		name = "EPSG:" + match[1]
	}
	if wgs84Name.MatchString(normalize(name)) {
		return nil
	}
	return fmt.Errorf("the coordinates are in %s, not WGS 84; reproject the file, as with ogr2ogr -t_srs EPSG:4326", strings.Trim(quote(name), `"`))
}
