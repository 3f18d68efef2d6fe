package tables

import (
	"cmp"
	"math"
	"slices"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/reports"
)

// Weights returns the tables "weights", "summary" and, if there were labels, "agreement".
func Weights(result *clicks.Adaptation) *reports.Report {
	w, agreement := result.Weights, result.Agreement
	items, raised, lowered := 0, 0, 0
	for i, weight := range w.All {
		if i == 0 || weight.Document != w.All[i-1].Document || weight.Path != w.All[i-1].Path {
			items++
		}
		if weight.Weight > 0 {
			raised++
		} else if weight.Weight < 0 {
			lowered++
		}
	}
	r := &reports.Report{Title: "Learned term weights", Tables: []*reports.Table{
		weightsTable(w.All, "How far each term rises or falls on a result, and the preferences for and against it."),
		{Name: "summary", Caption: "What the weights were learned from.", Columns: columns("searches:n preferences:n results:n raised:n lowered:n"),
			Rows: rows(func(emit emitter) {
				emit(integer(w.Searches), integer(w.Preferences), integer(items), integer(raised), integer(lowered))
			})},
	}}
	r.Warnings = result.Warnings
	for _, log := range result.Logs {
		r.Inputs = append(r.Inputs, reports.Input{Name: log.Name, Format: "log of clicks", Records: log.SearchCount})
	}
	if agreement != nil {
		r.Tables = append(r.Tables, &reports.Table{
			Name: "agreement", Keys: 1, Columns: columns("evidence pairs:n clicks:% original:%"),
			Caption: "Of the pairs of results whose labels differ, the share that the clicks put in the labels' order, and that the original ranking does.",
			Rows: rows(func(emit emitter) {
				for _, a := range agreement {
					emit(str(a.Evidence), integer(a.Pairs), reports.Ratio(a.Clicks, a.Pairs), reports.Ratio(a.Original, a.Pairs))
				}
			}),
		})
	}
	r.Findings = func() []reports.Finding {
		return []reports.Finding{WeightsFinding{PreferenceCount: w.Preferences, SearchCount: w.Searches, RaisedCount: raised, LoweredCount: lowered, ResultCount: items}}
	}
	r.Overview = func() []*reports.Table {
		greatest := slices.SortedStableFunc(slices.Values(w.All), func(a, b clicks.Weight) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
		return append([]*reports.Table{weightsTable(greatest, "The greatest changes.").Head(briefRows)}, r.Tables[2:]...)
	}
	return r
}

func weightsTable(all []clicks.Weight, caption string) *reports.Table {
	t := &reports.Table{Name: "weights", Keys: 3, Caption: caption, Columns: columns("document path? term weight:# wins:n losses:n"), Rows: rows(func(emit emitter) {
		for _, w := range all {
			if !emit(str(w.Document), str(string(w.Path)), str(w.Term), reports.Num(w.Weight), integer(w.Wins), integer(w.Losses)) {
				return
			}
		}
	})}
	t.Columns[3].Shade = reports.BySign
	return t
}
