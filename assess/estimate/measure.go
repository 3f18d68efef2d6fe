package estimate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

const (
	// minLabelCount is the number of judged items that a value, a rank and an interval need.
	minLabelCount = 30
	// minMinorityCount is the number of them that must differ from the most frequent gain.
	minMinorityCount = 5
)

// estimation has what the estimates by all measures share.
type estimation struct {
	*restoredPool
	poolSize int
	labels   *humanLabels
	sample   *judgedSample
	features []featureGroup
	// isCounted marks the topics that are in the means. topicWeights has each topic's weight in each run's mean.
	isCounted    []bool
	topicWeights [][]float64
	warnings     []diag.Warning
}

func (e *estimation) warn(code diag.Code, format string, args ...any) {
	e.warnings = group.AppendNew(e.warnings, code.Warnf(format, args...))
}

// weighTopics applies eval's rules for topics without a grade, and for topics that a run lacks.
func (e *estimation) weighTopics(missing eval.Missing) error {
	e.isCounted, e.topicWeights = make([]bool, len(e.topics)), make([][]float64, len(e.topics))
	var ungraded []string
	for index, topic := range e.topics {
		e.topicWeights[index] = make([]float64, len(e.runs))
		for item := topic.start; item < topic.end && !e.isCounted[index]; item++ {
			e.isCounted[index] = !e.sample.isCensus || len(e.labels.listGrades(item)) > 0
		}
		if !e.isCounted[index] {
			ungraded = append(ungraded, topic.id)
		}
	}
	if len(ungraded) == len(e.topics) {
		return errors.New(`no topic is judged: every item is marked "cannot judge"`)
	}
	if ungraded != nil {
		e.warn(diag.Excluded, "Topics in which no item has a grade were excluded: %s.", words.List(ungraded))
	}
	for run := range e.runs {
		if err := e.weighRunTopics(run, missing); err != nil {
			return err
		}
	}
	return nil
}

func (e *estimation) weighRunTopics(runIndex int, missing eval.Missing) error {
	run := &e.runs[runIndex]
	var present []int
	var lacking []string
	for index, topic := range e.topics {
		if e.isCounted[index] && run.topics[topic.key] != nil {
			present = append(present, index)
		} else if e.isCounted[index] {
			lacking = append(lacking, topic.id)
		}
	}
	if present == nil {
		return ErrRunsMismatch.Errorf("the run %s has none of the pooled topics: %s", run.name, words.List(lacking))
	}
	topicCount, code, treatment := len(present)+len(lacking), diag.Assumed, "scored 0"
	if missing == eval.SkipMissing {
		topicCount, code, treatment = len(present), diag.Excluded, "excluded from its mean"
	}
	if lacking != nil {
		e.warn(code, "%s lacks %s, %s: %s.", run.name, words.Count(len(lacking), "pooled topic"), treatment, words.List(lacking))
	}
	for index := range e.topics {
		if _, isPresent := slices.BinarySearch(present, index); isPresent || e.isCounted[index] && missing != eval.SkipMissing {
			e.topicWeights[index][runIndex] = 1 / float64(topicCount)
		}
	}
	return nil
}

// describeSample returns a result with the counts, and adds the warnings that concern all measures.
func (e *estimation) describeSample(design *Design) *Result {
	result := &Result{Depth: e.depth, PoolSize: e.poolSize, SampleSize: len(design.Items), JudgedCount: len(e.sample.observations), IsExact: e.sample.isCensus}
	for index, topic := range e.topics {
		if e.isCounted[index] {
			result.Topics = append(result.Topics, topic.id)
		}
	}
	averagedCount := 0
	for _, o := range e.sample.observations {
		if grades := e.labels.listGrades(o.item); len(grades) == 0 {
			result.CannotJudgeCount++
		} else if len(grades) > 1 {
			averagedCount++
		}
	}
	if result.JudgedCount < result.SampleSize {
		e.warn(WarnUnfinishedSample, "The sample is unfinished: %s of %s are judged. They are taken as a random part of it.", words.Thousands(result.JudgedCount), words.Count(result.SampleSize, "drawn item"))
	}
	if result.CannotJudgeCount > 0 {
		e.warn(diag.Method, `"Cannot judge" counts as not relevant, as in eval: %s.`, words.Count(result.CannotJudgeCount, "item"))
	}
	if averagedCount > 0 {
		e.warn(diag.Method, "An item that several people graded has the mean of their gains: %s.", words.Count(averagedCount, "item"))
	}
	if !design.hasFrame() {
		e.warn(diag.Assumed, "The sample does not record its pool, which is taken to be these runs down to rank %d.", e.depth)
	}
	return result
}

func (e *estimation) estimateMeasure(measure eval.Measure, form eval.Additive) (MeasureResult, error) {
	result := MeasureResult{Measure: measure, HalfWidth: math.NaN(), UndefinedReason: "no drawn item has a grade"}
	undefined := assess.NewPointInterval(math.NaN())
	for _, run := range e.runs {
		result.Runs = append(result.Runs, RunEstimate{Name: run.name, Score: Intervals{undefined, undefined},
			RankScore: math.NaN(), IsTiedForBest: true, IsPooled: run.isPooled, UpperBound: math.NaN()})
	}
	weights := e.newRankWeights(form)
	unpooledWeights := e.measureUnpooledResults(&result, weights)
	if slices.ContainsFunc(e.sample.observations, func(o observation) bool { return len(e.labels.listGrades(o.item)) > 0 }) {
		gradeGains, err := form.ComputeGains(e.labels.set)
		if err != nil {
			return result, err
		}
		if result.UndefinedReason = e.describeTooFewLabels(); result.UndefinedReason == "" {
			estimator := &topicEstimator{e.pool, e.calibrate(gradeGains), weights}
			result.UndefinedReason = e.findUndefinedReason(estimator.calibration)
			e.collectTerms(estimator).fillResult(&result, weights, slices.Max(gradeGains), unpooledWeights)
		}
	}
	if result.UndefinedReason != "" {
		e.warn(WarnUndefinedInterval, "%s has no intervals: %s.", measure.Name, result.UndefinedReason)
	}
	return result, nil
}

// describeTooFewLabels returns "" if the whole pool, or at least minLabelCount items of the random draw, are judged.
func (e *estimation) describeTooFewLabels() string {
	labelCount := 0
	for _, o := range e.sample.observations {
		if !o.drawn.IsPrejudged {
			labelCount++
		}
	}
	if e.sample.isCensus || labelCount >= minLabelCount {
		return ""
	}
	return fmt.Sprintf("an estimate needs %d judged items of the sample, and there are %d", minLabelCount, labelCount)
}

// findUndefinedReason returns "" if the judged items support an estimate of the variance.
func (e *estimation) findUndefinedReason(c *calibration) string {
	if e.sample.isCensus {
		return ""
	}
	labelCount, modeCount, counts := 0, 0, map[float64]int{}
	for _, o := range e.sample.observations {
		if !o.drawn.IsPrejudged {
			counts[c.gains[o.item]]++
			labelCount, modeCount = labelCount+1, max(modeCount, counts[c.gains[o.item]])
		}
	}
	switch {
	case labelCount-modeCount < minMinorityCount:
		return fmt.Sprintf("%d of the %d judged items have the same gain, and an interval needs %d with another", modeCount, labelCount, minMinorityCount)
	case len(e.sample.observations) < len(e.sample.drawnProbabilities) && e.hasOnlyRelevantGrades():
		return "every judged item is relevant and some drawn items have no judgment, so the judgments may omit the items that are not relevant"
	}
	return e.sample.undefinedReason
}

func (e *estimation) hasOnlyRelevantGrades() bool {
	set := e.labels.set
	if eval.NeedsThreshold(set) || !set.Scale().DefinesRelevance() {
		return false
	}
	return !slices.ContainsFunc(e.sample.observations, func(o observation) bool {
		return slices.ContainsFunc(e.labels.listGrades(o.item), func(grade scales.Grade) bool { return !set.Scale().Relevant(grade) })
	})
}

// measureUnpooledResults sets each run's UnpooledShare, and returns the weight of its unpooled
// results in its mean, by run and topic.
func (e *estimation) measureUnpooledResults(result *MeasureResult, weights *rankWeights) [][]float64 {
	unpooledWeights := make([][]float64, len(e.runs))
	var affected []string
	for runIndex, run := range e.runs {
		unpooledWeights[runIndex] = make([]float64, len(e.topics))
		var unpooled, total float64
		for topicIndex, topic := range e.topics {
			results := run.topics[topic.key]
			total += e.topicWeights[topicIndex][runIndex] * weights.cumulative[len(results)]
			for index, r := range results {
				if run.isPooled && (e.depth == 0 || index < e.depth) {
					continue
				}
				if _, isPooled := e.indexOf[r.key]; !isPooled {
					unpooledWeights[runIndex][topicIndex] += e.topicWeights[topicIndex][runIndex] * weights.byRank[index+1]
				}
			}
			unpooled += unpooledWeights[runIndex][topicIndex]
		}
		if unpooled > 0 {
			result.Runs[runIndex].UnpooledShare = unpooled / total
			affected = append(affected, fmt.Sprintf("%s (%.1f%%)", run.name, 100*unpooled/total))
		}
	}
	if affected != nil {
		e.warn(WarnUnpooledResults, "Results outside the pool have a share of the weight of %s, and count as not relevant, in: %s.", result.Measure.Name, words.List(affected))
	}
	return unpooledWeights
}
