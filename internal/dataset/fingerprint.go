package dataset

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// hashedColumns returns the columns from which fingerprints are made, or nil if they are c. They ignore --value and
// the hints in headers, and take the description and the position from the columns that the first release took them from.
// So a row stays known when it comes to be interpreted in another way.
func (c *columns) hashedColumns() *columns {
	hashed := *c
	hashed.hints, hashed.untranslated, hashed.positionWins = headerHints{}, true, false
	if key := headerKey(c.name(fieldDescription)); c.isGuessed(fieldDescription) && key != "description" && key != "desc" && key != "details" {
		if notes := slices.Index(c.header, surveyNotes); notes != noColumn || !slices.Contains(fieldDescription.headers(), key) {
			hashed.index[fieldDescription] = notes
		}
	}
	if hashed.index == c.index && hashed.hints == c.hints && hashed.usesLatLng() == c.usesLatLng() && c.Values == nil {
		return nil
	}
	return &hashed
}

// fingerprint is that of the row, whose values are v and make report. A rough row's exact position must not be kept
// even in a hash. otherHashes are what the row would have had when its category was, or was not, rough, and in the
// first release, which took the position from lat and lng even where an option gave another.
func (r *rowReader) fingerprint(v *values, report *spot.Report) (f spot.Fingerprint, otherHashes []uint64) {
	at := v.point()
	var unreadable []string // such as a severity that only --value makes a number
	if r.hashed != nil {
		again := rowReader{file: r.file, batch: r.batch, columns: r.hashed, row: r.row}
		if v = new(again.values()); r.hashed.usesLatLng() == r.columns.usesLatLng() {
			at = v.point()
		}
		for _, p := range again.problems {
			unreadable = append(unreadable, cellKey(p.value))
		}
	}
	hashAt := v.hasher(r.Source, r.Region, unreadable...)
	f.ValuesHash, otherHashes = hashAt(at), []uint64{hashAt(report.RoughPoint(r.Region.Bounds))}
	if report.Rough {
		f.ValuesHash, otherHashes[0] = otherHashes[0], f.ValuesHash
	}
	if at != v.point() {
		otherHashes = append(otherHashes, hashAt(v.point()))
	}
	if v.externalID != "" {
		f.IDHash = hash(appendTexts(hashPrefix(r.Source), v.externalID))
	} else if v.id != 0 && v.createdAt != nil { // Every server counts from 1, so an id alone says nothing.
		f.IDHash = hash(hashPrefix(r.Source, uint64(v.id), uint64(v.createdAt.UnixMicro())))
	}
	return f, otherHashes
}

func (v *values) point() geo.Point { return geo.Point{Lat: orZero(v.lat), Lng: orZero(v.lng)} }

// hasher returns a function that hashes v with a given position. It takes values and not cells, so that the same rows
// saved in another format are still known, and leaves out the totals, which change while a spot stays the same.
// Databases keep these hashes for good: what goes into them must never change.
func (v *values) hasher(source string, region spot.Region, more ...string) func(geo.Point) uint64 {
	var createdAt uint64
	if v.createdAt != nil {
		createdAt = uint64(v.createdAt.UnixMicro())
	}
	texts := spot.TextsToHash(v.title, v.description, v.area, region.Country)
	encoded := appendTexts(nil, texts[0], texts[1], texts[2], string(v.category), string(cmp.Or(v.timeOfDay, spot.AnyTime)), v.incidentDate, v.sourceURL)
	encoded = appendTexts(encoded, more...)
	return func(p geo.Point) uint64 {
		return hash(append(hashPrefix(source, math.Float64bits(p.Lat), math.Float64bits(p.Lng), uint64(int64(orZero(v.severity))), createdAt), encoded...))
	}
}

// hashPrefix starts the bytes that are hashed.
func hashPrefix(source string, numbers ...uint64) []byte {
	data := append(append(make([]byte, 0, 256), source...), 0)
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint64(data, number)
	}
	return data
}

func appendTexts(data []byte, texts ...string) []byte {
	for _, text := range texts {
		data = append(append(data, norm.NFKC.String(text)...), 0) // Editors differ in how they save accents and spaces.
	}
	return data
}

func hash(data []byte) uint64 {
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}
