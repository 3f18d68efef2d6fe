package pipeline

import "github.com/xrel/xrel/elements/search"

// ExplainedClause is a clause of a query after rewriting.
type ExplainedClause struct {
	search.Clause
	// About is the about() of a NEXI query that has the clause, or "".
	About string
	// Text parses as the clause.
	Text string
}

// explainQuery returns the clauses of query in its order.
func (p *Pipeline) explainQuery(query search.Query) (explained []ExplainedClause) {
	analyzer, indexFields := p.collection.Analyzer(), p.collection.ListFields()
	appendClauses := func(about string, clauses []search.Clause) {
		for _, clause := range clauses {
			explained = append(explained, ExplainedClause{Clause: clause, About: about, Text: clause.Format(analyzer, indexFields...)})
		}
	}
	appendClauses("", query.Clauses)
	for _, step := range query.Steps {
		for about := range step.Abouts() {
			appendClauses(step.FormatAbout(about), query.AboutClauses[about])
		}
	}
	return explained
}
