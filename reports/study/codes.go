package study

import (
	"fmt"

	"github.com/xrel/xrel/internal/diag"
)

// The codes of the errors for an invalid [Config].
const (
	// ErrNoJudgments is a Config without Judgments.
	ErrNoJudgments diag.Code = "study-no-judgments"
	// ErrNoRuns is a Config with settings for scoring, but without Runs.
	ErrNoRuns diag.Code = "study-no-runs"
	// ErrAssessorWithSets is a Config with both Assessor and Sets.
	ErrAssessorWithSets diag.Code = "study-assessor-with-sets"
	// ErrSplitWithoutFiles is a Config with a Split whose Output has a Format, or Tables but no Paths.
	ErrSplitWithoutFiles diag.Code = "study-split-without-files"
	// ErrInvalidValue is a field whose value is not among its constants, or a repeated name.
	ErrInvalidValue diag.Code = "study-invalid-value"
)

// The codes of the errors in study files and their inputs.
const (
	// ErrUnknownKey is a key that the format does not have.
	ErrUnknownKey diag.Code = "study-unknown-key"
	// ErrMisspelledKey is an unknown key that resembles a known one, which is its suggestion.
	ErrMisspelledKey diag.Code = "study-misspelled-key"
	// ErrReservedKey is a setting that only the caller may give. Its suggestion is the key.
	ErrReservedKey diag.Code = "study-reserved-key"
	// ErrOutputInInputs is an output inside a directory of inputs.
	ErrOutputInInputs diag.Code = "study-output-in-inputs"
	// ErrOverlappingSet is an item with two grades in a set of judgments that scores the runs.
	ErrOverlappingSet diag.Code = "study-overlapping-set"
)

// SplitError lists the reports of a split that failed. No file was changed.
type SplitError struct {
	// Errors are in the order of the reports. Each names its topic or assessor.
	Errors      []error
	ReportCount int
}

func (e *SplitError) Error() string {
	return fmt.Sprintf("%d of %d reports failed; no file was changed", len(e.Errors), e.ReportCount)
}

// BatchError lists the studies of a batch that failed. The others were written.
type BatchError struct {
	Errors     []error
	StudyCount int
}

func (e *BatchError) Error() string {
	return fmt.Sprintf("%d of %d studies failed", len(e.Errors), e.StudyCount)
}
