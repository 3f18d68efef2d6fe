package tuning

import (
	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/internal/diag"
)

// The codes of the package's errors, for [errors.Is].
const (
	// ErrInvalidGrid means that a grid cannot be parsed, or has too few or too many settings.
	ErrInvalidGrid diag.Code = "tuning-invalid-grid"
	// ErrInvalidOptions means that [Options] has a value that cannot be tuned with.
	ErrInvalidOptions diag.Code = "tuning-invalid-options"
	// ErrTooFewTopics means that there are more folds than judged topics.
	ErrTooFewTopics diag.Code = "tuning-too-few-topics"
	// ErrNoJudgedTopics means that the batch shares no topic with the judgments.
	ErrNoJudgedTopics = training.ErrNoJudgedTopics
)
