package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// Categories is the categories in force, with the version that an admin's change must name.
type Categories struct {
	*spot.CategoryList
	Version string
}

// queueCategories reads the categories into found. Postgres sends them only when they differ from those read last.
func (s *Store) queueCategories(batch *pgx.Batch, found *Categories) {
	*found = *cmp.Or(s.categories.Load(), &Categories{})
	batch.Queue(`SELECT categories_version::text, categories FROM settings WHERE categories_version::text <> $1`, found.Version).
		QueryRow(func(row pgx.Row) (err error) {
			var details []spot.CategoryDetails
			if err := row.Scan(&found.Version, &details); errors.Is(err, pgx.ErrNoRows) {
				return nil
			} else if err != nil {
				return err
			}
			if details == nil {
				found.CategoryList = spot.DefaultCategories()
			} else if found.CategoryList, err = spot.NewCategoryList(details); err != nil {
				return fmt.Errorf("the stored categories are damaged: %s", err.Error())
			}
			s.categories.Store(new(*found))
			return nil
		})
}

// Categories returns the categories in force. The list is the same pointer until they change.
func (s *Store) Categories(ctx context.Context) (categories Categories, err error) {
	var batch pgx.Batch
	s.queueCategories(&batch, &categories)
	err = s.follower.send(ctx, &batch)
	return categories, err
}

// ReplaceCategories stores new categories, and weighs again the spots whose half-life has changed. seenVersion may be
// empty. It returns [spot.ErrStaleSettings] or [spot.Issues].
func (s *Store) ReplaceCategories(ctx context.Context, next *spot.CategoryList, seenVersion string, audit AuditInfo) (Categories, error) {
	err := s.write(ctx, batchTimeout, audit.At, func(w *write) error {
		var (
			current Categories
			inUse   []spot.Category
		)
		// The lock waits for the writes under way, so none can use a category that is about to go.
		w.batch.Queue(`LOCK spots IN SHARE ROW EXCLUSIVE MODE`)
		s.queueCategories(w.batch, &current)
		err := w.row(`
			SELECT ARRAY(
				SELECT category FROM spots
				UNION SELECT before->>'category' FROM moderation_log_texts WHERE before->>'category' IS NOT NULL -- a revert can bring it back
				ORDER BY 1)`, nil, &inUse)
		if err != nil {
			return err
		}
		if seenVersion != "" && seenVersion != current.Version {
			return spot.ErrStaleSettings
		}
		list, reweigh, err := current.Replace(next, inUse)
		if err != nil {
			return err
		}
		entry := audit.describing("categories", spot.CategoryFile{Categories: current.All()}, spot.CategoryFile{Categories: list.All()})
		if reflect.DeepEqual(entry.Before, entry.After) {
			return nil
		}
		w.batch.Queue(`UPDATE settings SET categories = $1, categories_version = DEFAULT`, list.All())
		w.batch.Queue(`UPDATE spots SET weigh_again = true WHERE category = ANY ($1)`, reweigh)
		queueEntry(w.batch, entry)
		return nil
	})
	if err == nil {
		err = s.Reweigh(context.WithoutCancel(ctx), audit.At)
	}
	if err != nil {
		return Categories{}, err
	}
	return s.Categories(ctx)
}
