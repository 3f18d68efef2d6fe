package sampling

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/estimate"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Options configures [Sample.EstimateScores].
type Options struct {
	// Measures default to those of the sample's last batch.
	Measures []eval.Measure
	// Runs default to the stored rankings.
	Runs []*runs.Run
	// Predictions default to the judgments' assessors in the role model, and the stored predictions.
	// A set that has that role is reduced to it.
	Predictions []*assess.Set
	Missing     eval.Missing
	Unlisted    UnlistedRule
	// Depth and Ties define the pool of a sample that does not record it. A Depth of 0 is inferred.
	Depth int
	Ties  runs.Ties
}

// Estimation is the result of [Sample.EstimateScores].
type Estimation struct {
	*estimate.Result
	Sample    *Sample
	Judgments *assess.Set
	// Provenance describes each of Result.Models.
	Provenance []ModelProvenance

	design  *estimate.Design
	runs    []*runs.Run
	options estimate.Options
}

// ModelProvenance says where a model's predictions came from.
type ModelProvenance struct {
	// ModelJudge has only the Assessor, unless xrel obtained the predictions itself.
	assess.ModelJudge
	// Source lists the files of the predictions.
	Source string
}

// EstimateScores estimates the runs' scores from the people's judgments of the drawn items. Other
// judgments are not used, even if they cover the whole pool.
func (s *Sample) EstimateScores(judgments *assess.Set, opts Options) (_ *Estimation, err error) {
	if err := s.checkDepth(opts.Depth); err != nil {
		return nil, err
	}
	e := &Estimation{Sample: s, Judgments: judgments, design: new(*s.Design), options: estimate.Options{Missing: opts.Missing}}
	if e.design.Frame.Runs == nil {
		e.design.Frame.Depth, e.design.Frame.Ties = opts.Depth, opts.Ties
	}
	if e.options.Measures, err = s.chooseMeasures(opts.Measures); err != nil {
		return nil, err
	}
	if e.runs, err = s.chooseRuns(opts.Runs, e.options.Measures); err != nil {
		return nil, err
	}
	givenPredictions := selectModels(opts.Predictions)
	if err := cmp.Or(checkHumanJudgments(judgments, e.design), checkPredictionsMatch(givenPredictions, e.design)); err != nil {
		return nil, err
	}
	e.options.Predictions = s.choosePredictions(givenPredictions, judgments)
	completed, unlistedWarnings, err := applyUnlistedRule(judgments, e.design, opts.Unlisted)
	if err != nil {
		return nil, err
	}
	if e.Result, err = e.estimateFromPrefix(len(e.design.Items), completed); err != nil {
		return nil, err
	}
	if e.design.Frame.Depth != e.Depth {
		// With the inferred depth, the results below it have no effect, as if it had been recorded.
		e.design.Frame.Depth = e.Depth
		if e.Result, err = e.estimateFromPrefix(len(e.design.Items), completed); err != nil {
			return nil, err
		}
	}
	if err := checkUsedJudgments(e.Result, judgments, e.design); err != nil {
		return nil, err
	}
	// A model of the judgments was asked by xrel, or was declared as one.
	filePredictions := s.choosePredictions(givenPredictions, nil)
	if err := checkPredictionsIndependent(filePredictions, judgments, e.design, e.PoolSize-e.SampleSize); err != nil {
		return nil, err
	}
	e.Warnings = slices.Concat(s.Warnings, unlistedWarnings, e.Warnings)
	e.describeModels(givenPredictions)
	return e, nil
}

// ReadRuns reads sources with the sample's rule for ties, as deep as the pool and the measures of
// opts need them.
func (s *Sample) ReadRuns(ctx context.Context, sources []runs.Source, readOptions runs.Options, opts Options) ([]*runs.Run, error) {
	measures, err := s.chooseMeasures(opts.Measures)
	if err != nil || len(sources) == 0 {
		return nil, err
	}
	depth, ties := opts.Depth, opts.Ties
	if frame := s.Design.Frame; frame.Runs != nil {
		depth, ties = frame.Depth, frame.Ties
	}
	readOptions.Ties = ties
	if maxRank := ComputeMaxRank(depth, measures); maxRank > 0 {
		readOptions.Trim = func(topic *runs.Topic) { TrimTopic(topic, maxRank) }
	}
	return runs.ReadSources(ctx, sources, readOptions)
}

// chooseMeasures returns measures or, if there are none, those of the sample's last batch.
func (s *Sample) chooseMeasures(measures []eval.Measure) ([]eval.Measure, error) {
	if len(measures) > 0 {
		return measures, nil
	}
	batches := s.Design.Frame.Batches
	if len(batches) == 0 {
		return nil, ErrNoMeasure.Errorf("%s does not record a measure", s.Name)
	}
	for _, name := range batches[len(batches)-1].Measures {
		measure, err := eval.ParseMeasure(name)
		if err != nil {
			return nil, err
		}
		measures = append(measures, measure)
	}
	return measures, nil
}

// estimateFromPrefix estimates from the judgments of the first itemCount drawn items.
func (e *Estimation) estimateFromPrefix(itemCount int, judgments *assess.Set) (*estimate.Result, error) {
	if itemCount < len(e.design.Items) {
		return estimate.Estimate(e.design, e.runs, filterByItems(judgments, e.design.Items[:itemCount]), e.options)
	}
	result, err := estimate.Estimate(e.design, e.runs, judgments, e.options)
	if err != nil || !result.IsExact || result.SampleSize == result.PoolSize {
		return result, err
	}
	if result, err = estimate.Estimate(e.design, e.runs, filterByItems(judgments, e.design.Items), e.options); err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, WarnCompleteJudgments.Warnf("%s grades the whole pool. Only its grades of the %s were used, and they were taken as people's.",
		describeInputs(judgments), words.Count(result.SampleSize, "drawn item")))
	return result, nil
}

// filterByItems returns the judgments of items. If all are whole documents, that includes the
// judgments of their parts.
func filterByItems(judgments *assess.Set, items []estimate.DrawnItem) *assess.Set {
	isListed, hasElements := map[itemKey]bool{}, false
	for _, item := range items {
		key := getKey(item.PooledItem)
		isListed[key], hasElements = true, hasElements || key.item.Path != ""
	}
	return judgments.FilterRows(func(row assess.Row) bool {
		j := judgments.Judgment(row)
		return isListed[newItemKey(j.Topic, j.Item)] || !hasElements && isListed[newDocumentKey(j.Topic, j.Item.Document)]
	})
}

// describeModels sets Provenance, and adds the warnings of givenPredictions.
func (e *Estimation) describeModels(givenPredictions []*assess.Set) {
	for _, set := range e.options.Predictions {
		judges := listModelJudges(set)
		for _, assessor := range set.Assessors() {
			if !slices.Contains(e.Models, assessor.Name) {
				continue
			}
			provenance := ModelProvenance{assess.ModelJudge{Assessor: assessor.Name}, describeInputs(set)}
			if index := slices.IndexFunc(judges, func(j assess.ModelJudge) bool { return j.Assessor == assessor.Name }); index >= 0 {
				provenance.ModelJudge = judges[index]
			}
			e.Provenance = append(e.Provenance, provenance)
		}
	}
	for _, set := range givenPredictions {
		// Calibration makes the scale of predictions irrelevant.
		e.Warnings = append(e.Warnings, slices.DeleteFunc(slices.Clone(set.Warnings), func(w diag.Warning) bool {
			return slices.Contains([]diag.Code{assess.WarnInferredScale, assess.WarnNominalScale, assess.WarnUncertainScale}, w.Code)
		})...)
	}
	if batches := e.design.Frame.Batches; len(e.Models) == 0 && slices.ContainsFunc(batches, func(b estimate.Batch) bool { return b.UsesPredictions }) {
		e.Warnings = append(e.Warnings, WarnPredictionsOmitted.Warnf("The sample was drawn with predictions, and none were given. The intervals are valid, and wider than they need be."))
	}
}

// TraceHalfWidth returns the first measure's half-width after up to pointCount prefixes of the
// judged items, in presentation order. The last point is the current one. A prefix that supports
// no interval has no point.
func (e *Estimation) TraceHalfWidth(ctx context.Context, pointCount int) (points []estimate.BudgetPoint, err error) {
	isJudged := map[itemKey]bool{}
	for _, j := range e.Judgments.All() {
		if isHumanJudgment(j) {
			isJudged[newDocumentKey(j.Topic, j.Item.Document)] = true
		}
	}
	var prefixLengths []int // by the number of judged items, from 1
	for index, item := range e.design.Items {
		if isJudged[newDocumentKey(item.Topic, item.Document)] {
			prefixLengths = append(prefixLengths, index+1)
		}
	}
	addPoint := func(result *estimate.Result) {
		halfWidth := result.Measures[0].HalfWidth
		if !math.IsNaN(halfWidth) && (len(points) == 0 || points[len(points)-1].Labels < result.JudgedCount) {
			points = append(points, estimate.BudgetPoint{Labels: result.JudgedCount, HalfWidth: halfWidth})
		}
	}
	firstMeasure := *e
	firstMeasure.options.Measures = e.options.Measures[:1]
	for step := 1; step < pointCount; step++ {
		result, err := firstMeasure.estimateFromPrefix(prefixLengths[step*len(prefixLengths)/pointCount], e.Judgments)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if result.JudgedCount < e.JudgedCount {
			addPoint(result)
		}
	}
	addPoint(e.Result)
	return points, nil
}
