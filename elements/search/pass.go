package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// everything is more results than any query has.
const everything = math.MaxInt32

// passing returns the first n of a ranking whose documents pass a filter. That may be
// dear, so it is asked about a stretch at a time.
func passing[T any](ranked []T, n int, documentOf func(T) int32, filter Filter) (passed []T, err error) {
	for size := min(n, everything/2) + 64; len(ranked) > 0 && len(passed) < n; size *= 2 {
		documents := make([]int32, min(size, len(ranked)))
		for i := range documents {
			documents[i] = documentOf(ranked[i])
		}
		pass, err := filter(documents)
		if err != nil {
			return nil, err
		}
		for i := range documents {
			if pass[i] && len(passed) < n {
				passed = append(passed, ranked[i])
			}
		}
		ranked = ranked[len(documents):]
	}
	return passed, nil
}

// MatchDocuments implements [Capabilities].
func (s *Searcher) MatchDocuments(ctx context.Context, query Query, opts Options) ([]int32, error) {
	if err := cmp.Or(opts.Normalize(), query.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	top, err := s.ranking(ctx, query, opts)
	if err != nil {
		return nil, err
	}
	var documents []int32
	for _, h := range top(everything) {
		documents = append(documents, h.doc)
	}
	slices.Sort(documents)
	documents = slices.Compact(documents)
	if opts.Filter == nil {
		return documents, nil
	}
	return passing(documents, everything, func(doc int32) int32 { return doc }, opts.Filter)
}

// Selective is selective pruning (Tonellotto, Macdonald and Ounis 2013): the queries
// that a predictor marks as dear or as easy get a smaller sample, pruned harder.
type Selective struct {
	predictor      Predictor
	above, below   float64
	size           int
	aggressiveness float64
	name           string
}

// ParseSelective reads a rule such as "cost(above=50000,sample=20,aggressiveness=2)",
// which starts with one of [Predictors]. Those are the defaults of sample and aggressiveness.
func ParseSelective(text string) (*Selective, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return nil, err
	}
	rule := &Selective{
		predictor: Predictor(strings.ToLower(s.Name)), name: strings.Join(strings.Fields(text), ""),
		above: s.Number("above", math.Inf(-1), -1e18, 1e18), below: s.Number("below", math.Inf(1), -1e18, 1e18),
		size: int(s.Number("sample", 20, 1, 1e9)), aggressiveness: s.Number("aggressiveness", 2, 1, MaxAggressiveness),
	}
	if !slices.Contains(Predictors, rule.predictor) || s.At != "" {
		return nil, fmt.Errorf("unknown predictor %s: use one of %s", words.Quote(s.Name+s.At), strings.Trim(fmt.Sprint(Predictors), "[]"))
	} else if err := s.Err(); err != nil {
		return nil, err
	} else if s.Text("above")+s.Text("below") == "" {
		return nil, ErrNoThreshold.Errorf("say which queries to prune, as in %s(above=NUMBER)", s.Name)
	}
	return rule, nil
}

// String returns the rule as it was spelled, or "" for nil.
func (s *Selective) String() string {
	if s == nil {
		return ""
	}
	return s.name
}

func (s *Selective) applies(p *plan) bool {
	if s == nil {
		return false
	}
	value := s.predictor.of(p)
	return value > s.above && value < s.below
}
