package feedback

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/search"
)

// minRequiredWeight is the weight of a required clause that should add nothing to a score.
// A clause needs a positive weight.
const minRequiredWeight = 1e-12

type weightedTerm struct {
	term   string
	weight float64
}

// compareTerms orders by descending weight, and then by term.
func compareTerms(a, b weightedTerm) int {
	if keyA, keyB := roundWeight(a.weight), roundWeight(b.weight); keyA != keyB {
		return cmp.Compare(keyB, keyA)
	}
	return strings.Compare(a.term, b.term)
}

// roundWeight returns a key that increases with a positive weight, and has 32 bits of its
// mantissa. Sums that are equal but for rounding errors then tie.
func roundWeight(weight float64) uint64 {
	const droppedBitCount = 20
	return (math.Float64bits(weight) + 1<<(droppedBitCount-1)) >> droppedBitCount
}

// selectBestTerms sorts terms in place, and returns the first termCount.
func selectBestTerms(terms []weightedTerm, termCount int) []weightedTerm {
	slices.SortFunc(terms, compareTerms)
	return terms[:min(len(terms), termCount)]
}

// expansion is the change of a query: terms to add, and a factor for its own weights.
type expansion struct {
	terms       []weightedTerm
	queryFactor float64
}

// addToClauses returns the expanded clauses. A term that the query has adds its weight to that
// clause. Required and excluded clauses keep their presence.
func (e expansion) addToClauses(originals []search.Clause) []search.Clause {
	clauses, indexByTerm := slices.Clone(originals), map[string]int{}
	for i := range clauses {
		if isExcluded(clauses[i]) {
			continue
		}
		clauses[i].Weight *= e.queryFactor
		if term, ok := getPlainTerm(clauses[i]); ok {
			indexByTerm[term] = i
		}
	}
	for _, added := range e.terms {
		if i, ok := indexByTerm[added.term]; ok {
			clauses[i].Weight += added.weight
		} else if len(clauses) < search.MaxClauses {
			clauses = append(clauses, search.NewClause(added.weight, strings.Clone(added.term)))
		}
	}
	for i, clause := range clauses {
		clauses[i].Weight = min(clause.Weight, search.MaxWeight)
		if clause.Presence == search.Required && clause.Weight == 0 {
			clauses[i].Weight = minRequiredWeight
		}
	}
	return slices.DeleteFunc(clauses, func(c search.Clause) bool { return c.Presence == search.Optional && c.Weight == 0 })
}

func isExcluded(clause search.Clause) bool { return clause.Presence == search.Excluded }

// getPlainTerm returns the term of a clause that matches one term anywhere in the text.
func getPlainTerm(clause search.Clause) (term string, ok bool) {
	if len(clause.Terms) != 1 || clause.Field != "" {
		return "", false
	}
	return clause.Terms[0], true
}
