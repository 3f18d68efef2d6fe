package hints

import (
	"fmt"
	"strings"

	"github.com/xrel/xrel/assess/adapt"
	"github.com/xrel/xrel/assess/tuning"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/lattice/contexts"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/ltr"
	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports/hasse"
)

// getLearningArea has the hints for learning to rank, matching and lattices.
func getLearningArea() area {
	return area{getTypedHint: getLearningTypedHint, hints: []hint{
		{cause: tuning.ErrInvalidGrid, text: "--grid takes a SPEC such as 'bm25(k1=0.9,1.2,b=0.3:0.9:0.2)'", isUsage: true},
		{cause: tuning.ErrTooFewTopics, text: "--folds takes a number from 2 to that of the judged topics"},
		{cause: learn.ErrNotModel, text: "give a file from xrel train, or from LightGBM's save_model"},
		{cause: ltr.ErrInvalidOptions, isUsage: true},
		{cause: ltr.ErrTooFewFiles, text: "give more files, or --folds N", isUsage: true},
		{cause: ltr.ErrValidationWithFolds, text: "omit --validate or --folds", isUsage: true},
		{cause: ltr.ErrRunWithoutFolds, text: "pass --folds N with --run; to rank with a saved model, use xrel predict", isUsage: true},
		{cause: ltr.ErrAmbiguousColumns, text: "pass --trained-on file or --trained-on array"},
		{cause: ltr.ErrArrayColumns, text: "correct the rows, or pass --trained-on array"},
		{cause: ltr.WarnDefaultLearner, text: "--learner lambdamart grows trees.", isMethod: true},
		{cause: ltr.WarnTreeLimit, text: "Try --learner '{}'."},

		{cause: matcher.ErrNoRecords, text: "if the notes have another tag, name it with --record"},
		{cause: matcher.ErrTooManyScores, text: "name fewer with --active"},
		{cause: matcher.ErrInvalidValue, text: "write it as in 24, 0..9, 14:30, 2026-05-01 or 50.72N 3.53W, or say that the field is text with --types '{} text'"},
		{cause: matcher.ErrMixedCoordinates, text: "if that is on the globe too, pass --types '{} geo'"},
		{cause: matcher.ErrRepeatedStdin, isUsage: true},
		{cause: matcher.ErrInvalidMaxMatches, text: "-k takes a number from 0", isUsage: true},
		{cause: matcher.ErrInvalidCutoff, text: "correct --cutoff", isUsage: true},
		{cause: matcher.ErrSelectorsWithoutIndex, text: "give an index, or omit --select", isUsage: true},
		{cause: matcher.WarnTruncated, text: "-k 0 keeps all."},
		{cause: matcher.WarnInferredKinds, text: "--types declares other types."},
		{cause: matcher.WarnDefaultFormulas, text: "--formula sets others.", isMethod: true},

		{cause: contexts.ErrInvalidOptions, text: "see -k, --terms, --max-concepts and --threshold", isUsage: true},
		{cause: adapt.ErrInvalidCost, text: "correct --cost", isUsage: true},
		{cause: adapt.ErrMissingLogs, text: "give those too, or pass --replace"},
		{cause: clicks.ErrInvalidWeights, text: "remove it, and run xrel adapt again"},
	}}
}

func getLearningTypedHint(err error) string {
	switch err := err.(type) {
	case *matcher.AmbiguousValueError:
		return formatInterpretationFlags(err)
	case *lattice.TooLarge:
		return fmt.Sprintf("keep the %s largest with --min-support %d, or raise --max-concepts", words.Thousands(err.Concepts), err.Support)
	case *hasse.TooLargeError:
		return fmt.Sprintf("keep the largest with --min-support %d", err.MinSupport)
	}
	return ""
}

// formatInterpretationFlags gives the flags that select each interpretation of a value.
func formatInterpretationFlags(err *matcher.AmbiguousValueError) string {
	var choices []string
	for _, interpretation := range err.Interpretations {
		var flags string
		if interpretation.Kind != 0 {
			flags += fmt.Sprintf("--types '%s %s' ", err.Field, interpretation.Kind)
		}
		if interpretation.DecimalSeparator != "" {
			flags += fmt.Sprintf("--decimal-separator %s ", interpretation.DecimalSeparator)
		}
		if flags != "" {
			choices = append(choices, flags+"for "+interpretation.Description)
		}
	}
	if choices == nil {
		return ""
	}
	return "pass " + strings.Join(choices, "; or ")
}
