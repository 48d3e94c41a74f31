package handlers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

// limitsKey starts the last block of openapi.yaml.
const limitsKey = "\nx-rate-limit-policies:\n"

// LoadSpec reads openapi.yaml, with the limits in force in place of its defaults.
func LoadSpec(yaml []byte, limits ratelimit.Table) (*rest.Spec, error) {
	head, _, _ := bytes.Cut(yaml, []byte(limitsKey))
	served := append(bytes.Clone(head), limitsKey...)
	for _, policy := range limits {
		served = fmt.Appendf(served, "  %s: %s\n", policy.Name, policy.Rate)
	}
	return rest.LoadSpec(served)
}

// categorySchema starts the one line of openapi.yaml that describes a category's id.
const categorySchema = "\n    Category: {type: string, "

// servedSpec is the OpenAPI document with the categories in force, made again when they change.
type servedSpec struct {
	mu         sync.Mutex
	categories *spot.CategoryList
	spec       *rest.Spec
}

func (d *servedSpec) get(base *rest.Spec, categories *spot.CategoryList) (*rest.Spec, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.categories != categories {
		ids, _ := json.Marshal(categories.IDs())
		spec, err := rest.LoadSpec(bytes.Replace(base.YAML, []byte(categorySchema), fmt.Appendf(nil, "%senum: %s, ", categorySchema, ids), 1))
		if err != nil {
			return nil, err
		}
		d.categories, d.spec = categories, spec
	}
	return d.spec, nil
}

func (s *Server) document(contentType string, body func(*rest.Spec) []byte) echo.HandlerFunc {
	return func(c echo.Context) error {
		spec, err := s.servedSpec.get(s.Spec, s.Spots.Categories())
		if err != nil {
			return err
		}
		return sendTagged(c, contentType, body(spec))
	}
}
