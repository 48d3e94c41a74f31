package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spotwatch/db"
	"spotwatch/internal/config"
	"spotwatch/internal/spot"
)

type categoriesCommand struct {
	Show showCategoriesCommand `cmd:"" default:"1" help:"Print the categories, as a file that load reads. This is the default."`
	Load loadCategoriesCommand `cmd:"" help:"Replace the categories. One that still has spots is kept, as retired."`
}

type showCategoriesCommand struct{}

func (showCategoriesCommand) Run(ctx context.Context, cfg config.Config) error {
	return withStore(ctx, cfg, func(d *database) error {
		categories, err := d.store.Categories(ctx)
		if err != nil {
			return err
		}
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(spot.CategoryFile{Categories: categories.All()})
	})
}

type loadCategoriesCommand struct {
	Sources []string `arg:"" name:"file-or-preset" help:"JSON files, - for standard input, or the presets crime, road-safety, flooding and harassment."`
}

func (c loadCategoriesCommand) Run(ctx context.Context, cfg config.Config) error {
	var details []spot.CategoryDetails
	for _, source := range c.Sources {
		more, err := readCategories(ctx, source)
		if err != nil {
			return fmt.Errorf("nothing was changed: %s: %w", source, err)
		}
		// Presets share a category, which goes where the last of them has it.
		details = append(slices.DeleteFunc(details, func(earlier spot.CategoryDetails) bool {
			return slices.ContainsFunc(more, func(later spot.CategoryDetails) bool { return reflect.DeepEqual(earlier, later) })
		}), more...)
	}
	list, err := spot.NewCategoryList(details)
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	return withStore(ctx, cfg, func(d *database) error {
		stored, err := d.store.ReplaceCategories(ctx, list, "", db.AuditInfo{At: time.Now()})
		if err != nil {
			return err
		}
		say("Categories that take reports: %s.", joinIDs(stored.Open()))
		if kept := stored.IDs()[len(details):]; len(kept) > 0 {
			say("Kept as retired, since they have spots: %s.", joinIDs(kept))
		}
		return nil
	})
}

func readCategories(ctx context.Context, source string) ([]spot.CategoryDetails, error) {
	presets := spot.Presets()
	if preset, ok := presets[source]; ok {
		return preset, nil
	}
	input, err := openRereadable(ctx, source)
	if os.IsNotExist(err) {
		return nil, fmt.Errorf("there is no such file, and the presets are %s", strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	} else if err != nil {
		return nil, err
	}
	defer input.Close()
	text, err := io.ReadAll(transform.NewReader(input, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)))
	if err != nil {
		return nil, fmt.Errorf("it must be saved as UTF-8: %w", err)
	}
	var file spot.CategoryFile
	if err := json.Unmarshal(text, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("%s cannot be this %s; `spotwatch categories show` prints a valid file", wrong.Field, wrong.Value)
		}
		return nil, fmt.Errorf(`it must be JSON, as {"categories": [...]}: %w`, err)
	}
	_, err = spot.NewCategoryList(file.Categories)
	return file.Categories, err
}

func joinIDs(ids []spot.Category) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ", ")
}
