package tables

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// Comparison returns the tables of a comparison of runs.
func Comparison(result *experiment.Comparison) *reports.Report {
	c := result.Comparison
	r := &reports.Report{Title: "Comparison of runs"}
	for i, set := range result.Judgments {
		part := about("", set, c.Sets[i].Warnings...)
		for k, note := range part.Warnings {
			if i > 0 && !slices.Contains(r.Warnings, note) {
				part.Warnings[k].Message = fmt.Sprintf("Under %s: %s", c.Sets[i].Name, note)
			}
		}
		r.Warnings, r.Inputs = group.AppendNew(r.Warnings, part.Warnings...), group.AppendNew(r.Inputs, part.Inputs...)
		r.Facts = append(r.Facts, reports.Fact{Name: "Judgments " + c.Sets[i].Name, Value: capitalised(extent(set)) + ", on " + assess.Describe(set.Scale())})
	}
	r.Inputs = append(r.Inputs, runInputs(c.Sets[0].Evaluation)...)
	r.Facts = append(r.Facts, reports.Fact{Name: "Significance", Value: fmt.Sprintf("%s. The randomisation test drew up to %s resamples, with the seed %d.",
		capitalised(formatDecisionRule(c.Test, c.Alpha)), words.Thousands(c.Resamples), c.Seed)})
	if c.Test == compare.Wilcoxon {
		r.Warnings = append(r.Warnings, diag.Method.Warnf(wilcoxonVariant))
	}
	r.Warnings = slices.Concat(r.Warnings, listCoverageNotes(c), result.Warnings)
	correlations := sync.OnceValue(c.Correlations)
	tests, rankings, correlation := testsTable(c, cacheAllTests(c)), rankingsTable(c), correlationTable(c, correlations)
	decisions := brief(testsTable(c, func(set, measure int) []compare.Verdict { return c.Verdicts[set][measure] }))
	coverage := buildCoverageTable(c, correlations)
	r.Tables = []*reports.Table{tests, rankings, correlation, coverage, buildSharedRankingsTable(c), rankMatrix(c), scoreMatrix(c)}
	r.Method = comparisonMethod(c)
	if curves := setCurves(c); curves != nil {
		r.Tables = append(r.Tables, curves)
	}
	tests.Figures = figures(func() *figure { return differencesFigure(c) })
	r.Findings = func() []reports.Finding { return listComparisonFindings(c, correlations()) }
	if len(c.Sets) == 1 {
		r.Overview = func() []*reports.Table {
			return []*reports.Table{rankings.Without("qrels"), decisions.Without("qrels").Head(briefRows)}
		}
		r.More = func() ([]reports.Finding, []*reports.Table) { return nil, []*reports.Table{scoreMatrix(c)} }
		return r
	}
	rankings.Figures = figures(func() *figure { return buildSetsFigure(c) })
	r.Overview = func() []*reports.Table {
		views := []*reports.Table{rankMatrix(c), brief(correlation).Head(briefRows)}
		if hasUnequalCoverage(c) {
			views = append(views, brief(coverage).Head(briefRows))
		}
		return views
	}
	r.More = func() ([]reports.Finding, []*reports.Table) {
		views := []*reports.Table{decisions.Head(briefRows)}
		if len(c.Sets) > mostSets {
			// The matrix is too wide: an empty one drops it from the page.
			views = append(views, rankings.Head(mostRows), rankMatrix(c).Head(0))
		} else {
			views = append([]*reports.Table{scoreMatrix(c)}, views...)
		}
		return nil, views
	}
	return r
}

const wilcoxonVariant = "Wilcoxon's test drops zero differences, and is exact up to 50 differences, also with tied ranks, where SciPy's default is a normal approximation."

// cacheAllTests returns [compare.Comparison.RunAllTests], computed once for all output formats.
func cacheAllTests(c *compare.Comparison) func(set, measure int) []compare.Verdict {
	cached := make([][]func() []compare.Verdict, len(c.Sets))
	for set := range c.Sets {
		for measure := range c.Sets[set].Measures {
			cached[set] = append(cached[set], sync.OnceValue(func() []compare.Verdict { return c.RunAllTests(set, measure) }))
		}
	}
	return func(set, measure int) []compare.Verdict { return cached[set][measure]() }
}

// mostSets is how many sets of judgments fit side by side on a page.
const mostSets = 4

// scoreMatrix sets the sets side by side, on every measure.
func scoreMatrix(c *compare.Comparison) *reports.Table {
	cols, runOrder := columns("run"), descending(c.Sets[0].ListMerits(0))
	for setIndex, set := range c.Sets {
		for measure := range set.Measures {
			col := getTestedRuns(c, setIndex).buildMeanColumn(measure, runOrder)
			col.Group, col.Repeated = set.Name, true
			cols = append(cols, col)
		}
	}
	return &reports.Table{
		Name: "score_matrix", Title: "Runs by measures", Keys: 1, Layout: true, Caption: "Each run's means under each set of judgments.",
		Columns: distinctNames(cols, func(i int) bool { return i > 0 }), Legend: getTestedRuns(c, 0).describeMarks(),
		Rows: rows(func(emit emitter) {
			for _, run := range runOrder {
				cells := []cell{str(c.Sets[0].Runs[run].Name)}
				for _, set := range c.Sets {
					for m := range set.Measures {
						cells = append(cells, reports.Num(set.Runs[run].Summary(m).Value))
					}
				}
				emit(cells...)
			}
		}),
	}
}

func testsTable(c *compare.Comparison, getVerdicts func(set, measure int) []compare.Verdict) *reports.Table {
	var warning diag.Warning
	if required := c.CountRequiredResamples(); c.Resamples < required {
		warning = diag.Caveat.Warnf("The column holm_randomisation cannot fall below the significance level with fewer than %s resamples.", words.Thousands(required))
	}
	return &reports.Table{
		Name: "tests", Title: "Significance tests", Keys: 4, Warning: warning, Caption: "Run A minus run B, with a 95% interval for that pair alone and Cohen's d as the effect size. p is from the " + formatDecisionRule(c.Test, c.Alpha) + ".",
		Columns: columns(`qrels measure a=Run_A b=Run_B difference:# low:# high:# effect:# p:p=Holm's_p significant |
			topics:n wins:n losses:n p_t:p p_wilcoxon:p p_randomisation:p holm_t:p holm_wilcoxon:p holm_randomisation:p`),
		Rows: rows(func(emit emitter) {
			for i, set := range c.Sets {
				for m, measure := range set.Measures {
					for _, v := range getVerdicts(i, m) {
						cells := []cell{
							str(set.Name), str(measure.Name), str(set.Runs[v.A].Name), str(set.Runs[v.B].Name), reports.Num(v.Value), reports.Num(v.Low), reports.Num(v.High),
							reports.Num(v.Effect), reports.Num(v.Adjusted[c.Test]), reports.Bool(v.Significant), integer(v.Topics), integer(v.Wins), integer(v.Losses),
						}
						for _, p := range slices.Concat(v.P[:], v.Adjusted[:]) {
							cells = append(cells, reports.Num(p))
						}
						emit(cells...)
					}
				}
			}
		}),
	}
}

func rankingsTable(c *compare.Comparison) *reports.Table {
	return &reports.Table{
		Name: "rankings", Keys: 3, Caption: "Each run's mean and rank, and the judged share of its first ten results.",
		Columns: columns("qrels measure run value:#=Mean rank:n low:# high:# judged:%?"),
		Rows: rows(func(emit emitter) {
			for _, set := range c.Sets {
				for m, measure := range set.Measures {
					merits := set.ListMerits(m)
					ranks := compare.Ranks(merits)
					for _, run := range descending(merits) {
						s, judged := set.Runs[run].Summary(m), cell{}
						if set.Coverage != nil {
							judged = reports.Num(set.Coverage[run])
						}
						emit(str(set.Name), str(measure.Name), str(set.Runs[run].Name), reports.Num(s.Value), integer(ranks[run]), reports.Num(s.Low), reports.Num(s.High), judged)
					}
				}
			}
		}),
	}
}

// rankMatrix sets the sets side by side, on the first measure.
func rankMatrix(c *compare.Comparison) *reports.Table {
	cols := columns("run")
	byRun := make([][]cell, len(c.Sets[0].Runs))
	for _, set := range c.Sets {
		own := []column{{Name: set.Measures[0].Name, Kind: reports.Number}, parseColumn("rank:n"), parseColumn("judged:%")}
		means := set.Means(0)
		for run, rank := range compare.Ranks(set.ListMerits(0)) {
			if byRun[run] = append(byRun[run], reports.Num(means[run]), integer(rank), cell{}); set.Coverage != nil {
				byRun[run][len(byRun[run])-1] = reports.Num(set.Coverage[run])
			}
		}
		for _, col := range own {
			col.Group, col.Repeated = set.Name, true
			cols = append(cols, col)
		}
	}
	return &reports.Table{
		Name: "rank_matrix", Title: "Ranks under each set", Keys: 1, Layout: true, Columns: cols, Caption: "Each run's mean, rank and judged share of its first ten results, on all the judgments of each set.",
		Rows: rows(func(emit emitter) {
			for _, run := range descending(c.Sets[0].ListMerits(0)) {
				emit(append([]cell{str(c.Sets[0].Runs[run].Name)}, byRun[run]...)...)
			}
		}),
	}
}

// cacheTauIntervals returns [compare.Comparison.EstimateTau] by the index of a correlation. Each
// is computed when a row first needs it, and once for all output formats.
func cacheTauIntervals(c *compare.Comparison, getCorrelations func() []compare.Correlation) func(index int) assess.Interval {
	getCached := sync.OnceValue(func() (cached []func() assess.Interval) {
		for _, k := range getCorrelations() {
			cached = append(cached, sync.OnceValue(func() assess.Interval { return c.EstimateTau(k) }))
		}
		return cached
	})
	return func(index int) assess.Interval { return getCached()[index]() }
}

func correlationTable(c *compare.Comparison, getCorrelations func() []compare.Correlation) *reports.Table {
	getTau := cacheTauIntervals(c, getCorrelations)
	return &reports.Table{
		Name: "correlation", Title: "Rank correlations", Keys: 4, Caption: "How alike two sets of judgments order all runs, or the top ones under A, on the items that both judged, and how many significance decisions change. The 95% interval of tau is from resampling the topics.",
		Columns: append(columns("a=Set_A b=Set_B measure top:n? tau:#=Kendall's_tau tau_ap:# rho:#=Spearman's_rho pairs:n changed:n reversed:n | runs:n only_a:n only_b:n note?"),
			columns("tau_low:#=Tau_low tau_high:#=Tau_high")...),
		Rows: rows(func(emit emitter) {
			for index, k := range getCorrelations() {
				hasSharedItems := c.Shared.Pairs[k.Pair].HasSharedItems()
				count := func(n int) cell { return reports.NumIf(float64(n), hasSharedItems) }
				var note cell
				if !hasSharedItems {
					note = str("no item is in both sets")
				} else if math.IsNaN(k.Tau) {
					note = str("a set ties all runs")
				}
				tau := getTau(index)
				if !emit(str(c.Sets[k.A].Name), str(c.Sets[k.B].Name), str(c.Sets[k.A].Measures[k.Measure].Name), reports.NumIf(float64(k.Top), k.Top > 0),
					reports.Num(k.Tau), reports.Num(k.TauAP), reports.Num(k.Rho), count(k.Pairs), count(k.Changed()), count(k.Reversed), count(k.Runs), count(k.OnlyA), count(k.OnlyB), note,
					reports.Num(tau.Low), reports.Num(tau.High)) {
					return
				}
			}
		}),
	}
}
