package search

import (
	"slices"

	"github.com/xrel/xrel/elements/nexi"
)

// Query is a parsed query: keyword clauses, or a NEXI path. [ParseQuery] returns one, and a
// program can also build one from Clauses alone.
type Query struct {
	// Text is the query before parsing and rewriting. Engines do not read it.
	Text string
	// TopicID is the id of the topic that the query belongs to, or "". Engines do not read it.
	TopicID string
	// Clauses are those of a keyword query.
	Clauses []Clause
	// Steps is the path of a NEXI query, and AboutClauses has the clauses of each about() in it.
	Steps        []nexi.Step
	AboutClauses map[*nexi.About][]Clause
	// Sequence has the clauses of a keyword query as they were written: in order, and with
	// repetitions. Gaps[0] of each is the number of stop words before it. AboutSequences has those
	// of each about(). Rewriters do not change either, and engines do not rank by them.
	Sequence       []Clause
	AboutSequences map[*nexi.About][]Clause
	// Ambiguous has the parts of Text that resemble operators and were read as words.
	Ambiguous []string
}

// IsNEXI reports whether the query is a NEXI path.
func (q Query) IsNEXI() bool { return len(q.Steps) > 0 }

// MapClauses returns a query in which each list of clauses is replaced by the result of
// rewrite. A keyword query has one list, and NEXI one for each about(). rewrite gets a copy
// of the list, which shares each clause's Terms and Gaps with q.
func (q Query) MapClauses(rewrite func([]Clause) []Clause) Query {
	if !q.IsNEXI() {
		q.Clauses = MergeClauses(rewrite(slices.Clone(q.Clauses)))
		return q
	}
	rewritten := make(map[*nexi.About][]Clause, len(q.AboutClauses))
	for _, about := range listAbouts(q.Steps) {
		rewritten[about] = MergeClauses(rewrite(slices.Clone(q.AboutClauses[about])))
	}
	q.AboutClauses = rewritten
	return q
}

// ListTerms returns the terms of the clauses that are not excluded.
func (q Query) ListTerms() (terms []string) {
	for _, clause := range q.listClauses() {
		if clause.Presence != Excluded {
			terms = append(terms, clause.Terms...)
		}
	}
	return terms
}

// Validate returns an [ErrInvalidClause] if a clause cannot be scored.
func (q Query) Validate() error {
	if q.IsNEXI() && len(q.Clauses) > 0 {
		return ErrInvalidClause.Errorf("a NEXI query has its clauses in AboutClauses, so Clauses must be empty")
	}
	for _, clause := range q.listClauses() {
		if err := clause.validate(); err != nil {
			return err
		}
	}
	return nil
}

// CheckFields returns the error of [Clause.FindField] for the first field term that has one.
func (q Query) CheckFields(indexFields []string) error {
	for _, clause := range q.listClauses() {
		if clause.Field == "" {
			continue
		}
		if _, err := clause.FindField(indexFields); err != nil {
			return err
		}
	}
	return nil
}

func (q Query) listClauses() []Clause {
	clauses := slices.Clip(q.Clauses)
	for _, about := range listAbouts(q.Steps) {
		clauses = append(clauses, q.AboutClauses[about]...)
	}
	return clauses
}

func listAbouts(steps []nexi.Step) (abouts []*nexi.About) {
	for i := range steps {
		abouts = slices.AppendSeq(abouts, steps[i].Abouts())
	}
	return abouts
}
