package handlers

import (
	"bytes"
	"fmt"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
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

// document serves bytes that never change while the server runs.
func document(contentType string, body []byte) echo.HandlerFunc {
	return func(c echo.Context) error { return sendTagged(c, contentType, body) }
}
