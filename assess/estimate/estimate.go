// Package estimate estimates the scores that runs would get if people judged their whole pool,
// from a sample of judgments and any number of models' predictions.
//
// [Draw] samples pooled items in proportion to their influence on the scores. [Estimate] fits
// a model that predicts the people's grades, scores the runs with its predictions, and corrects
// the scores by the held-out residuals of the sample. A poor model widens the intervals, and
// does not lower their coverage.
package estimate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
)

// The names of the estimators, for a report's method.
const (
	// ValueEstimator gives [RunEstimate.Score].
	ValueEstimator = "calibrated predictions, corrected by the sample's held-out residuals"
	// RankEstimator gives [RunEstimate.RankScore] and [RunEstimate.Rank].
	RankEstimator = "calibrated predictions, with the people's grades filled in"
)

// Options configures [Estimate].
type Options struct {
	// Measures are P@k, DCG, nDCG or RBP. The default is those of the design's last batch.
	Measures []eval.Measure
	// Predictions are models' grades, on any scale. Each assessor of each set is one model.
	// They must not be derived from the people's grades of the sample.
	Predictions []*assess.Set
	// Missing says what becomes of a pooled topic that a run lacks. It scores 0 unless Missing is [eval.SkipMissing].
	Missing eval.Missing
}

// Result has the estimates of all runs by all measures.
type Result struct {
	Measures []MeasureResult
	// Topics are the pooled topics that count, in natural order.
	Topics []string
	// Models names the models whose predictions were used.
	Models []string
	// Depth is that of the pool; 0 for all results.
	Depth int
	// PoolSize counts the pooled items, SampleSize the drawn ones, and JudgedCount those whose
	// judgments were used. CannotJudgeCount of these have only "cannot judge".
	PoolSize, SampleSize, JudgedCount, CannotJudgeCount int
	// IsExact is true if the whole pool is judged, so that there is no sampling error.
	IsExact  bool
	Warnings []diag.Warning
}

// MeasureResult has the estimates by one measure.
type MeasureResult struct {
	Measure eval.Measure
	// Runs are in the order of the input.
	Runs []RunEstimate
	// Differences has each pair of runs once, with the better-ranked run as A.
	Differences []Difference
	// UndefinedReason is empty if there are intervals. Otherwise it is a clause that says why there are none.
	// If too few items are judged, each Score and RankScore is NaN too, each Rank is 0, and Differences is nil.
	UndefinedReason string
	// HalfWidth is half the width of the intervals for these topics, averaged over the runs; or NaN.
	HalfWidth float64
	// Budget projects HalfWidth from the current number of labels to the whole pool. It is nil without intervals.
	Budget []BudgetPoint
	// LabelsToHalve is the number of further judgments that would halve HalfWidth; 0 if that is 0 or NaN.
	LabelsToHalve int
}

// Intervals has an estimate with both of its uncertainties. Both have the same Value. What is undefined is NaN.
type Intervals struct {
	// TheseTopics has the error of sampling items: it covers the value on the fully judged pool.
	TheseTopics assess.Interval
	// TopicsInGeneral adds the variance between topics: it covers the mean over all topics of this kind.
	TopicsInGeneral assess.Interval
}

// RunEstimate is one run's estimate by one measure.
type RunEstimate struct {
	Name string
	// Score estimates the value that eval gives on the fully judged pool.
	Score Intervals
	// Rank is the run's rank by RankScore, from 1. Equal scores share a rank. It is 0 if RankScore is NaN.
	Rank int
	// RankScore is biased, but orders runs better than Score does.
	RankScore float64
	// IsTiedForBest is false if another run is significantly better on these topics. The tied runs
	// include the best one with 95% confidence. Without intervals, every run is tied.
	IsTiedForBest bool
	// IsPooled is false for a run from which the sample was not drawn.
	IsPooled bool
	// UnpooledShare is the share of the run's rank weights on results outside the pool, which have no gain in Score.
	UnpooledShare float64
	// UpperBound is Score.TheseTopics.High if all results outside the pool had the highest gain.
	UpperBound float64
}

// Difference is the score of run A minus that of run B. Its intervals are not adjusted for multiplicity.
type Difference struct {
	// A and B are indexes in [MeasureResult.Runs].
	A, B int
	Intervals
}

// BudgetPoint is the expected half-width at a total number of judged items.
type BudgetPoint struct {
	Labels    int
	HalfWidth float64
}

// Estimate estimates the scores of the runs from the people's judgments of the items of design.
// judgments may be nil, and its assessors in the role [assess.RoleModel] are ignored. The runs
// are sorted by the design's rule for ties, and are not modified. The result is deterministic.
func Estimate(design *Design, all []*runs.Run, judgments *assess.Set, opts Options) (*Result, error) {
	measures, err := chooseMeasures(design, opts.Measures)
	if err != nil {
		return nil, err
	}
	forms, maxRank, err := getAdditiveForms(measures)
	if err != nil {
		return nil, err
	}
	if judgments != nil && judgments.Len() == 0 {
		judgments = nil
	}
	if judgments != nil && !judgments.HasTopics() {
		return nil, eval.ErrNoTopics.Errorf("the judgments name no topics, so they cannot be matched with the sample")
	}
	p, err := restorePool(design, all, maxRank)
	if err != nil {
		return nil, err
	}
	for index, form := range forms {
		if form.DividesByIdeal && !p.isComplete {
			return nil, p.newMissingRunsError("the ideal ranking of " + measures[index].Name)
		}
		if form.ByDocument && p.hasElements {
			return nil, ErrDocumentLevel.Errorf("%s scores whole documents, and the sample was drawn from elements", measures[index].Name)
		}
	}
	predictors, warnings, err := p.matchPredictors(opts.Predictions)
	if err != nil {
		return nil, err
	}
	e := &estimation{restoredPool: p, labels: p.matchHumanLabels(judgments), poolSize: cmp.Or(design.Frame.PoolSize, len(p.items)), warnings: append(warnings, p.listTopicWarnings()...)}
	e.sample = e.selectJudgedSample(design)
	if err := e.weighTopics(opts.Missing); err != nil {
		return nil, err
	}
	e.features = p.truncateRetrievals(p.depth).buildFeatures(predictors)
	result := e.describeSample(design)
	if !p.hasElements && slices.ContainsFunc(all, func(run *runs.Run) bool { return run.Kind != runs.Documents }) {
		e.warn(diag.Method, "The pool has whole documents, so each document counts once, at its best result.")
	}
	for _, model := range predictors {
		result.Models = append(result.Models, model.name)
	}
	for index, measure := range measures {
		estimates, err := e.estimateMeasure(measure, forms[index])
		if err != nil {
			return nil, err
		}
		result.Measures = append(result.Measures, estimates)
	}
	result.Warnings = e.warnings
	return result, nil
}

func chooseMeasures(design *Design, measures []eval.Measure) ([]eval.Measure, error) {
	if len(measures) > 0 {
		return slices.Clone(measures), nil
	}
	if batches := design.Frame.Batches; len(batches) > 0 && len(batches[len(batches)-1].Measures) > 0 {
		return parseMeasures(batches[len(batches)-1].Measures)
	}
	return nil, errors.New("no measure was given, and the sample does not record one")
}
