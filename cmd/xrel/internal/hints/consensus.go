package hints

import "github.com/xrel/xrel/assess/consensus"

func getConsensusArea() area {
	return area{hints: []hint{
		{cause: consensus.ErrMeanNeedsNumbers, text: "use majority, or map the grades to numbers with --to-scale or --map"},
		{cause: consensus.ErrMeanOfHighlights, text: "use majority, minimum or maximum; or grade the elements with --to-items elements"},
		{cause: consensus.WarnCannotJudge, text: "xrel consensus --table cannot_judge lists them."},
		{cause: consensus.WarnViolations, text: "xrel consensus --table violations lists them."},
	}}
}
