package feedback

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
)

const (
	// minTermLength and maxTermLength are Anserini's limits, in characters.
	minTermLength, maxTermLength = 2, 20
	// minUnitLimit is the df up to which no term is skipped as common. Without it, a collection
	// of fewer than 1/MaxUnitShare units would have no expansion terms.
	minUnitLimit = 10
)

// selectRM3Terms estimates the relevance model as Anserini does: each item contributes its
// TermCount most frequent terms that are not common, in proportion to its weight. The sum of
// the query's weights is preserved, since some models are not linear in them.
func (x *Expander) selectRM3Terms(ctx context.Context, vectors []termVector, originals []search.Clause) (expansion, error) {
	weightByTerm := map[string]float64{}
	for _, vector := range vectors {
		terms, err := x.selectFrequentTerms(ctx, vector.terms)
		if err != nil {
			return expansion{}, err
		}
		totalCount := sumWeights(terms)
		for _, t := range terms {
			weightByTerm[t.term] += vector.weight * (t.weight / totalCount)
		}
	}
	model := make([]weightedTerm, 0, len(weightByTerm))
	for term, weight := range weightByTerm {
		model = append(model, weightedTerm{term, weight})
	}
	model = selectBestTerms(model, x.opts.TermCount)
	modelWeight, queryLength := sumWeights(model), 0.0
	for _, clause := range originals {
		queryLength += clause.Weight
	}
	for i, t := range model {
		model[i].weight = (1 - x.opts.QueryWeight) * queryLength * (t.weight / modelWeight)
	}
	return expansion{terms: model, queryFactor: x.opts.QueryWeight}, nil
}

// selectFrequentTerms returns the TermCount most frequent terms that pass the filters. It reads
// the df of only as many terms as that needs.
func (x *Expander) selectFrequentTerms(ctx context.Context, candidates []weightedTerm) (selected []weightedTerm, err error) {
	candidates = slices.DeleteFunc(candidates, func(t weightedTerm) bool { return !hasAcceptedLength(t.term) })
	slices.SortFunc(candidates, compareTerms)
	unitLimit := max(minUnitLimit, x.opts.MaxUnitShare*float64(x.statistics.totals.UnitCount))
	for len(candidates) > 0 && len(selected) < x.opts.TermCount {
		batch := candidates[:min(len(candidates), x.opts.TermCount-len(selected))]
		frequencies, err := x.statistics.getFrequencies(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i, frequency := range frequencies {
			if frequency > 0 && float64(frequency) <= unitLimit {
				selected = append(selected, batch[i])
			}
		}
		candidates = candidates[len(batch):]
	}
	return selected, nil
}

// hasAcceptedLength also accepts one character of a script such as Han, in which each
// character is a term.
func hasAcceptedLength(term string) bool {
	length := utf8.RuneCountInString(term)
	if length >= minTermLength {
		return length <= maxTermLength
	}
	_, end := text.NextWord(term+term, 0)
	return end == len(term)
}

func sumWeights(terms []weightedTerm) (sum float64) {
	for _, t := range terms {
		sum += t.weight
	}
	return sum
}
