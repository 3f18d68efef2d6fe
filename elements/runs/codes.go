package runs

import "github.com/xrel/xrel/internal/diag"

// The codes of errors, for [errors.Is].
const (
	// ErrJudgments means that the file holds judgments. The error also wraps [ErrNotARun].
	ErrJudgments diag.Code = "runs-judgments"
	// ErrGradesAsScores means that the scores look like the grades of judgments in the same
	// format. [ByScore] accepts them. The error also wraps [ErrNotARun].
	ErrGradesAsScores diag.Code = "runs-grades-as-scores"
	// ErrMissingColumns means that a table lacks a required field. [Options.Columns] names its column.
	ErrMissingColumns diag.Code = "runs-missing-columns"
	// ErrShortLines means that [Options.RejectShortLines] rejected the file.
	ErrShortLines diag.Code = "runs-short-lines"
	// ErrInvalidWeights means that the weights of a fusion are out of range, or do not match its runs.
	ErrInvalidWeights diag.Code = "runs-invalid-weights"
	// ErrDocumentsOnlyFormat means that the output format cannot hold parts of documents.
	ErrDocumentsOnlyFormat diag.Code = "runs-documents-only-format"
)
