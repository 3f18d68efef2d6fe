package matcher

import (
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
)

// The bounds of a score, and the score of an average match.
const (
	NoMatch = 0.0
	Average = 1.0
	Perfect = 2.0
)

func clamp(score float64) float64 { return within(score, NoMatch, Perfect) }

// Field is a name with a value.
type Field struct {
	// Name is in lower case.
	Name string
	// Value is as written. An empty one makes the field absent.
	Value string
	// Marks is nil for a field with no attributes.
	*Marks
	Line int32
	// Stage is the one stage that a context's field is for, or 0 for all.
	Stage int32
}

// Marks are a field's attributes.
type Marks struct {
	// Score is the score that a note's field starts with; nil for [Average].
	Score *float64
	// Weight is nil for the stage's.
	Weight *float64
	Kind   Kind
	// hasAxes says that the value was joined from attributes or elements named x, y and z.
	hasAxes bool
}

func (f *Field) startingScore() float64 {
	if f.Marks == nil || f.Score == nil {
		return Average
	}
	return clamp(*f.Score)
}

func (f *Field) weightOr(fallback float64) float64 {
	if f.Marks == nil || f.Weight == nil {
		return fallback
	}
	return *f.Weight
}

func (f *Field) declaredKind() Kind {
	if f.Marks == nil {
		return 0
	}
	return f.Kind
}

// Record is what notes and contexts have in common.
type Record struct {
	ID     string
	Fields []Field
	// File and Line place it, for messages.
	File string
	Line int
}

func (r *Record) errorf(f *Field, format string, args ...any) error {
	if f == nil {
		return input.Errorf(r.File, r.Line, format, args...)
	}
	return input.Errorf(r.File, int(f.Line), format, args...)
}

// Note is a document to retrieve. If it has a field twice, the better match counts.
type Note struct {
	Record
	// Score is the score that it starts with; nil for [Average].
	Score *float64
}

// Context is the user's situation at one moment.
type Context struct {
	Record
	// Defaults hold from this context on, and Local for it alone.
	Defaults, Local []Stage
}

// Collection is the notes of some files, with the defaults that they declare.
type Collection struct {
	Notes    []Note
	Defaults []Stage
	// Warnings say what the reader skipped.
	Warnings []diag.Warning
}
