package dataset

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"spotwatch/internal/spot"
)

// literal returns the columns from which fingerprints are made, or nil if they are c. They take cells at their word,
// as the first release did, so that a row stays known when it comes to be interpreted in another way.
func (c *columns) literal() *columns {
	literal := &columns{settings: c.settings, header: c.header, index: c.index, list: c.list, untranslated: true}
	if key := headerKey(c.name(fieldDescription)); c.isGuessed(fieldDescription) && key != "description" && key != "desc" && key != "details" {
		if notes := slices.Index(c.header, surveyNotes); notes != noColumn || !slices.Contains(fieldDescription.headers(), key) {
			literal.index[fieldDescription] = notes
		}
	}
	if literal.index == c.index && literal.zones == c.zones && literal.negative == c.negative && !c.lngFirst && c.Values == nil {
		return nil
	}
	return literal
}

// fingerprint is that of the row, whose values are v.
func (r *rowReader) fingerprint(v *values) spot.Fingerprint {
	if r.literal == nil {
		return v.fingerprint(r.Source, r.Region)
	}
	literal := rowReader{file: r.file, batch: r.batch, columns: r.literal, row: r.row}
	v = new(literal.values())
	var unreadable []string // such as a severity that only --value makes a number
	for _, p := range literal.problems {
		unreadable = append(unreadable, cellKey(p.value))
	}
	return v.fingerprint(r.Source, r.Region, unreadable...)
}

// fingerprint hashes values and not cells, so that the same rows saved in another format are still known. It leaves
// out the totals, which change while a spot stays the same. Databases keep these hashes for good: what goes into
// them must never change.
func (v *values) fingerprint(source string, region spot.Region, more ...string) spot.Fingerprint {
	var createdAt uint64
	if v.createdAt != nil {
		createdAt = uint64(v.createdAt.UnixMicro())
	}
	texts := spot.TextsToHash(v.title, v.description, v.area, region.Country)
	f := spot.Fingerprint{ValuesHash: hash(source,
		[]uint64{math.Float64bits(orZero(v.lat)), math.Float64bits(orZero(v.lng)), uint64(int64(orZero(v.severity))), createdAt},
		append([]string{texts[0], texts[1], texts[2], string(v.category), string(cmp.Or(v.timeOfDay, spot.AnyTime)), v.incidentDate, v.sourceURL}, more...)...)}

	if v.externalID != "" {
		f.IDHash = hash(source, nil, v.externalID)
	} else if v.id != 0 && v.createdAt != nil { // Every server counts from 1, so an id alone says nothing.
		f.IDHash = hash(source, []uint64{uint64(v.id), createdAt})
	}
	return f
}

func hash(source string, numbers []uint64, texts ...string) uint64 {
	data := append(append(make([]byte, 0, 512), source...), 0)
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint64(data, number)
	}
	for _, text := range texts {
		data = append(norm.NFKC.AppendString(data, text), 0) // Editors differ in how they save accents and spaces.
	}
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}
