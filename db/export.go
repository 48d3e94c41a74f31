package db

import (
	"context"

	"spotwatch/internal/spot"
)

// EachPublicSpot visits one snapshot of the public spots, in the order of the list endpoint. It reuses the spot.
func (s *Store) EachPublicSpot(ctx context.Context, visit func(*spot.Spot) error) error {
	ctx, cancel := context.WithCancel(ctx)
	rows, _ := s.pool.Query(ctx, selectSpots+`WHERE moderation = 'approved' ORDER BY severity DESC, id DESC`)
	defer rows.Close()
	defer cancel() // first, or closing early would read all the rows that are left

	var next spot.Spot
	for fields := publicColumns(&next).fields(&next.ID); rows.Next(); {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		next = asPublic(next)
		if err := visit(&next); err != nil {
			return err
		}
	}
	return rows.Err()
}
