package db

import (
	"context"
	"encoding/binary"
	"slices"

	"spotwatch/internal/spot"
)

// fingerprintBytes is the size of a packed [spot.Fingerprint].
const fingerprintBytes = 16

// History returns every row that was imported before.
func (im *Importer) History(ctx context.Context) (history []spot.ImportedRow, err error) {
	var (
		packed  []byte
		spotIDs []int64
	)
	rows, _ := im.tx.Query(ctx, `SELECT fingerprints, spot_ids FROM imports ORDER BY imported_at`)
	err = eachRow(rows, []any{&packed, &spotIDs}, func() {
		history = slices.Grow(history, len(packed)/fingerprintBytes)
		for one := range slices.Chunk(packed, fingerprintBytes) {
			var row spot.ImportedRow
			row.IDHash, row.ValuesHash = binary.BigEndian.Uint64(one), binary.BigEndian.Uint64(one[8:])
			if row.IDHash == 1 { // The first release marked an empty id so.
				row.IDHash = 0
			}
			if len(spotIDs) > 0 {
				row.SpotID, spotIDs = spotIDs[0], spotIDs[1:]
			}
			history = append(history, row)
		}
	})
	return history, err
}

// SaveHistory replaces what History returns.
func (im *Importer) SaveHistory(ctx context.Context, history []spot.ImportedRow) error {
	if _, err := im.tx.Exec(ctx, `DELETE FROM imports`); err != nil {
		return err
	}
	const rowsPerValue = 50_000 // pgx holds several copies of what it sends.
	for part := range slices.Chunk(history, rowsPerValue) {
		packed, spotIDs := make([]byte, 0, len(part)*fingerprintBytes), make([]int64, len(part))
		for i, row := range part {
			packed = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(packed, row.IDHash), row.ValuesHash)
			spotIDs[i] = row.SpotID
		}
		_, err := im.tx.Exec(ctx, `INSERT INTO imports (imported_at, fingerprints, spot_ids) VALUES (clock_timestamp(), $1, $2)`, packed, spotIDs)
		if err != nil {
			return err
		}
	}
	return nil
}

// EachUnlinkedSpot visits the spots that the first release may have imported, each as it was before any edit.
func (im *Importer) EachUnlinkedSpot(ctx context.Context, visit func(*spot.Spot)) error {
	const unlinked = `WHERE import_source IS NULL AND withdraw_hash IS NULL`
	edits, err := im.edits(ctx, `spot_id IN (SELECT id FROM spots `+unlinked+`)`)
	if err != nil {
		return err
	}
	return im.eachSpot(ctx, unlinked+` ORDER BY id`, nil, func(s *spot.Spot) {
		s.Report = s.BeforeEdits(edits[s.ID])
		visit(s)
	})
}

// LinkSpots records that the spots were imported under source.
func (im *Importer) LinkSpots(ctx context.Context, ids []int64, source string) error {
	_, err := im.tx.Exec(ctx, `UPDATE spots SET import_source = $2 WHERE id = ANY ($1)`, ids, source)
	return err
}
