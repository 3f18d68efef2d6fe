package training

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors and warnings.
const (
	// ErrNoJudgments is [Options.OnlyJudged] without [Options.Qrels].
	ErrNoJudgments diag.Code = "training-no-judgments"
	// ErrNoJudgedTopics is a batch that shares no topic with the judgments.
	ErrNoJudgedTopics diag.Code = "training-no-judged-topics"
	// ErrNoJudgedRows is a sample that shares no document with the judgments.
	ErrNoJudgedRows diag.Code = "training-no-judged-rows"
	// WarnInheritedLabels says that elements have the labels of their documents.
	WarnInheritedLabels diag.Code = "training-inherited-labels"
	// WarnNoOutput says that the rows were only summarised.
	WarnNoOutput diag.Code = "training-no-output"
)
