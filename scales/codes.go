package scales

import "github.com/xrel/xrel/internal/diag"

// The codes of errors and warnings that an option resolves.
const (
	// ErrMixedGrades is the code for numbers and words among the grades.
	ErrMixedGrades diag.Code = "mixed-grades"
	// ErrAmbiguousNA is the code for a grade NA, which may be on a scale or mean no grade.
	ErrAmbiguousNA diag.Code = "ambiguous-na"
	// ErrMixedINEXScales is the code for five-point grades among E/S points.
	ErrMixedINEXScales diag.Code = "mixed-inex-scales"
	// ErrStrayGrade is the code for a grade that is not on the INEX scale of the others.
	ErrStrayGrade diag.Code = "stray-grade"
	// ErrNegativeGrade is the code for a negative grade, which may mean no grade, not relevant, or itself.
	ErrNegativeGrade diag.Code = "negative-grade"
	// ErrRangeTooLarge is the code for whole numbers whose range exceeds [MaxGrades].
	ErrRangeTooLarge diag.Code = "range-too-large"
	// ErrOutlyingGrade is the code for a rare grade beyond a gap.
	ErrOutlyingGrade diag.Code = "outlying-grade"
	// ErrSparseRange is the code for a range of which most grades are unused.
	ErrSparseRange diag.Code = "sparse-range"
	// ErrPickRequired is the code for a mapping from five-point grades that needs a [Pick].
	ErrPickRequired diag.Code = "pick-required"
	// ErrUnorderedGrades is the code for a mapping that needs an order, from a nominal scale.
	ErrUnorderedGrades diag.Code = "unordered-grades"
	// ErrMissingGrade is the code for a target scale that lacks a grade.
	ErrMissingGrade diag.Code = "missing-grade"
)
