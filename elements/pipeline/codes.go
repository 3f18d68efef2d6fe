package pipeline

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors.
const (
	// ErrInvalidOptions is an option that is out of range, or that conflicts with another.
	ErrInvalidOptions diag.Code = "pipeline-invalid-options"
	// ErrInvalidTopicFields is [topics.CASTitle] together with another field.
	ErrInvalidTopicFields diag.Code = "pipeline-invalid-topic-fields"
	// ErrLiteralNEXI is [TopicOptions.Literal] with the field [topics.CASTitle].
	ErrLiteralNEXI diag.Code = "pipeline-literal-nexi"
	// ErrEmptyTopics is a topic file with no text in the selected fields.
	ErrEmptyTopics diag.Code = "pipeline-empty-topics"
	// ErrNoFeatureDefinition is a model without a definition of its features, and no [Options.FeatureFile].
	ErrNoFeatureDefinition diag.Code = "pipeline-no-feature-definition"
)

// The codes of the package's warnings.
const (
	// WarnAmbiguousSyntax lists the parts of queries that resemble operators and were read as words.
	WarnAmbiguousSyntax diag.Code = "pipeline-ambiguous-syntax"
	// WarnNoTerms is a query that has no term to search for.
	WarnNoTerms diag.Code = "pipeline-no-terms"
	// WarnAllFiltered is a query without results among the documents that meet [Options.Conditions].
	WarnAllFiltered diag.Code = "pipeline-all-filtered"
	// WarnFeedbackBias is a ranking that used [Options.Judgments], and includes the judged items.
	WarnFeedbackBias diag.Code = "pipeline-feedback-bias"
	// WarnSmallSample is a reranker's sample that is smaller than the number of results.
	WarnSmallSample diag.Code = "pipeline-small-sample"
)
