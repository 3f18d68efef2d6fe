package publish

import "github.com/xrel/xrel/internal/diag"

// The codes of the errors for invalid [Options].
const (
	// ErrUnknownExtension is a path whose extension names no format.
	ErrUnknownExtension diag.Code = "unknown output extension"
	// ErrDuplicateOutput is a path that two outputs would write to.
	ErrDuplicateOutput diag.Code = "duplicate output"
	// ErrTooManyTables is a selection of several tables for a format that holds one.
	ErrTooManyTables diag.Code = "too many tables for the format"
	// ErrUnknownTable is a name in Tables that the report does not have.
	ErrUnknownTable diag.Code = "unknown table"
)
