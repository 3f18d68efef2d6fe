package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// SequentialDependence is the sequential dependence model of Metzler and Croft (2005), as a
// query rewriter. For each two adjacent words it adds their phrase and an unordered window.
type SequentialDependence struct {
	// TermWeight multiplies the weights of the query's own clauses, and must be positive.
	TermWeight float64
	// OrderedWeight and UnorderedWeight multiply the lesser weight of a pair's words, for its
	// phrase and its window. A weight of 0 omits those clauses.
	OrderedWeight, UnorderedWeight float64
	// Window is the length of the unordered window, in indexed words.
	Window int
}

// DefaultSequentialDependence returns the parameters that Metzler and Croft recommend.
func DefaultSequentialDependence() SequentialDependence {
	return SequentialDependence{TermWeight: 0.85, OrderedWeight: 0.10, UnorderedWeight: 0.05, Window: 8}
}

// ParseProximity reads "sdm", or "sdm(term=0.85,ordered=0.1,unordered=0.05,window=8)" with any of
// those parameters.
func ParseProximity(text string) (*SequentialDependence, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(s.Name, "sdm") || s.At != "" {
		return nil, fmt.Errorf("unknown proximity model %s: use sdm", words.Quote(text))
	}
	d := DefaultSequentialDependence()
	d.TermWeight = s.Number("term", d.TermWeight, 1e-6, 1000)
	d.OrderedWeight = s.Number("ordered", d.OrderedWeight, 0, 1000)
	d.UnorderedWeight = s.Number("unordered", d.UnorderedWeight, 0, 1000)
	window := s.Number("window", float64(d.Window), 2, syntax.MaxSlop)
	if d.Window = int(window); float64(d.Window) != window {
		s.Failf("window must be an integer")
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	return &d, nil
}

// String returns the text that [ParseProximity] reads as d, without default parameters. It
// returns "" for nil.
func (d *SequentialDependence) String() string {
	if d == nil {
		return ""
	}
	defaults := DefaultSequentialDependence()
	var parameters []string
	appendParameter := func(name string, value, defaultValue float64) {
		if value != defaultValue {
			parameters = append(parameters, fmt.Sprintf("%s=%g", name, value))
		}
	}
	appendParameter("term", d.TermWeight, defaults.TermWeight)
	appendParameter("ordered", d.OrderedWeight, defaults.OrderedWeight)
	appendParameter("unordered", d.UnorderedWeight, defaults.UnorderedWeight)
	appendParameter("window", float64(d.Window), float64(defaults.Window))
	if len(parameters) == 0 {
		return "sdm"
	}
	return "sdm(" + strings.Join(parameters, ",") + ")"
}

// RewriteQuery adds the dependence clauses of a keyword query, or of each about() of a NEXI
// query. They come from [Query.Sequence], so terms that another rewriter added form no pairs.
func (d *SequentialDependence) RewriteQuery(_ context.Context, query Query) (_ Query, err error) {
	if !query.IsNEXI() {
		query.Clauses, err = d.rewriteClauses(query.Clauses, query.Sequence)
		return query, err
	}
	rewritten := make(map[*nexi.About][]Clause, len(query.AboutClauses))
	for _, about := range listAbouts(query.Steps) {
		if rewritten[about], err = d.rewriteClauses(query.AboutClauses[about], query.AboutSequences[about]); err != nil {
			return Query{}, err
		}
	}
	query.AboutClauses = rewritten
	return query, nil
}

// rewriteClauses uses the order of clauses if sequence is nil, as it is in a query that was not parsed.
func (d *SequentialDependence) rewriteClauses(clauses, sequence []Clause) ([]Clause, error) {
	if sequence == nil {
		sequence = clauses
	}
	rewritten := slices.Clone(clauses)
	for i := range rewritten {
		rewritten[i].Weight *= d.TermWeight
	}
	var windows []Clause
	for i := 1; i < len(sequence); i++ {
		pair, ok := joinAdjacentWords(sequence[i-1], sequence[i])
		if ok && d.OrderedWeight > 0 {
			phrase := pair
			phrase.Weight *= d.OrderedWeight
			rewritten = append(rewritten, phrase)
		}
		if ok && d.UnorderedWeight > 0 {
			pair.Weight, pair.Window = pair.Weight*d.UnorderedWeight, d.Window
			windows = append(windows, pair)
		}
	}
	rewritten = MergeClauses(append(rewritten, windows...))
	if len(rewritten) > MaxClauses {
		return nil, ErrInvalidQuery.Errorf("with its dependence clauses the query has %d clauses, and the limit is %d", len(rewritten), MaxClauses)
	}
	return rewritten, nil
}

// joinAdjacentWords returns the phrase of two single words of one field, with the stop words
// between them. Excluded words, phrases and windows form no pairs.
func joinAdjacentWords(first, second Clause) (pair Clause, ok bool) {
	if len(first.Terms) != 1 || len(second.Terms) != 1 || first.Presence == Excluded || second.Presence == Excluded || !strings.EqualFold(first.Field, second.Field) {
		return Clause{}, false
	}
	pair = Clause{Terms: []string{first.Terms[0], second.Terms[0]}, Gaps: make([]index.Gap, 2), Weight: min(first.Weight, second.Weight), Field: first.Field}
	copy(pair.Gaps[1:], second.Gaps)
	return pair, true
}
