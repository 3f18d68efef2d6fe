package tables

import (
	"slices"

	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/reports"
)

func buildQueryTable(answers []*pipeline.Answer) *reports.Table {
	return &reports.Table{
		Name: "query", Keys: 3,
		Caption: "The clauses that were searched, after stemming and rewriting.",
		Columns: columns("topic about? term weight:# text"),
		Rows: rows(func(emit emitter) {
			for _, a := range answers {
				for _, c := range a.Clauses {
					emit(str(a.TopicID), str(c.About), str(c.FormatUnweighted()), reports.NumIf(c.Weight, c.Presence != search.Excluded), str(c.Text))
				}
			}
		}),
	}
}

// buildExplanationTable has the columns about and path only if a query is NEXI.
func buildExplanationTable(answers []*pipeline.Answer) *reports.Table {
	table := &reports.Table{
		Name: "explanation", Keys: 3,
		Caption: "The parts that add up to each score. A term occurs tf times in an element of some length, and in df of the ranked units.",
		Columns: columns("topic rank:n term in? tf:n length:n average_length:# df:n units:n score:# path about"),
		Rows: rows(func(emit emitter) {
			for _, a := range answers {
				for i, parts := range a.Parts {
					for _, p := range parts {
						in, hasLength := map[bool]string{true: "document"}[p.InDocument], p.Name != search.AttributePart
						emit(str(a.TopicID), integer(i+1), str(p.Name), str(in), reports.NumIf(float64(p.Count), p.IsClause()), reports.NumIf(float64(p.Length), hasLength),
							reports.NumIf(p.AverageLength, hasLength), reports.NumIf(float64(p.Holders), p.IsClause()), reports.NumIf(float64(p.Units), hasLength), reports.Num(p.Score),
							str(string(p.Path)), str(p.About))
					}
				}
			}
		}),
	}
	if slices.ContainsFunc(answers, func(a *pipeline.Answer) bool { return a.Query.IsNEXI() }) {
		return table
	}
	return table.Without("path").Without("about")
}
