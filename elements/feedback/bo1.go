package feedback

import (
	"context"
	"math"

	"github.com/xrel/xrel/elements/search"
)

// minItemFrequency is the number of items that must hold a term that is not in the query, as in
// Terrier. It does not apply if there are fewer items.
const minItemFrequency = 2

// selectBo1Terms weights each term by its count in all items together. Item weights are unused.
func (x *Expander) selectBo1Terms(ctx context.Context, vectors []termVector, originals []search.Clause) (expansion, error) {
	type termTotals struct {
		count         float64
		itemFrequency int
	}
	totalsByTerm := map[string]termTotals{}
	for _, vector := range vectors {
		for _, t := range vector.terms {
			totals := totalsByTerm[t.term]
			totalsByTerm[t.term] = termTotals{totals.count + t.weight, totals.itemFrequency + 1}
		}
	}
	isQueryTerm, maxQueryWeight := map[string]bool{}, 0.0
	for _, clause := range originals {
		maxQueryWeight = max(maxQueryWeight, clause.Weight)
		for _, term := range clause.Terms {
			isQueryTerm[term] = true
		}
	}
	var candidates []weightedTerm
	for term, totals := range totalsByTerm {
		if totals.itemFrequency >= min(minItemFrequency, len(vectors)) || isQueryTerm[term] {
			candidates = append(candidates, weightedTerm{term, totals.count})
		}
	}
	frequencies, err := x.statistics.getFrequencies(ctx, candidates)
	if err != nil {
		return expansion{}, err
	}
	var terms []weightedTerm
	for i, t := range candidates {
		if frequencies[i] > 0 {
			terms = append(terms, weightedTerm{t.term, x.computeBo1Weight(t.weight, float64(frequencies[i]))})
		}
	}
	if terms = selectBestTerms(terms, x.opts.TermCount); len(terms) == 0 {
		return expansion{}, nil
	}
	// The parameter-free normaliser is the weight of the best term if it occurred nowhere else.
	bestCount := totalsByTerm[terms[0].term].count
	factor := maxQueryWeight / x.computeBo1Weight(bestCount, bestCount)
	if x.opts.Beta > 0 {
		factor = maxQueryWeight * x.opts.Beta / terms[0].weight
	}
	for i := range terms {
		terms[i].weight *= factor
	}
	return expansion{terms: terms, queryFactor: 1}, nil
}

// computeBo1Weight returns count · log2((1 + λ)/λ) + log2(1 + λ), where λ is the term's expected
// count in a unit of the mean length. For documents that is ctf/N.
func (x *Expander) computeBo1Weight(count, collectionFrequency float64) float64 {
	totals := x.statistics.totals
	mean := collectionFrequency / float64(totals.UnitCount) * (float64(totals.UnitTokens) / float64(totals.CollectionTokens))
	return count*math.Log2((1+mean)/mean) + math.Log2(1+mean)
}
