package search

import (
	"errors"
	"slices"

	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/internal/diag"
)

// The codes of the package's errors.
const (
	// ErrInvalidOptions is a value of [Options] that is out of range.
	ErrInvalidOptions diag.Code = "search-invalid-options"
	// ErrUnitsOfDocuments is [Options.Units] with the task [WholeDocuments].
	ErrUnitsOfDocuments diag.Code = "search-units-of-documents"
	// ErrInvalidClause is a [Clause] that cannot be scored.
	ErrInvalidClause diag.Code = "search-invalid-clause"
	// ErrInvalidQuery is a query that is malformed, past a limit, or undefined on the collection.
	ErrInvalidQuery diag.Code = "search-invalid-query"
	// ErrNotNEXI is a query that starts with //, has no filter, and is not a NEXI path.
	ErrNotNEXI diag.Code = "search-not-nexi"
	// ErrUnknownField is a field that the index lacks, or that is empty.
	ErrUnknownField diag.Code = "search-unknown-field"
	// ErrUnknownFieldTerm is a [Clause.Field] that the index lacks.
	ErrUnknownFieldTerm diag.Code = "search-unknown-field-term"
	// ErrAnchorFieldTerm is a [Clause.Field] that names the text of incoming links.
	ErrAnchorFieldTerm diag.Code = "search-anchor-field-term"
	// ErrNotUnitTag is a tag of [Options.Units] that a cluster was not loaded to rank.
	ErrNotUnitTag diag.Code = "search-not-unit-tag"
	// ErrUnknownTag is a tag that no element of the index has.
	ErrUnknownTag diag.Code = "search-unknown-tag"
	// ErrNoThreshold is a [Selective] rule with neither above nor below.
	ErrNoThreshold diag.Code = "search-no-threshold"
)

// ErrEngine is wrapped by the failures of a cluster, which the request did not cause.
var ErrEngine = errors.New("the engine failed")

// IsRequestError reports whether the query or the options caused err, and not the index or the engine.
func IsRequestError(err error) bool {
	if _, ok := errors.AsType[*syntax.UnsupportedError](err); ok {
		return true
	}
	causes := []error{
		ErrInvalidOptions, ErrUnitsOfDocuments, ErrInvalidClause, ErrInvalidQuery, ErrNotNEXI,
		ErrUnknownField, ErrUnknownFieldTerm, ErrAnchorFieldTerm, ErrNotUnitTag, ErrUnknownTag, errors.ErrUnsupported,
	}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// UnsupportedError is returned by an engine for a method, query or option that only the
// embedded index implements. It matches [errors.ErrUnsupported].
type UnsupportedError struct {
	// Feature names what was requested, such as "NEXI" or "the model pl2".
	Feature string
	// Alternatives lists what the engine offers in its place, or is "".
	Alternatives string
}

func (e *UnsupportedError) Error() string {
	if e.Alternatives != "" {
		return e.Feature + " needs the embedded index (a cluster has " + e.Alternatives + ")"
	}
	return e.Feature + " needs the embedded index"
}

// Is reports whether target is [errors.ErrUnsupported].
func (e *UnsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }
