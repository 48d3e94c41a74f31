package rest

import (
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/labstack/echo/v4"
)

// Spec is the OpenAPI document.
type Spec struct {
	YAML, JSON []byte
	// shapes has each request body's schema, by method and Echo route.
	shapes map[[2]string]*openapi3.Schema
}

// LoadSpec parses openapi.yaml.
func LoadSpec(yaml []byte) (*Spec, error) {
	doc, err := openapi3.NewLoader().LoadFromData(yaml)
	if err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	spec := &Spec{YAML: yaml, shapes: map[[2]string]*openapi3.Schema{}}
	if spec.JSON, err = doc.MarshalJSON(); err != nil {
		return nil, err
	}
	toRoute := strings.NewReplacer("{", ":", "}", "")
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			if body := operation.RequestBody; body != nil {
				schema := body.Value.Content.Get(echo.MIMEApplicationJSON).Schema.Value
				spec.shapes[[2]string{method, toRoute.Replace(path)}] = shapeOf(schema)
			}
		}
	}
	return spec, nil
}

// shapeOf keeps types and required members. Bounds and choices are judged once, by the domain, which can say more.
func shapeOf(schema *openapi3.Schema) *openapi3.Schema {
	shape := &openapi3.Schema{Type: schema.Type, Properties: openapi3.Schemas{}}
	for _, part := range append(openapi3.SchemaRefs{{Value: schema}}, schema.AllOf...) {
		shape.Required = append(shape.Required, part.Value.Required...)
		for name, property := range part.Value.Properties {
			shape.Properties[name] = shapeOf(property.Value).NewRef()
		}
	}
	if schema.Items != nil {
		shape.Items = shapeOf(schema.Items.Value).NewRef()
	}
	return shape
}
