package compare

import (
	"cmp"
	"context"
	"math"

	"github.com/xrel/xrel/internal/stats"
)

// Correlation is how alike two sets of judgments, given by their indexes, order the runs.
type Correlation struct {
	A, B, Measure int
	// Pair is the index of the two sets in [SharedItems.Pairs].
	Pair int
	// Top is 0 for all runs, or else limits them to the best under A.
	Top int
	// RankingAgreement is on the items that both sets judged.
	RankingAgreement
	// AllItems is on all the judgments of each set, so it includes the effect of coverage.
	AllItems RankingAgreement
	// CoverageTau is that effect alone: for A and for B, Kendall's tau between the set's
	// rankings on all its judgments and on the shared items. It is set where Top is 0.
	CoverageTau [2]float64
}

// RankingAgreement compares two rankings of runs, and their significance decisions.
type RankingAgreement struct {
	Runs int
	// Tau is Kendall's tau-b and Rho Spearman's. They are NaN if a set ties all runs.
	Tau, TauAP, Rho float64
	// Pairs counts the tested pairs of runs. Of those, OnlyA and OnlyB differ significantly
	// under one set alone, and Reversed under both, in opposite directions.
	Pairs, OnlyA, OnlyB, Reversed int
}

// Changed returns the number of significance decisions that differ.
func (r RankingAgreement) Changed() int { return r.OnlyA + r.OnlyB + r.Reversed }

// ranking is the runs' ranks and tests under one set of judgments, on one measure.
type ranking struct {
	ranks    []int
	verdicts []Verdict
}

// Correlations compares each pair of sets on each measure: on all runs, and on the best.
func (c *Comparison) Correlations() (all []Correlation) {
	for index, pair := range c.Shared.Pairs {
		for measure := range c.Sets[0].Measures {
			var whole, shared [2]ranking
			for side, set := range []int{pair.A, pair.B} {
				whole[side] = ranking{Ranks(c.Sets[set].Means(measure)), c.Verdicts[set][measure]}
				shared[side] = whole[side]
				if scores := c.SharedScores[index][side]; !pair.HasEqualCoverage() {
					shared[side] = ranking{Ranks(scores.Means(measure)), c.runTests(context.Background(), scores, measure, c.Test)}
				}
			}
			correlate := func(top int) Correlation {
				return Correlation{
					A: pair.A, B: pair.B, Measure: measure, Pair: index, Top: top,
					RankingAgreement: compareRankings(shared[0], shared[1], top), AllItems: compareRankings(whole[0], whole[1], top),
				}
			}
			allRuns := correlate(0)
			for side := range allRuns.CoverageTau {
				allRuns.CoverageTau[side] = compareRankings(whole[side], shared[side], 0).Tau
			}
			all = append(all, allRuns)
			if c.Top < len(c.Sets[0].Runs) {
				all = append(all, correlate(c.Top))
			}
		}
	}
	return all
}

// compareRankings compares all runs if top is 0, and else the best under a.
func compareRankings(a, b ranking, top int) (r RankingAgreement) {
	isIncluded := func(run int) bool { return top == 0 || a.ranks[run] <= top }
	var points []stats.Point
	for run := range a.ranks {
		if isIncluded(run) {
			points = append(points, stats.Point{X: float64(a.ranks[run]), Y: float64(b.ranks[run]), Count: 1})
		}
	}
	orNaN := func(value float64, ok bool) float64 { return map[bool]float64{true: value, false: math.NaN()}[ok] }
	r.Runs, r.Tau, r.TauAP, r.Rho = len(points), orNaN(stats.TauB(points)), tauAP(points), orNaN(stats.Spearman(points))
	for i, underA := range a.verdicts {
		underB := b.verdicts[i]
		if !isIncluded(underA.A) || !isIncluded(underA.B) {
			continue
		}
		switch r.Pairs++; {
		case underA.Significant && !underB.Significant:
			r.OnlyA++
		case underB.Significant && !underA.Significant:
			r.OnlyB++
		case underA.Significant && underA.Value*underB.Value < 0:
			r.Reversed++
		}
	}
	return r
}

// tauAP is the AP correlation of Yilmaz, Aslam and Robertson (2008) between ranks, with X
// as the truth. A pair that Y ties is left out, and one that only X ties counts half.
func tauAP(points []stats.Point) float64 {
	var sum, below float64
	for _, p := range points {
		var above, agreeing float64
		for _, q := range points {
			if q.Y < p.Y {
				above, agreeing = above+1, agreeing+float64(1+cmp.Compare(p.X, q.X))/2
			}
		}
		if above > 0 {
			sum, below = sum+agreeing/above, below+1
		}
	}
	return 2*sum/below - 1
}
