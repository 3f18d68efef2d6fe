// Package score scores one run in one call, from files or from maps.
//
// It applies the defaults of [experiment.EvaluateRuns]. Call that function for other options,
// for several runs, or for confidence intervals.
package score

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements/runs"
)

// Result is the scores of a run. A measure's key is its name as the caller spelled it.
type Result struct {
	// Means has each measure's mean over the judged topics.
	Means map[string]float64
	// Topics has the values by topic id, and then by measure.
	Topics   map[string]map[string]float64
	Warnings []assess.Warning
}

// Files scores the run at runPath against the judgments at judgmentsPath, which may have any
// format that [load.Judgments] reads. Each of measures is parsed by [eval.ParseMeasures].
// Without any, the default measures for the kind of run are used.
func Files(ctx context.Context, judgmentsPath, runPath string, measures ...string) (*Result, error) {
	opts, err := parseOptions(measures)
	if err != nil {
		return nil, err
	}
	set, err := load.JudgmentsContext(ctx, []string{judgmentsPath}, load.Options{})
	if err != nil {
		return nil, err
	}
	return evaluateRun(ctx, set, runs.Source{Path: runPath}, opts)
}

// Maps is [Files] for a run of documents in memory. Both maps are keyed by topic id, and then
// by document id. As in TREC qrels, a grade above 0 is relevant unless a measure sets rel.
func Maps(ctx context.Context, grades map[string]map[string]int, scores map[string]map[string]float64, measures ...string) (*Result, error) {
	opts, err := parseOptions(measures)
	if err != nil {
		return nil, err
	}
	set, err := buildSet(grades)
	if err != nil {
		return nil, err
	}
	run, err := runs.FromScores("run", scores)
	if err != nil {
		return nil, err
	}
	return evaluateRun(ctx, set, runs.Source{Run: run}, opts)
}

func parseOptions(measures []string) (opts experiment.Options, err error) {
	for _, text := range measures {
		parsed, err := eval.ParseMeasures(text)
		if err != nil {
			return opts, err
		}
		opts.Measures = append(opts.Measures, parsed...)
	}
	return opts, nil
}

func buildSet(grades map[string]map[string]int) (*assess.Set, error) {
	var builder assess.Builder
	builder.Source("grades", "TREC qrels")
	builder.SetRelevanceRule(assess.RelevantAboveZero)
	for _, topic := range slices.Sorted(maps.Keys(grades)) {
		for _, document := range slices.Sorted(maps.Keys(grades[topic])) {
			record := assess.Record{Topic: topic, Document: document, Assessor: "assessor", Grade: strconv.Itoa(grades[topic][document])}
			if err := builder.Add(&record); err != nil {
				return nil, err
			}
		}
	}
	return builder.Build(assess.Options{})
}

func evaluateRun(ctx context.Context, set *assess.Set, source runs.Source, opts experiment.Options) (*Result, error) {
	evaluation, err := experiment.EvaluateRuns(ctx, set, []runs.Source{source}, opts)
	if err != nil {
		return nil, err
	}
	run := &evaluation.Runs[0]
	result := &Result{Means: map[string]float64{}, Topics: map[string]map[string]float64{}, Warnings: slices.Concat(set.Warnings, evaluation.Warnings)}
	for _, topic := range evaluation.Topics {
		result.Topics[topic] = map[string]float64{}
	}
	for measureIndex, measure := range evaluation.Measures {
		result.Means[measure.Name] = run.Summary(measureIndex).Value
		for topicIndex, topic := range evaluation.Topics {
			result.Topics[topic][measure.Name] = run.Values[topicIndex][measureIndex]
		}
	}
	return result, nil
}
