package hints

import (
	"errors"
	"fmt"

	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/eval/treceval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/plan"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
)

const levelHint = "add level=document to the measure to score whole documents"

const errSwappedArguments diag.Code = "swapped-arguments"

// WrapSwappedArguments is for the commands that take both judgments and runs. If err says
// that a file of judgments is a run, the result has a hint on the order of the arguments.
func WrapSwappedArguments(err error) error {
	if errors.Is(err, formats.ErrRun) && !errors.Is(err, formats.ErrRunTable) {
		return errSwappedArguments.Errorf("%w", err)
	}
	return err
}

// getEvaluationArea has the hints for runs, scoring and comparison.
func getEvaluationArea() area {
	return area{getTypedHint: getEvaluationHint, hints: []hint{
		{cause: errSwappedArguments, text: "are the files in the wrong order? The judgments come first"},
		{cause: formats.ErrRunTable, text: "check the order of the files or, if the scores are grades, pass --columns grade={}"},
		{cause: runs.ErrGradesAsScores, text: "if it is a run with such scores, pass --order score"},
		{cause: runs.ErrMissingColumns, text: "name the columns, as in --run-columns topic=HEADER,document=HEADER,score=HEADER; where lower is better, as for distances, write rank=HEADER"},
		{cause: runs.ErrInvalidWeights, text: "--weights takes one number for each run, as in 0.3,0.7 or NAME=0.3,NAME=0.7", isUsage: true},
		{cause: runs.ErrShortLines, text: "xrel eval reads MS MARCO's runs"},
		{cause: runs.ErrDocumentsOnlyFormat, text: "rank whole documents, or choose another --run-format"},
		{cause: clicks.ErrMissingColumns, text: "name the columns, as in --columns query=HEADER,document=HEADER,clicks=HEADER"},
		{cause: eval.ErrRenumberedTopics, text: "renumber the topics or, if equal ids are the same topic, pass --missing skip or --missing zero"},
		{cause: eval.WarnIdenticalIDs, text: "--ignore-identical-ids excludes them, as BEIR does."},
		{cause: eval.ErrUnknownMeasure, text: "xrel eval --list describes them"},
		{cause: eval.ErrNoTopics, text: "name their column with --columns topic=HEADER"},
		{cause: eval.ErrTwoGrades, text: "choose with --assessor NAME, or merge them with --consensus majority"},
		{cause: eval.ErrUnknownRelevance, text: "declare an ordered --scale; or list them, as in AP(grades=yes)"},
		{cause: eval.ErrAmbiguousDocumentGrade, text: "list the grades with --scale, the least relevant first"},
		{cause: eval.ErrMissingTopics, text: "pass --missing skip to exclude them, or --missing zero to score them 0"},
		{cause: eval.ErrMisspelledTopics, text: "correct the ids, or pass --missing zero or --missing skip"},
		{cause: eval.WarnTiedScores, text: "--ties chooses another rule.", isMethod: true},
		{cause: eval.WarnDiscordantRanks, text: "--order rank follows the ranks."},
		{cause: treceval.ErrPassageQrels, text: "score them with xrel eval"},
		{cause: treceval.ErrFractionalGrade, text: "xrel eval reads fractions"},
		{cause: eval.ErrMatchNeedsDocuments, text: "give the documents with --docs; or " + levelHint},
		{cause: eval.ErrPartsMismatch, text: levelHint + "; or pass --to-items passages with --docs to match the results with the relevant text"},
		{cause: compare.ErrInvalidOptions, isUsage: true},
		{cause: compare.ErrNoBaseline, text: "name it with --baseline", isUsage: true},
		{cause: compare.ErrInvalidGate, isUsage: true},
		{cause: plan.ErrInvalidTarget, isUsage: true},
		{cause: compare.ErrTooFewResamples, text: "raise --resamples, or omit it", isUsage: true},
		{cause: experiment.ErrTooFewRuns, text: "xrel eval scores one", isUsage: true},
		{cause: experiment.ErrNoSharedTopics, text: "join those that judged different topics with --qrels NAME=A --qrels NAME=B; or draw one assessor for each topic with --permute-assessors 10000"},
		{cause: experiment.WarnFewSharedTopics, text: "--permute-assessors 10000 keeps every topic, by drawing one of its assessors.", unlessSet: "--permute-assessors"},
		{cause: experiment.ErrTooFewAssessors, text: "--show-input shows the assessors that were read, and --role assessor=NAME counts a model as one"},
		{cause: experiment.ErrNoReference, text: "name it with --reference", isUsage: true},
		{cause: experiment.WarnSetsNotTested, isMethod: true},
		{cause: experiment.WarnModelsNotDrawn, text: "--role assessor=NAME counts one."},
		{cause: experiment.WarnAssessorCoverage, text: "The table topic_assessors has each topic's counts."},
	}}
}

func getEvaluationHint(err error) string {
	switch err := err.(type) {
	case *runs.OrderError:
		return "pass --order rank to follow the ranks, or --order score to follow the scores as trec_eval does"
	case *eval.ThresholdError:
		remedy := fmt.Sprintf("give the lowest relevant grade in each measure, as in AP(rel=%s) or P(rel=%[1]s)@10", err.Example)
		if err.Measure.Family == eval.ForPassages {
			remedy = "map the non-relevant grades to 0"
		}
		return fmt.Sprintf("%s; or pass --to-scale cut=%s to make the grades binary for all measures. If every grade is relevant, write rel=%s", remedy, err.Example, err.Lowest)
	}
	return ""
}
