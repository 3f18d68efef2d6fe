package matcher

import "github.com/xrel/xrel/internal/diag"

// The codes of errors.
const (
	// ErrNoRecords is an input without an element of the tag [ReadOptions.Record].
	ErrNoRecords diag.Code = "match-no-records"
	// ErrTooManyScores is a context for which notes times fields exceed the limit.
	ErrTooManyScores diag.Code = "match-too-many-scores"
	// ErrInvalidValue is a value that does not parse as its field's kind. The suggestion is the field.
	ErrInvalidValue diag.Code = "match-invalid-value"
	// ErrMixedCoordinates is a [Geo] value in a [Plane] field. The suggestion is the field.
	ErrMixedCoordinates diag.Code = "match-mixed-coordinates"
)

// The codes of errors for invalid [SessionOptions].
const (
	// ErrRepeatedStdin says that two inputs are standard input.
	ErrRepeatedStdin diag.Code = "match-repeated-stdin"
	// ErrInvalidMaxMatches is a negative MaxMatches.
	ErrInvalidMaxMatches diag.Code = "match-invalid-max-matches"
	// ErrInvalidCutoff is a Cutoff that is above [Perfect], or not finite.
	ErrInvalidCutoff diag.Code = "match-invalid-cutoff"
	// ErrSelectorsWithoutIndex is Selectors for notes that are not an index.
	ErrSelectorsWithoutIndex diag.Code = "match-selectors-without-index"
)

// The codes of warnings.
const (
	// WarnTruncated says that [DefaultMaxMatches] excluded matches.
	WarnTruncated diag.Code = "match-truncated"
	// WarnInferredKinds lists the fields that [Pipeline.Kinds] lacks.
	WarnInferredKinds diag.Code = "match-inferred-kinds"
	// WarnDefaultFormulas lists the fields that no stage gives a formula.
	WarnDefaultFormulas diag.Code = "match-default-formulas"
)
