package schema

import (
	"fmt"

	"github.com/xrel/xrel/internal/words"
)

// MaxReadings is the most readings that an [AmbiguityError] lists.
const MaxReadings = 12

// Reading is one way to read a table, with the options that select it.
type Reading struct {
	// Description is a clause, such as `"docno" is the document`.
	Description string
	// Layout is the shape of a table of judgments, or "".
	Layout string
	// Columns replace those that the user gave, and include them.
	Columns []Column
}

// AmbiguityError is the error for a table that does not have exactly one consistent reading.
type AmbiguityError struct {
	// Schema is the [Schema.Name] of the table.
	Schema   string
	Reason   string
	Readings []Reading
}

func (e *AmbiguityError) Error() string { return e.Reason }

// UnknownColumnError is the error for a user's column that the table does not have.
type UnknownColumnError struct {
	// Schema is the [Schema.Name] of the table.
	Schema string
	Column Column
	// Header is nil for a table without one.
	Header []string
	Width  int
}

func (e *UnknownColumnError) Error() string {
	if e.Header == nil {
		return fmt.Sprintf("there is no such column as %s (the table has %s)", words.Quote(e.Column.Header), words.Count(e.Width, "column"))
	}
	return fmt.Sprintf("there is no such column as %s (the header is %s)", words.Quote(e.Column.Header), words.List(e.Header))
}
