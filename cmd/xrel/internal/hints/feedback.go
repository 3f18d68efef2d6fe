package hints

import (
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/pipeline"
)

// getFeedbackArea has the hints for query expansion.
func getFeedbackArea() area {
	return area{hints: []hint{
		{cause: feedback.ErrInvalidOptions, isUsage: true},
		{cause: feedback.ErrNEXIQuery, text: "search for words, or pass --expand none", isUsage: true},
		{cause: feedback.ErrInvalidItem, text: "the judgments of --feedback must be of the documents in --index"},
		{cause: pipeline.WarnFeedbackBias, text: "--residual omits the judged items."},
	}}
}
