package eval

import "github.com/xrel/xrel/internal/diag"

// The codes of errors, for [errors.Is].
const (
	// ErrUnknownMeasure means that no measure has the name.
	ErrUnknownMeasure diag.Code = "eval-unknown-measure"
	// ErrInvalidDeclaration means that [Register] rejected a [Declaration].
	ErrInvalidDeclaration diag.Code = "eval-invalid-declaration"
	// ErrNoTopics means that the judgments have no topic ids.
	ErrNoTopics diag.Code = "eval-no-topics"
	// ErrTwoGrades means that two assessors graded one item.
	ErrTwoGrades diag.Code = "eval-two-grades"
	// ErrUnknownRelevance means that a nominal scale does not define the relevant grades.
	ErrUnknownRelevance diag.Code = "eval-unknown-relevance"
	// ErrAmbiguousDocumentGrade means that a nominal scale does not define the best grade of a document's parts.
	ErrAmbiguousDocumentGrade diag.Code = "eval-ambiguous-document-grade"
	// ErrPartsMismatch means that a measure for documents got a run of passages with graded
	// elements, or a run of elements with graded passages.
	ErrPartsMismatch diag.Code = "eval-parts-mismatch"
	// ErrMatchNeedsDocuments means that a measure for documents cannot match elements with
	// highlights, because the documents are not available.
	ErrMatchNeedsDocuments diag.Code = "eval-match-needs-documents"
	// ErrMissingTopics and ErrMisspelledTopics are the two failures of [ZeroOrAsk].
	ErrMissingTopics    diag.Code = "eval-missing-topics"
	ErrMisspelledTopics diag.Code = "eval-misspelled-topics"
	// ErrRenumberedTopics means that a run appears to number its topics differently from the
	// judgments. Only [ZeroOrAsk] returns it.
	ErrRenumberedTopics diag.Code = "eval-renumbered-topics"
)

// The codes of warnings that an option resolves.
const (
	// WarnTiedScores means that the default rule for ties affects the scores.
	WarnTiedScores diag.Code = "eval-tied-scores"
	// WarnDiscordantRanks means that a run's scores overruled some of its ranks.
	WarnDiscordantRanks diag.Code = "eval-discordant-ranks"
	// WarnIdenticalIDs means that a run has unjudged results with the id of their topic.
	WarnIdenticalIDs diag.Code = "eval-identical-ids"
)
