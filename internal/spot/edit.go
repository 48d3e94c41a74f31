package spot

import (
	"encoding/json"

	"spotwatch/internal/i18n"
)

// Edit is a moderator's change to some fields of a report. Null empties a field.
type Edit struct {
	Version *int
	Note    string
	fields  Fields
}

// UnmarshalJSON keeps the fields as they were sent, since a [Draft] cannot tell null from left out.
func (e *Edit) UnmarshalJSON(data []byte) error {
	var typed struct {
		Draft
		Version *int   `json:"version"`
		Note    string `json:"note"`
	}
	if err := json.Unmarshal(data, &typed); err != nil {
		return err
	}
	e.Version, e.Note = typed.Version, typed.Note
	err := json.Unmarshal(data, &e.fields)
	e.fields, _ = e.fields.Split()
	return err
}

// Check cleans the note, or returns [Issues]. The fields are judged with the rest of the report, by [Record.Edit].
func (e *Edit) Check(region Region) error {
	var issues Issues
	e.Note = issues.Note(e.Note, region)
	if len(e.fields) == 0 {
		issues.Add(CodeRequired, "title", i18n.M("api.issue.emptyEdit"))
	}
	return issues.Err()
}

// Edit changes what was reported, under the rules of a new report. It returns [Issues].
func (r *Record) Edit(edit Edit, region Region, rules Rules) error {
	draft := r.Draft()
	recode(edit.fields, &draft)
	report, err := draft.Check(region.With(rules.Categories), rules.Now)
	if err != nil {
		return err
	}
	r.Report = report
	r.markReviewed(rules)
	r.Recompute(rules)
	return nil
}
