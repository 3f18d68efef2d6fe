package tables

import (
	"strings"

	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/reports"
)

// Features returns the tables "summary", "features" and "queries" for rows of features.
func Features(result *training.Result) *reports.Report {
	s := result.Summary
	var all features.Topic
	topics, selected := 0, 0
	for _, t := range s.Topics {
		all.Rows, all.Judged, all.Relevant = all.Rows+t.Rows, all.Judged+t.Judged, all.Relevant+t.Relevant
		topics += min(1, t.Rows)
		if t.Selected {
			selected++
		}
	}
	r := &reports.Report{Title: "Features", Warnings: result.Warnings, Tables: []*reports.Table{{
		Name: "summary", Caption: "The rows. Pruned counts the topics that selective pruning chose.", Columns: columns("topics:n rows:n judged:n relevant:n features:n pruned:n"),
		Rows: oneRow(integer(topics), integer(all.Rows), integer(all.Judged), integer(all.Relevant), integer(len(s.Features)), integer(selected)),
	}, rangesTable(s, all.Rows), queriesTable(s)}}
	r.Findings = func() []reports.Finding {
		return []reports.Finding{FeaturesFinding{RowCount: all.Rows, FeatureCount: len(s.Features), TopicCount: topics, RelevantCount: all.Relevant}}
	}
	r.Overview = func() []*reports.Table { return []*reports.Table{r.Tables[0], r.Tables[1].Head(3 * briefRows)} }
	return r
}

func rangesTable(s *features.Summary, n int) *reports.Table {
	return &reports.Table{
		Name: "features", Caption: "Each feature's number in the file, and its values.", Columns: columns("number:n feature min:# mean:# max:#"), Keys: 2,
		Rows: rows(func(emit emitter) {
			for i, f := range s.Features {
				emit(integer(i+1), str(f.Name), reports.NumIf(f.Low, n > 0), reports.NumIf(f.Sum/float64(n), n > 0), reports.NumIf(f.High, n > 0))
			}
		}),
	}
}

func queriesTable(s *features.Summary) *reports.Table {
	list := "topic rows:n judged:n relevant:n pruned"
	for _, p := range search.Predictors {
		list += " " + strings.ReplaceAll(string(p), "-", "_") + map[bool]string{true: ":n", false: ":#"}[p == search.Cost || p == search.QueryLength]
	}
	return &reports.Table{
		Name: "queries", Caption: "Each topic's rows, and the predictors that selective pruning can use.", Columns: columns(list), Keys: 1,
		Rows: rows(func(emit emitter) {
			for _, t := range s.Topics {
				row := []cell{str(t.ID), integer(t.Rows), integer(t.Judged), integer(t.Relevant), str(map[bool]string{true: "yes", false: "no"}[t.Selected])}
				for _, value := range t.Predictions {
					row = append(row, reports.Num(value))
				}
				emit(row...)
			}
		}),
	}
}
