package rest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/labstack/echo/v4"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const (
	maxBodyBytes = 64 << 10
	// maxIssues keeps the reply to a long, wrong array short.
	maxIssues = 20
)

// embeddedStruct matches the names of our own types, which encoding/json puts in the path of a member.
var embeddedStruct = regexp.MustCompile(`\b[A-Z]\w*\.`)

// Bind decodes a body of up to 64 KiB into target, whatever its Content-Type, and checks its shape against the spec.
// It then runs check, if not nil, on the members that were well formed, so that one reply lists every problem.
func (s *Spec) Bind(c echo.Context, target any, check func() error) error {
	return s.BindUpTo(c, maxBodyBytes, target, check)
}

// BindUpTo is [Spec.Bind] for a body of another size.
func (s *Spec) BindUpTo(c echo.Context, maxBytes int64, target any, check func() error) error {
	body, err := ReadBody(c.Request(), maxBytes)
	if err != nil {
		return err
	}
	var members map[string]any
	if err := json.Unmarshal(body, &members); members == nil {
		return NotObject(err)
	}

	shape := s.shapes[[2]string{c.Request().Method, c.Path()}]
	if shape == nil {
		return fmt.Errorf("the spec has no body for %s %s", c.Request().Method, c.Path())
	}
	issues := shapeIssues(shape.VisitJSON(members, openapi3.MultiErrors()), nil)
	// Unmarshal skips a member that does not fit, and fills in the rest.
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(body, target)); ok && len(issues) == 0 {
		path := strings.Split(embeddedStruct.ReplaceAllString(misfit.Field, ""), ".")
		issues = spot.Issues{{Code: spot.CodeInvalidType, Path: path, Problem: i18n.M("api.issue.misfit")}}
	}
	if check == nil {
		return issues.Err()
	}
	return joinIssues(issues, check())
}

// NotObject is the answer to a body that json.Unmarshal could not read as an object, given its error.
func NotObject(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset > 0 {
		return bodyIssue(i18n.M("api.body.notJSON", "offset", syntax.Offset))
	}
	return bodyIssue(i18n.M("api.body.notObject"))
}

// ReadBody reads a whole body, and refuses one over maxBytes.
func ReadBody(r *http.Request, maxBytes int64) ([]byte, error) {
	if r.ContentLength <= maxBytes {
		body, err := io.ReadAll(io.LimitReader(r.Body, maxBytes+1))
		if err != nil {
			return nil, bodyIssue(i18n.M("api.body.cutShort"))
		}
		if int64(len(body)) <= maxBytes {
			return body, nil
		}
	}
	return nil, &Error{Status: http.StatusRequestEntityTooLarge, Message: i18n.M("api.body.tooLarge", "size", maxBytes>>10)}
}

// ReadAhead takes in a small body. Only after that does net/http notice a client that hangs up.
func ReadAhead(r *http.Request) {
	if r.ContentLength > 0 && r.ContentLength <= maxBodyBytes {
		buffered := bufio.NewReaderSize(r.Body, int(r.ContentLength)+1)
		_, _ = buffered.Peek(buffered.Size()) // a body that is cut short is for its reader to find
		r.Body = io.NopCloser(buffered)
	}
}

func bodyIssue(problem i18n.Message) spot.Issues {
	return spot.Issues{{Code: spot.CodeInvalidType, Path: []string{}, Problem: problem}}
}

// shapeIssues rewords kin-openapi's errors, whose own text repeats what the user sent.
func shapeIssues(err error, issues spot.Issues) spot.Issues {
	if all, ok := err.(openapi3.MultiError); ok { //nolint:errorlint // errors.As would dive into the first of them
		for _, one := range all {
			issues = shapeIssues(one, issues)
		}
	} else if fault, ok := errors.AsType[*openapi3.SchemaError](err); ok && len(issues) < maxIssues {
		code, problem := spot.CodeInvalidType, i18n.M("api.issue.type", "type", strings.Join(fault.Schema.Type.Slice(), " / "))
		if fault.SchemaField == "required" {
			code, problem = spot.CodeRequired, i18n.M("api.issue.required")
		}
		issues = append(issues, spot.Issue{Code: code, Path: fault.JSONPointer(), Problem: problem})
	}
	return issues
}

// joinIssues adds what check found to the shape's issues, leaving out what merely follows from those.
func joinIssues(shape spot.Issues, checked error) error {
	found, ok := errors.AsType[spot.Issues](checked)
	if len(shape) == 0 {
		return checked
	} else if !ok {
		return shape
	}
	misshapen := func(field string) bool {
		return slices.ContainsFunc(shape, func(issue spot.Issue) bool { return issue.Path[0] == field })
	}
	all := shape
	for _, issue := range found {
		if !misshapen(issue.Path[0]) && (issue.Code != spot.CodeOutOfRegion || !misshapen("lng")) {
			all = append(all, issue)
		}
	}
	return all
}
