package tables

import (
	"math"
	"slices"

	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/reports"
)

// OverviewResults is how many results of a topic file a terminal's overview shows.
const OverviewResults = 10

// Searched returns the table "results", or "groups" if the ranking is of groups. It adds
// "query" and "explanation" if the answers have parts, and "facets" if they have those.
func Searched(result *pipeline.Result) *reports.Report {
	answers, ranking, ranked := result.Answers, result.Ranking, resultsTable
	how := ranking.FormatFirstPass()
	if ranking.Reranker != "" {
		how += " reranked by " + ranking.Reranker
	}
	r := &reports.Report{Title: "Search results", Warnings: result.Warnings, Facts: []reports.Fact{{Name: "Model", Value: how}, {Name: "Task", Value: string(ranking.Task)}}}
	if ranking.GroupBy != "" {
		ranked = groupsTable
		r.Facts = append(r.Facts, reports.Fact{Name: "Groups", Value: ranking.GroupBy + ", by " + string(ranking.Voting)})
	}
	r.Tables = []*reports.Table{ranked(answers, "", "")}
	var others []*reports.Table
	if slices.ContainsFunc(answers, func(a *pipeline.Answer) bool { return a.Parts != nil }) {
		query, explanation := buildQueryTable(answers), buildExplanationTable(answers)
		r.Tables, others = append(r.Tables, query, explanation), append(others, query.Without("text"), explanation)
	}
	if slices.ContainsFunc(answers, func(a *pipeline.Answer) bool { return a.Facets != nil }) {
		r.Tables, others = append(r.Tables, facetsTable(answers, math.MaxInt)), append(others, facetsTable(answers, OverviewResults))
	}
	r.Findings = func() []reports.Finding {
		return []reports.Finding{SearchFinding{ResultCount: result.ResultCount, TopicCount: len(answers), Model: how, Task: string(ranking.Task), GroupBy: ranking.GroupBy, Voting: ranking.Voting}}
	}
	r.Overview = func() []*reports.Table {
		views := append([]*reports.Table{ranked(answers, "«", "»")}, others...)
		if ranking.GroupBy != "" {
			views[0] = views[0].Without("path")
		}
		for i, t := range views {
			if len(answers) > 1 {
				views[i] = t.Head(OverviewResults)
			} else {
				views[i] = t.Without("topic")
			}
		}
		return views
	}
	return r
}

func getSnippetCell(a *pipeline.Answer, i int, before, after string) (snippet cell) {
	if i < len(a.Snippets) {
		snippet = str(a.Snippets[i].Marked(before, after))
	}
	return snippet
}

func groupsTable(answers []*pipeline.Answer, before, after string) *reports.Table {
	cols := columns("topic rank:n group score:# votes:n documents:n document path snippet")
	cols[len(cols)-1].Below = true
	return &reports.Table{
		Name: "groups", Caption: "The ranked groups: how many results vote for each, from how many documents, and the best of them.", Columns: cols, Keys: 3,
		Rows: rows(func(emit emitter) {
			for _, a := range answers {
				for i, g := range a.Groups {
					emit(str(a.TopicID), integer(i+1), str(g.Value), reports.Num(g.Score), integer(g.Votes), integer(g.Documents), str(g.Best.Document), str(string(g.Best.Path)), getSnippetCell(a, i, before, after))
				}
			}
		}),
	}
}

func facetsTable(answers []*pipeline.Answer, most int) *reports.Table {
	return &reports.Table{
		Name: "facets", Caption: "The documents that match, by value, with the commonest first.", Columns: columns("topic field value documents:n"), Keys: 3,
		Rows: rows(func(emit emitter) {
			for _, a := range answers {
				for _, f := range a.Facets {
					for _, c := range f.Counts[:min(most, len(f.Counts))] {
						emit(str(a.TopicID), str(f.Field), str(c.Value), integer(c.Documents))
					}
				}
			}
		}),
	}
}

func resultsTable(answers []*pipeline.Answer, before, after string) *reports.Table {
	cols := columns("topic rank:n document path offset:n length:n score:# snippet")
	cols[len(cols)-1].Below = true
	return &reports.Table{
		Name: "results", Caption: "The ranked elements. Offsets and lengths count characters.", Columns: cols, Keys: 3,
		Rows: rows(func(emit emitter) {
			for _, a := range answers {
				for i, r := range a.Results {
					if !emit(str(a.TopicID), integer(i+1), str(r.Document), str(string(r.Path)), integer(r.Offset), integer(r.Length), reports.Num(r.Score), getSnippetCell(a, i, before, after)) {
						return
					}
				}
			}
		}),
	}
}

// SearchRun is [RunWritten] for a run that a search wrote.
func SearchRun(name string, result *pipeline.Result) *reports.Report {
	report := RunWritten(name, result.AnsweredCount, result.ResultCount)
	report.Warnings = result.Warnings
	return report
}

// RunWritten returns the table "summary" of a run that went to a file.
func RunWritten(name string, topics, results int) *reports.Report {
	return &reports.Report{Title: "Run", Tables: []*reports.Table{{
		Name: "summary", Caption: "The run.", Columns: columns("run topics:n results:n"), Rows: oneRow(str(name), integer(topics), integer(results)),
	}}}
}
