package experiment

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Comparison is the scores and significance tests of runs under one or more sets of judgments.
type Comparison struct {
	*compare.Comparison
	// Judgments has, for each of Sets, the judgments that scored the runs.
	Judgments []*assess.Set
	// ExcludedTopics are judged in some of the sets, but not in all.
	ExcludedTopics []string
	// Warnings concern the whole comparison. Each of Sets and Judgments has its own too.
	Warnings []diag.Warning
}

// CompareRuns scores the runs under each set, on the topics that all sets judged, and tests
// their differences. It also scores each pair of sets on the items that both judged, for
// [compare.Comparison.Correlations]. It does not modify its arguments.
func CompareRuns(ctx context.Context, sets []NamedSet, sources []RunSource, opts Options) (*Comparison, error) {
	if err := validateComparison(sets, sources, opts); err != nil {
		return nil, err
	}
	if topics, excludedTopics := FindSharedTopics(sets); len(topics) == 0 {
		return nil, newNoSharedTopicsError(sets, excludedTopics)
	}
	allQrels, err := prepareSets(ctx, sets, opts)
	if err != nil {
		return nil, err
	}
	b := newBatch(sources, opts.Read)
	if opts.Measures, err = b.chooseComparisonMeasures(ctx, allQrels[0], opts.Measures); err != nil {
		return nil, err
	}
	finishComparison, err := addComparisonJobs(ctx, b, sets, allQrels, opts)
	if err != nil {
		return nil, err
	}
	if err := b.runJobs(ctx); err != nil {
		return nil, err
	}
	return finishComparison()
}

func validateComparison(sets []NamedSet, sources []RunSource, opts Options) error {
	if err := opts.Tests.Validate(); err != nil {
		return err
	}
	if len(sources) < 2 {
		return ErrTooFewRuns.Errorf("a comparison needs at least two runs")
	}
	if len(sets) == 0 {
		return ErrNoSets.Errorf("a comparison needs at least one set of judgments")
	}
	return nil
}

// addComparisonJobs adds the jobs that score the runs under allQrels, which are indexed as sets.
// The function returned tests the runs, after the jobs have run.
func addComparisonJobs(ctx context.Context, b *batch, sets []NamedSet, allQrels []*eval.Qrels, opts Options) (func() (*Comparison, error), error) {
	topics, excludedTopics := FindSharedTopics(sets)
	result := &Comparison{ExcludedTopics: excludedTopics}
	for _, qrels := range allQrels {
		result.Judgments = append(result.Judgments, qrels.Set())
	}
	if len(excludedTopics) > 0 {
		code := diag.Excluded
		if len(excludedTopics) > len(topics) {
			code = WarnFewSharedTopics
		}
		result.Warnings = append(result.Warnings, code.Warnf("Excluded, as not every set of judgments has them: %s (%s).", words.Count(len(excludedTopics), "topic"), words.List(excludedTopics)))
	}
	shared := compare.FindSharedItems(result.Judgments, topics)
	scores, coverages, err := addScoringJobs(ctx, b, allQrels, shared, topics, opts)
	if err != nil {
		return nil, err
	}
	return func() (_ *Comparison, err error) {
		for i, set := range sets {
			scores[i].Name, scores[i].Coverage = set.Name, compare.Judged{Evaluation: coverages[i]}.Means(0)
		}
		opts.Tests.Baseline = resolveBaseline(opts.Tests.Baseline, b.sources)
		if result.Comparison, err = compare.New(ctx, scores, shared, opts.Tests); err != nil {
			return nil, err
		}
		return result, nil
	}, nil
}

func newNoSharedTopicsError(sets []NamedSet, topics []string) error {
	message := "no topic is in all of " + words.List(ListNames(sets))
	if nearMiss := assess.NearMiss("Topics", topics); nearMiss != "" {
		message += " (" + strings.TrimSuffix(nearMiss, ".") + ")"
	}
	return ErrNoSharedTopics.Errorf("%s", message)
}

func prepareSets(ctx context.Context, sets []NamedSet, opts Options) ([]*eval.Qrels, error) {
	allQrels := make([]*eval.Qrels, len(sets))
	for i, set := range sets {
		qrels, err := NewQrels(ctx, set.Set, opts)
		if err != nil && len(sets) > 1 {
			return nil, fmt.Errorf("under %s: %w", set.Name, err)
		}
		if err != nil {
			return nil, err
		}
		allQrels[i] = qrels
	}
	return allQrels, nil
}

// addScoringJobs adds the jobs that set the scores and the judged shares under each of allQrels,
// and the scores of shared.Subsets.
func addScoringJobs(ctx context.Context, b *batch, allQrels []*eval.Qrels, shared *compare.SharedItems, topics []string, opts Options) ([]compare.Judged, []*eval.Evaluation, error) {
	coverageMeasures, err := eval.ParseMeasures("Judged@10")
	if err != nil {
		return nil, nil, err
	}
	scores, coverages := make([]compare.Judged, len(allQrels)), make([]*eval.Evaluation, len(allQrels))
	for i, qrels := range allQrels {
		addJob := func(measures []eval.Measure, output **eval.Evaluation) {
			b.addJob(job{qrels: qrels, measures: measures, topics: topics, missing: opts.Missing, output: output})
		}
		addJob(opts.Measures, &scores[i].Evaluation)
		b.addJob(job{qrels: qrels, measures: coverageMeasures, topics: topics, missing: opts.Missing, output: &coverages[i], isSecondary: true})
		if opts.Curves {
			addJob(eval.Curve(opts.Measures), &scores[i].Curves)
		}
	}
	for _, subset := range shared.Subsets {
		qrels, err := eval.NewQrels(ctx, subset.Set, opts.Documents)
		if err != nil {
			return nil, nil, err
		}
		b.addJob(job{qrels: qrels, measures: opts.Measures, missing: eval.ZeroMissing, output: &subset.Evaluation})
	}
	return scores, coverages, nil
}

// resolveBaseline returns the name of the run whose path is baseline, or else baseline itself.
func resolveBaseline(baseline string, sources []RunSource) string {
	index := slices.IndexFunc(sources, func(source RunSource) bool {
		return source.Path != "" && filepath.Clean(source.Path) == filepath.Clean(baseline)
	})
	if index < 0 {
		return baseline
	}
	return sources[index].GetName()
}
