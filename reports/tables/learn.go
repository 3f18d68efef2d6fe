package tables

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/ltr"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// trainingView formats the result of learning to rank.
type trainingView struct{ *ltr.TrainResult }

// Training returns the tables summary and importance; folds and topics after
// cross-validation; and progress where trees were validated.
func Training(result *ltr.TrainResult) *reports.Report {
	l := trainingView{result}
	r := aboutRows("Learning to rank", l.Data)
	r.Facts = append(r.Facts, reports.Fact{Name: "Learner", Value: l.Learner.String()})
	if l.Validation != nil {
		r.Inputs = append(r.Inputs, aboutRows("", l.Validation).Inputs...)
	}
	r.Warnings, r.Findings = l.Warnings, l.findings
	summary, importance := l.summary(), l.importance()
	r.Tables = []*reports.Table{summary}
	overview := []*reports.Table{summary}
	if l.Folds != nil {
		r.Tables, overview = append(r.Tables, l.folds(), l.topics()), append(overview, l.folds())
	}
	r.Tables = append(r.Tables, importance)
	if progress := l.progress(); !progress.IsEmpty() {
		r.Tables = append(r.Tables, progress)
	}
	r.Overview = func() []*reports.Table { return append(overview, importance.Head(briefRows)) }
	return r
}

func aboutRows(title string, d *learn.Data) *reports.Report {
	r := &reports.Report{Title: title}
	for _, f := range d.Files {
		r.Inputs = append(r.Inputs, reports.Input{Name: f.Name, Format: "letor", Records: f.Rows})
	}
	text := words.Count(d.Len(), "row") + " of " + words.Count(d.Width, "feature")
	if d.Topics[0].ID != "" {
		text += " on " + words.Count(len(d.Topics), "topic")
	}
	r.Facts = []reports.Fact{{Name: "Data", Value: text}}
	return r
}

func (l trainingView) findings() []reports.Finding {
	measure := l.Measure.String()
	switch {
	case l.Folds != nil:
		return []reports.Finding{CrossValidationFinding{Measure: measure, Value: l.Folds.Value, FoldCount: len(l.Folds.Folds)}}
	case l.Validation != nil:
		return []reports.Finding{ValidationScoreFinding{Measure: measure, Value: l.Training.OnValidation, HasEarlyStopping: l.StopsEarly()}}
	}
	return []reports.Finding{TrainingScoreFinding{Measure: measure, Value: l.Training.OnTraining}}
}

func treeCount(m *learn.Model) cell { return reports.NumIf(float64(len(m.Trees)), len(m.Trees) > 0) }

func (l trainingView) summary() *reports.Table {
	return &reports.Table{
		Name: "summary", Caption: "The mean over topics. The ideal ranking is that of each topic's own rows.", Keys: 1,
		Columns: columns("set topics:n trees:n? measure value:#"),
		Rows: rows(func(emit emitter) {
			measure := str(l.Measure.String())
			if l.Folds != nil {
				emit(str("held out"), integer(len(l.Data.Topics)), cell{}, measure, reports.Num(l.Folds.Value))
			}
			if t := l.Training; t != nil {
				if l.Validation != nil {
					emit(str("validation"), integer(len(l.Validation.Topics)), treeCount(t.Model), measure, reports.Num(t.OnValidation))
				}
				emit(str("training"), integer(len(l.Data.Topics)), treeCount(t.Model), measure, reports.Num(t.OnTraining))
			}
		}),
	}
}

func (l trainingView) folds() *reports.Table {
	return &reports.Table{
		Name: "folds", Caption: l.Measure.String() + " of the model that was learned without each fold's topics.", Keys: 1,
		Columns: columns("fold:n topics:n trees:n? training:# validation:#? held_out:#"),
		Rows: rows(func(emit emitter) {
			for i, f := range l.Folds.Folds {
				emit(integer(i+1), integer(len(f.Topics)), treeCount(f.Model), reports.Num(f.OnTraining), reports.Num(f.OnValidation), reports.Num(f.Value))
			}
		}),
	}
}

func (l trainingView) topics() *reports.Table {
	return &reports.Table{
		Name: "topics", Caption: l.Measure.String() + " of each topic when it was held out.", Keys: 1,
		Columns: columns("topic fold:n rows:n value:#"),
		Rows: rows(func(emit emitter) {
			for i, f := range l.Folds.Folds {
				for at, t := range f.Topics {
					emit(str(t.ID), integer(i+1), integer(t.End-t.Start), reports.Num(f.Values[at]))
				}
			}
		}),
	}
}

func (l trainingView) importance() *reports.Table {
	var features []learn.Importance
	whose := "."
	if l.Training != nil {
		features = l.Training.Importance
	} else {
		features, whose = l.Folds.Importance, ", over all folds."
	}
	_, hasTrees := l.Learner.(learn.LambdaMART)
	caption := "Each feature's share of the trees' gain"
	if !hasTrees {
		caption = "Each feature's share of the weights, with all at the same spread"
	}
	order := make([]int, len(features))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(features[b].Share, features[a].Share) })
	t := &reports.Table{
		Name: "importance", Caption: caption + whose, Keys: 1, Columns: columns("feature share:% splits:n? weight:#?"),
		Rows: rows(func(emit emitter) {
			for _, i := range order {
				f := features[i]
				emit(str(l.Data.Name(i)), reports.Num(f.Share), reports.NumIf(float64(f.Splits), hasTrees), reports.NumIf(f.Weight, !hasTrees))
			}
		}),
	}
	// Each feature gets a line from 0, which leaves room for its name where a bar would not.
	t.Figures = figures(func() *figure {
		var points []point
		for _, i := range order {
			share := features[i].Share
			points = append(points, point{label: l.Data.Name(i), series: "share", Interval: assess.Interval{Value: share, High: share}})
		}
		f := plotPoints(figure{Name: t.Name, Caption: t.Caption, Kind: reports.Intervals, Unit: reports.Share, X: "Share"}, points)
		return firstLabels(f, mostRows)
	})
	return t
}

func (l trainingView) progress() *reports.Table {
	f := &reports.Figure{
		Name: "progress", Caption: l.Measure.String() + " on the validation topics after each tree.",
		Kind: reports.Lines, X: "Trees", Y: l.Measure.String(), Unit: reports.Number,
	}
	add := func(name string, t *learn.Training) {
		s := reports.Series{Name: name, Values: t.Progress}
		for i := range t.Progress {
			s.At = append(s.At, float64(i+1))
		}
		f.Series = append(f.Series, s)
	}
	if l.Folds == nil {
		add("validation", l.Training)
	} else {
		for i, fold := range l.Folds.Folds {
			add(fmt.Sprint("fold ", i+1), fold.Training)
		}
	}
	return &reports.Table{
		Name: f.Name, Caption: f.Caption, Keys: 2, Columns: columns("fold:n? trees:n value:#"),
		Rows: rows(func(emit emitter) {
			for fold, s := range f.Series {
				for i, value := range s.Values {
					emit(reports.NumIf(float64(fold+1), l.Folds != nil), integer(i+1), reports.Num(value))
				}
			}
		}),
		Figures: func() []*reports.Figure { return []*reports.Figure{f} },
	}
}

// Predicted reports a model's score for each row, in the order of the files.
func Predicted(result *ltr.PredictResult) *reports.Report {
	m, d, scores := result.Model, result.Data, result.Scores
	r := aboutRows("Predicted scores", d)
	r.Facts = append(r.Facts, reports.Fact{Name: "Model", Value: m.Learner})
	r.Warnings = result.Warnings
	table := &reports.Table{
		Name: "scores", Caption: "A score for each row, in the order of the files.", Keys: 1,
		Columns: columns("row:n topic? score:# document? path?"),
		Rows: rows(func(emit emitter) {
			line, t := make([]cell, 5), learn.Topic{}
			for i := range d.Len() {
				row := i
				if d.FileOrder != nil {
					row = d.FileOrder[i]
				}
				if row < t.Start || row >= t.End {
					t = d.Topics[sort.Search(len(d.Topics), func(at int) bool { return d.Topics[at].End > row })]
				}
				item := d.Items[row]
				if !emit(append(line[:0], integer(i+1), str(t.ID), reports.Num(scores[row]), str(item.Document), str(string(item.Path)))...) {
					return
				}
			}
		}),
	}
	r.Tables = []*reports.Table{table}
	r.Overview = func() []*reports.Table { return []*reports.Table{table.Head(briefRows)} }
	return r
}
