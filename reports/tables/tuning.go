package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/tuning"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// TuningFinding states what tuning gains on held-out topics, and which setting is best on all.
type TuningFinding struct {
	Measure                   string
	HeldOutMean, BaselineMean float64
	Gain                      compare.Difference
	// Baseline and Best are settings, as a grid spells them.
	Baseline, Best string
}

func (f TuningFinding) String() string {
	return fmt.Sprintf("On held-out topics, tuning gives %s %.4f, against %.4f for %s: a difference of %+.4f (95%% interval %+.4f to %+.4f). The best setting on all topics is %s.",
		f.Measure, f.HeldOutMean, f.BaselineMean, f.Baseline, f.Gain.Value, f.Gain.Low, f.Gain.High, f.Best)
}

// tuningReport formats a [tuning.Result]. Its stages are those that some setting uses.
type tuningReport struct {
	*tuning.Result
	stages []tuning.Stage
}

// Tuning returns the tables "summary", "folds", "grid" and "topics".
func Tuning(result *tuning.Result) *reports.Report {
	r := tuningReport{Result: result}
	for _, stage := range tuning.ListStages() {
		isUsed := func(trial tuning.Trial) bool { return stage.Format(trial.Setting) != "" }
		if slices.ContainsFunc(result.Trials, isUsed) {
			r.stages = append(r.stages, stage)
		}
	}
	finding := TuningFinding{
		Measure: r.Measure.Name, HeldOutMean: r.EstimateMean(r.HeldOutValues).Value, BaselineMean: r.EstimateMean(r.Baseline.Values).Value,
		Gain: r.TestGain(), Baseline: r.describeSetting(r.Baseline.Setting), Best: r.describeSetting(r.Trials[r.BestTrialIndex].Setting),
	}
	summary, folds := r.buildSummary(finding.Gain), r.buildFolds()
	return &reports.Report{
		Title: "Tuning", Warnings: r.Warnings,
		Facts: []reports.Fact{
			{Name: "Topics", Value: words.Thousands(len(r.Topics))},
			{Name: "Settings", Value: words.Thousands(len(r.Trials))},
			{Name: "Task", Value: string(r.Ranking.Task)},
		},
		Findings: func() []reports.Finding { return []reports.Finding{finding} },
		Tables:   []*reports.Table{summary, folds, r.buildGrid(), r.buildTopics()},
		Overview: func() []*reports.Table { return []*reports.Table{summary.ForPages(), folds.Head(briefRows)} },
	}
}

// describeSetting joins the values of the stages that are on.
func (r tuningReport) describeSetting(setting tuning.Setting) string {
	var parts []string
	for _, stage := range r.stages {
		text := stage.Format(setting)
		if stage.Name == tuning.DocumentWeightStage && text != "" {
			text = "document weight " + text
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " + ")
}

// listColumns returns the columns of before, one for each stage, and those of after.
func (r tuningReport) listColumns(before, after string) []column {
	for _, stage := range r.stages {
		before += " " + stage.Name
	}
	return columns(before + " " + after)
}

func (r tuningReport) formatStages(setting tuning.Setting) (cells []cell) {
	for _, stage := range r.stages {
		cells = append(cells, str(stage.Format(setting)))
	}
	return cells
}

func (r tuningReport) buildSummary(gain compare.Difference) *reports.Table {
	return &reports.Table{
		Name: "summary", Keys: 1,
		Caption: "The row cross-validated is the score to expect on new topics, and p is its paired t test against the baseline. The row best is optimistic, because its setting was chosen on the same topics.",
		Columns: append(r.listColumns("run", "measure value:# p:p"), columns("| low:# high:# difference:# difference_low:# difference_high:#")...),
		Rows: rows(func(emit emitter) {
			emitRow := func(name string, setting []cell, values []float64, test []cell) {
				mean := r.EstimateMean(values)
				emit(slices.Concat([]cell{str(name)}, setting, []cell{str(r.Measure.Name), reports.Num(mean.Value), test[0], reports.Num(mean.Low), reports.Num(mean.High)}, test[1:])...)
			}
			best, noTest := r.Trials[r.BestTrialIndex], make([]cell, 4)
			test := []cell{reports.Num(gain.P[compare.Student]), reports.Num(gain.Value), reports.Num(gain.Low), reports.Num(gain.High)}
			emitRow("baseline", r.formatStages(r.Baseline.Setting), r.Baseline.Values, noTest)
			emitRow("cross-validated", make([]cell, len(r.stages)), r.HeldOutValues, test)
			emitRow("best", r.formatStages(best.Setting), best.Values, noTest)
		}),
	}
}

func (r tuningReport) buildFolds() *reports.Table {
	return &reports.Table{
		Name: "folds", Keys: 1,
		Caption: "For each fold, the setting with the best " + r.Measure.Name + " on the other folds, and its value and the baseline's on the held-out topics.",
		Columns: r.listColumns("fold:n topics:n", "training:# held_out:# baseline:#"),
		Rows: rows(func(emit emitter) {
			for i, fold := range r.Folds {
				means := []cell{reports.Num(fold.TrainingMean), reports.Num(fold.HeldOutMean), reports.Num(fold.BaselineMean)}
				emit(slices.Concat([]cell{integer(i + 1), integer(len(fold.TopicIndexes))}, r.formatStages(r.Trials[fold.TrialIndex].Setting), means)...)
			}
		}),
	}
}

func (r tuningReport) buildGrid() *reports.Table {
	return &reports.Table{
		Name: "grid", Keys: len(r.stages), Caption: "The " + r.Measure.Name + " of each setting on all topics.",
		Columns: r.listColumns("", "value:#"),
		Rows: rows(func(emit emitter) {
			for _, trial := range r.Trials {
				emit(append(r.formatStages(trial.Setting), reports.Num(r.EstimateMean(trial.Values).Value))...)
			}
		}),
	}
}

func (r tuningReport) buildTopics() *reports.Table {
	return &reports.Table{
		Name: "topics", Keys: 1, Caption: "Each topic's " + r.Measure.Name + " under the setting that was chosen without its fold, and under the baseline.",
		Columns: columns("topic fold:n held_out:# baseline:#"),
		Rows: rows(func(emit emitter) {
			for i, topic := range r.Topics {
				emit(str(topic), integer(r.GetFoldIndex(i)+1), reports.Num(r.HeldOutValues[i]), reports.Num(r.Baseline.Values[i]))
			}
		}),
	}
}
