package hints

import (
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/estimate"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/internal/diag"
)

// getSamplingArea has the hints for xrel pool --sample and xrel estimate.
func getSamplingArea() area {
	return area{hints: []hint{
		{cause: sampling.ErrNoSample, text: "draw one with xrel pool --sample N, and name its file or study with --sample; xrel eval scores complete judgments"},
		{cause: sampling.ErrEditedFile, text: "use the file as xrel pool wrote it, or draw it again with the same inputs and seed"},
		{cause: sampling.ErrRunsRequired, text: "give the runs as arguments", isUsage: true},
		{cause: sampling.ErrNoMeasure, text: "pass -m MEASURE", isUsage: true},
		{cause: sampling.ErrDepthMismatch, text: "omit --depth"},
		{cause: sampling.ErrNotJudgedYet, text: "people judge a study's sample through xrel serve, or xrel import adds their grades; a sample's file takes them in its column grade"},
		{cause: sampling.ErrNoHumanGrades, text: "JUDGMENTS are people's grades of the sample, and --predictions takes a model's"},
		{cause: sampling.ErrNoMatchingItems, text: "check the file and the spelling of its ids"},
		{cause: sampling.ErrCopiedGrades, text: "JUDGMENTS are people's grades, and --predictions takes a model's own labels"},
		{cause: sampling.ErrSwappedInputs, text: "give the people's grades as JUDGMENTS, and the model's labels as --predictions"},
		{cause: sampling.ErrNotRandom, text: "judge the drawn items in their order; or pass --unlisted zero if the others are not relevant"},
		{cause: sampling.ErrOnlyRelevant, text: "pass --unlisted zero or --unlisted unjudged"},
		{cause: sampling.ErrNoLowestGrade, text: "declare a scale that has one with --scale; or map the non-relevant grade to 0 with --map"},
		{cause: sampling.ErrSampledJudgments, text: "run xrel estimate {}; or choose whose grades to score with --assessor"},
		{cause: sampling.WarnSampledJudgments, text: "xrel estimate corrects for the sampling."},
		{cause: sampling.WarnCompleteJudgments, text: "xrel eval uses all of them, and a model's labels belong in --predictions."},
		{cause: sampling.WarnPredictionsOmitted, text: "Pass the same --predictions."},
		{cause: estimate.ErrUnsupportedMeasure, isUsage: true},
		{cause: estimate.ErrDocumentLevel, text: "draw the sample with xrel pool --documents"},
		{cause: estimate.ErrRunsMismatch, text: "give the runs, with the --order and --ties, from which the sample was drawn"},
		{cause: estimate.ErrPredictionsMismatch, text: "pass the same --predictions as for the earlier batches"},
		{cause: campaign.ErrSampleOptions, text: "see --sample, --depth and --previous", isUsage: true},
		{cause: campaign.ErrUnfinishedQueues, text: "let them finish, or first run xrel links --db FILE --unassign {}"},
		{cause: campaign.WarnUndrawnItems, text: "To have people judge more of them, draw another batch with --sample N."},
	}}
}

// DescribeSampleNextStep returns a warning with the commands that follow a draw. isSaved says that
// an output keeps the sample.
func DescribeSampleNextStep(studyPath string, isSaved bool) diag.Warning {
	switch {
	case studyPath != "":
		return diag.Status.Warnf("People get only the drawn items, and models the whole pool. As people judge, xrel estimate %s gives the scores.", studyPath)
	case !isSaved:
		return diag.Caveat.Warnf("The sample was not saved: pass -o FILE.csv or --db FILE.")
	}
	return diag.Status.Warnf("Have people judge the rows in their order, and keep every row and the column design. Next: xrel estimate JUDGMENTS RUN... --sample FILE")
}
