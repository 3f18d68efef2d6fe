package tables

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/reports"
)

// Measures returns the table "measures", which describes those that eval has.
func Measures() *reports.Report {
	cols := columns("measure for description source")
	cols[2].Below, cols[3].Below = true, true
	return &reports.Report{Title: "Measures", Tables: []*reports.Table{{
		Name: "measures", Columns: cols, Keys: 1,
		Caption: "Parts in square brackets are optional. Those for documents and elements also take rel=GRADE (the least relevant one), grades=EA|BA (the only ones that count) and q=strict|generalised|sog; those for documents take level=document.",
		Rows: rows(func(emit emitter) {
			for _, d := range eval.Definitions() {
				emit(str(d.Spelling), str(string(d.Family)), str(d.Description), str(d.Source))
			}
		}),
	}}}
}

// Evaluation returns the tables of some scored runs.
func Evaluation(result *experiment.Evaluation) *reports.Report {
	return addEvaluation(about("Evaluation of runs", result.Judgments, result.Warnings...), newTestedRuns(compare.Judged{Evaluation: result.Evaluation}, compare.Options{}), result.Curves)
}

// EvaluationUnder is [Evaluation] for one of a study's sets of judgments. The title and the
// finding name the set, and the facts omit its roles, which are a part of the study's. The runs
// are tested by options, unless comparison, which may be nil, has the tests on the same scores.
func EvaluationUnder(judgmentsName string, result *experiment.Evaluation, options compare.Options, comparison *compare.Comparison) *reports.Report {
	tested := newTestedRuns(compare.Judged{Name: judgmentsName, Evaluation: result.Evaluation}, options)
	if comparison != nil && hasSameScope(comparison.Sets[0], tested.Judged) {
		tested = getTestedRuns(comparison, 0)
		tested.Evaluation = result.Evaluation
	}
	return addEvaluation(newSetReport("Evaluation of runs under "+judgmentsName, result.Judgments, result.Warnings), tested, result.Curves)
}

// hasSameScope reports whether a and b scored the same runs by the same measures on the same topics.
func hasSameScope(a, b compare.Judged) bool {
	return a.Name == b.Name && slices.Equal(a.Topics, b.Topics) &&
		slices.EqualFunc(a.Runs, b.Runs, func(x, y eval.RunResult) bool { return x.Name == y.Name }) &&
		slices.EqualFunc(a.Measures, b.Measures, func(x, y eval.Measure) bool { return x.Name == y.Name })
}

func addEvaluation(r *reports.Report, tested testedRuns, curves *eval.Evaluation) *reports.Report {
	e := tested.Evaluation
	r.Inputs = append(r.Inputs, runInputs(e)...)
	r.Facts = append(r.Facts, reports.Fact{Name: "Intervals", Value: "95% t intervals over topics."})
	summary, scores := summaryTable(e), scoresTable(tested)
	r.Tables = []*reports.Table{summary, scores, topicsTable(e)}
	summary.Figures, r.Method = figures(func() *figure { return plotMeans(e) }), measureMethod(e.Measures)
	if curves != nil {
		t := curvesTable(curves)
		t.Figures = figures(func() *figure {
			return curvesFigure("curves", "", curves, descending(tested.ListMerits(0)))
		})
		r.Tables = append(r.Tables, t)
	}
	r.Findings = func() []reports.Finding { return []reports.Finding{tested.buildMainFinding()} }
	r.Overview = func() []*reports.Table {
		if len(e.Runs) == 1 {
			return []*reports.Table{summary.Without("run")}
		}
		return []*reports.Table{scores}
	}
	return r
}

func runInputs(e *eval.Evaluation) (inputs []reports.Input) {
	for _, run := range e.Runs {
		inputs = append(inputs, reports.Input{Name: run.File, Format: "run of " + run.Kind.String(), Records: run.Results})
	}
	return inputs
}

// descending returns the places of values, that of the greatest first.
func descending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}

func summaryTable(e *eval.Evaluation) *reports.Table {
	return &reports.Table{
		Name: "summary", Caption: "Means over topics, with 95% intervals.", Keys: 2,
		Columns: columns("run measure value:#=Mean topics:n se:# low:# high:#"),
		Rows: rows(func(emit emitter) {
			for _, run := range e.Runs {
				for i, m := range e.Measures {
					s := run.Summary(i)
					emit(str(run.Name), str(m.Name), reports.Num(s.Value), integer(s.Topics), reports.Num(s.SE), reports.Num(s.Low), reports.Num(s.High))
				}
			}
		}),
	}
}

func scoresTable(tested testedRuns) *reports.Table {
	cols, runOrder := columns("run"), descending(tested.ListMerits(0))
	for measure := range tested.Measures {
		cols = append(cols, tested.buildMeanColumn(measure, runOrder))
	}
	return &reports.Table{
		Name: "scores", Title: "Runs by measures", Caption: "Means over topics, the best run first.", Keys: 1, Layout: true,
		Columns: distinctNames(cols, func(i int) bool { return i > 0 }), Legend: tested.describeMarks(),
		Rows: rows(func(emit emitter) {
			for _, run := range runOrder {
				cells := []cell{str(tested.Runs[run].Name)}
				for measure := range tested.Measures {
					cells = append(cells, reports.Num(tested.Runs[run].Summary(measure).Value))
				}
				emit(cells...)
			}
		}),
	}
}

func topicsTable(e *eval.Evaluation) *reports.Table {
	return &reports.Table{
		Name: "topics", Caption: "Each run's value on each topic.", Keys: 3, Columns: columns("run topic measure value:#"),
		Rows: rows(func(emit emitter) {
			for _, run := range e.Runs {
				for topic, values := range run.Values {
					for i, value := range values {
						if !emit(str(run.Name), str(e.Topics[topic]), str(e.Measures[i].Name), reports.Num(value)) {
							return
						}
					}
				}
			}
		}),
	}
}

func curvesTable(e *eval.Evaluation) *reports.Table {
	return &reports.Table{
		Name: "curves", Caption: "Mean interpolated precision at levels of recall.", Keys: 2, Columns: columns("run recall:# precision:#"),
		Rows: rows(func(emit emitter) {
			for _, run := range e.Runs {
				for i := range e.Measures {
					emit(str(run.Name), reports.Ratio(i, len(e.Measures)-1), reports.Num(run.Summary(i).Value))
				}
			}
		}),
	}
}

// Fused returns the table "summary" of a fusion. weights is nil, or has one for each of sources.
func Fused(sources []*runs.Run, weights []float64, fused *runs.Run) *reports.Report {
	var topics []string
	var notes []diag.Warning
	for _, t := range fused.Topics {
		topics = append(topics, t.ID)
	}
	if nearMiss := assess.NearMiss("Topics", topics); nearMiss != "" {
		notes = append(notes, diag.Caveat.Warnf("%s", nearMiss))
	}
	return &reports.Report{Title: "Fusion of runs", Warnings: notes, Tables: []*reports.Table{{
		Name: "summary", Caption: "The runs, and last their fusion.", Keys: 1, Columns: columns("run topics:n results:n weight:#?"),
		Rows: rows(func(emit emitter) {
			for runIndex, run := range append(slices.Clip(sources), fused) {
				results := 0
				for _, t := range run.Topics {
					results += len(t.Results)
				}
				var weight cell
				if runIndex < len(weights) {
					weight = reports.Num(weights[runIndex])
				}
				emit(str(run.Name), integer(len(run.Topics)), integer(results), weight)
			}
		}),
	}}}
}
