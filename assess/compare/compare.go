// Package compare tests runs against each other, and measures how much their order and
// the tests' verdicts depend on whose judgments are used.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// Options shapes a comparison. The zero value tests every pair of runs with the t-test at 0.05.
type Options struct {
	// Baseline names the one run that the others are tested against.
	Baseline string
	// Test and Alpha decide, after Holm's correction, which differences are significant.
	Test  Test
	Alpha float64
	// Top adds correlations among the best runs; 10 if 0.
	Top int
	// Resamples is the most draws of the randomisation test. If 0, it grows with the number of
	// pairs of runs, from 10,000.
	Resamples int
	Seed      uint64
}

// The defaults of [Options].
const (
	DefaultAlpha = 0.05
	DefaultTop   = 10
)

// Validate returns an [ErrInvalidOptions] if a field is neither 0 nor in its range.
func (o Options) Validate() error {
	const leastResamples = 100
	switch {
	case !(o.Alpha >= 0 && o.Alpha < 1):
		return ErrInvalidOptions.Errorf("alpha must be between 0 and 1, and is %g", o.Alpha)
	case o.Top != 0 && o.Top < 2:
		return ErrInvalidOptions.Errorf("top must be at least 2, and is %d", o.Top)
	case o.Resamples != 0 && (o.Resamples < leastResamples || o.Resamples > MaxResamples):
		return ErrInvalidOptions.Errorf("resamples must be from %d to %s, and is %d", leastResamples, words.Thousands(MaxResamples), o.Resamples)
	case o.Test >= testCount:
		return ErrInvalidOptions.Errorf("test must be Student, Wilcoxon or Randomisation, and is %d", o.Test)
	}
	return nil
}

// Judged is the runs' scores under one set of judgments.
type Judged struct {
	Name string
	*eval.Evaluation
	// Coverage has, for each run, the judged share of its first ten results. It may be nil.
	Coverage []float64
	// Curves has the measures of [eval.Curve]. It may be nil.
	Curves *eval.Evaluation
}

// Comparison is some runs under one or more sets of judgments.
type Comparison struct {
	Options
	Sets []Judged
	// Verdicts has, by set and then by measure, the deciding test of each pair of runs.
	Verdicts [][][]Verdict
	// Shared has the pairs of sets, and SharedScores each pair's scores on its shared items.
	Shared       *SharedItems
	SharedScores [][2]Judged

	runPairs []Verdict
}

// Verdict is the test of two runs, given by their indexes.
type Verdict struct {
	A, B int
	Difference
	// Adjusted has the p-values after Holm's correction over the pairs.
	Adjusted    [testCount]float64
	Significant bool
}

// New tests the runs. The sets must have scored the same runs by the same measures, on the
// topics that shared was found for.
func New(ctx context.Context, sets []Judged, shared *SharedItems, opts Options) (*Comparison, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if len(sets) == 0 || slices.ContainsFunc(sets, func(s Judged) bool {
		return len(s.Runs) != len(sets[0].Runs) || len(s.Measures) != len(sets[0].Measures)
	}) {
		return nil, errors.New("a comparison needs sets of judgments that scored the same runs by the same measures")
	}
	runPairs, err := pairsOf(sets[0].Runs, opts.Baseline)
	if err != nil {
		return nil, err
	}
	opts.Alpha, opts.Top = cmp.Or(opts.Alpha, DefaultAlpha), cmp.Or(opts.Top, DefaultTop)
	opts.Resamples = cmp.Or(opts.Resamples, chooseResampleCount(len(runPairs), opts.Alpha))
	c := &Comparison{Options: opts, Sets: sets, Shared: shared, runPairs: runPairs}
	if required := c.CountRequiredResamples(); c.Test == Randomisation && c.Resamples < required {
		return nil, &TooFewResamplesError{Resamples: c.Resamples, Required: required, PairCount: len(runPairs)}
	}
	for _, set := range sets {
		c.Verdicts = append(c.Verdicts, c.decideAllMeasures(ctx, set))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, pair := range shared.Pairs {
		scores := [2]Judged{sets[pair.A], sets[pair.B]}
		if !pair.HasEqualCoverage() {
			scores = [2]Judged{pair.restrictScores(0, scores[0]), pair.restrictScores(1, scores[1])}
		}
		c.SharedScores = append(c.SharedScores, scores)
	}
	return c, nil
}

func pairsOf(runs []eval.RunResult, baseline string) (pairs []Verdict, err error) {
	var names []string
	for _, run := range runs {
		names = append(names, run.Name)
	}
	base := slices.Index(names, baseline)
	if base < 0 && baseline != "" {
		return nil, fmt.Errorf("no run is called %s: the runs are %s", words.Quote(baseline), words.List(names))
	}
	if base < 0 {
		pairs = slices.Grow(pairs, len(runs)*(len(runs)-1)/2)
	}
	for a := range runs {
		for b := range runs {
			if base < 0 && a < b || b == base && a != b {
				pairs = append(pairs, Verdict{A: a, B: b})
			}
		}
	}
	return pairs, nil
}

// RunAllTests returns the verdicts of a set on a measure with the p-values of all three
// tests. The randomisation test can take long, so [New] runs only the deciding test.
func (c *Comparison) RunAllTests(set, measure int) []Verdict {
	return c.runTests(context.Background(), c.Sets[set], measure, Student, Wilcoxon, Randomisation)
}

func (c *Comparison) decideAllMeasures(ctx context.Context, set Judged) (byMeasure [][]Verdict) {
	for measure := range set.Measures {
		byMeasure = append(byMeasure, c.runTests(ctx, set, measure, c.Test))
	}
	return byMeasure
}

// runTests returns an incomplete result if ctx is cancelled.
func (c *Comparison) runTests(ctx context.Context, set Judged, measure int, tests ...Test) []Verdict {
	pairs, stream := slices.Clone(c.runPairs), newSignStream(c.Seed, c.Resamples*((len(set.Topics)+63)/64))
	parallel.With(len(pairs), func() func(int) {
		var a, b []float64
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			a, b = set.appendPairValues(a[:0], b[:0], pairs[i].A, pairs[i].B, measure)
			pairs[i].Difference = runPairedTests(a, b, c.Resamples, stream, tests)
		}
	})
	p := make([]float64, len(pairs))
	for test := range testCount {
		for i := range pairs {
			p[i] = pairs[i].P[test]
		}
		for i, adjusted := range Holm(p) {
			if pairs[i].Adjusted[test] = adjusted; test == c.Test {
				pairs[i].Significant = adjusted < c.Alpha
			}
		}
	}
	return pairs
}

// PairValues returns the values of two runs for a measure, on the topics that both have.
func (j Judged) PairValues(runA, runB, measure int) (a, b []float64) {
	return j.appendPairValues(nil, nil, runA, runB, measure)
}

func (j Judged) appendPairValues(a, b []float64, runA, runB, measure int) ([]float64, []float64) {
	for topic, values := range j.Runs[runA].Values {
		if others := j.Runs[runB].Values[topic]; values != nil && others != nil {
			a, b = append(a, values[measure]), append(b, others[measure])
		}
	}
	return a, b
}

// Means returns each run's mean of a measure.
func (j Judged) Means(measure int) (means []float64) {
	for i := range j.Runs {
		means = append(means, j.Runs[i].Summary(measure).Value)
	}
	return means
}

// Ranks returns the rank of each value, from 1 for the greatest. Equal values share the better rank.
func Ranks(values []float64) []int {
	ranks := slices.Repeat([]int{1}, len(values))
	for i := range values {
		for _, other := range values {
			if settle(other-values[i]) > 0 {
				ranks[i]++
			}
		}
	}
	return ranks
}
