package apitest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"spotwatch/handlers"
	"spotwatch/handlers/rest"
	"spotwatch/ratelimit"
)

// SpecYAML is openapi.yaml, found by going up from the package under test.
var SpecYAML = sync.OnceValue(func() []byte {
	for dir := must(os.Getwd()); ; dir = filepath.Dir(dir) {
		if yaml, err := os.ReadFile(filepath.Join(dir, "openapi.yaml")); err == nil || dir == filepath.Dir(dir) {
			return must(yaml, err)
		}
	}
})

// Spec is SpecYAML, parsed.
var Spec = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData(SpecYAML())) })

var servedSpecs sync.Map

// servedSpec lets servers with the same limits share a document, since parsing it is most of the work of starting one.
func servedSpec(limits ratelimit.Table) *rest.Spec {
	load := sync.OnceValue(func() *rest.Spec { return must(handlers.LoadSpec(SpecYAML(), limits)) })
	first, _ := servedSpecs.LoadOrStore(fmt.Sprint(limits), load)
	return first.(func() *rest.Spec)()
}

var specRouter = sync.OnceValue(func() routers.Router {
	openapi3filter.RegisterBodyDecoder("application/geo+json", openapi3filter.JSONBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/atom+xml", openapi3filter.PlainBodyDecoder)
	return must(gorillamux.NewRouter(Spec()))
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func checkAgainstSpec(request *http.Request, reply Reply, offSpec bool) error {
	route, params, err := specRouter().FindRoute(request)
	if err != nil {
		implied := request.Method == http.MethodHead || request.Method == http.MethodOptions
		if implied || reply.Status >= http.StatusBadRequest || !strings.HasPrefix(request.URL.Path, "/api/") {
			return nil
		}
		return fmt.Errorf("answered, but not in the spec: %w", err)
	}
	request.Header.Set("Content-Type", "application/json") // the server reads every body as JSON
	input := &openapi3filter.RequestValidationInput{
		Request: request, PathParams: params, Route: route,
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
	}
	if reply.Status < http.StatusBadRequest && !offSpec {
		if err := openapi3filter.ValidateRequest(context.Background(), input); err != nil {
			return fmt.Errorf("accepted, but not as the spec says: %w", err)
		}
	}
	output := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: reply.Status, Header: reply.Header,
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: reply.Header.Get("Content-Encoding") != ""},
	}
	return openapi3filter.ValidateResponse(context.Background(), output.SetBodyBytes(reply.Body))
}
