package search

// algorithm is a way to traverse the postings of a plan.
type algorithm uint8

const (
	automaticAlgorithm algorithm = iota
	maxScoreAlgorithm
	blockMaxAlgorithm
	accumulatorAlgorithm
)

// These costs were measured on collections of 40,000 to 470,000 units. Their unit is the time in
// which MaxScore handles one posting.
const (
	blockMaxSetupCost     = 1500
	blockMaxCostPerResult = 10
	// A model that does not saturate has looser bounds, so more units are scored for each result.
	looseBoundCostPerResult = 150
	// Block-max pruning scans a level for each range of units.
	blockMaxUnitsPerCost = 256
	// manyTerms is the number of terms from which merging the candidates costs more than decoding.
	manyTerms = 6
	// A list is long if it has a posting for every longListUnitsPerPosting units.
	longListUnitsPerPosting = 16
)

// chooseAlgorithm returns the algorithm that is expected to be the fastest for the k best units
// of the plan, or for all its matches if k is 0.
func (r *ranker) chooseAlgorithm(k int) algorithm {
	canUseBlockMax := k > 0 && r.supportsBlockMax()
	canUseAccumulators := len(r.terms) > 0 && r.terms[0].Presence != Required
	switch r.forcedAlgorithm {
	case automaticAlgorithm:
		canUseBlockMax = canUseBlockMax && r.prefersBlockMax(k)
		canUseAccumulators = canUseAccumulators && r.prefersAccumulators(k)
	default:
		canUseBlockMax = canUseBlockMax && r.forcedAlgorithm == blockMaxAlgorithm
		canUseAccumulators = canUseAccumulators && r.forcedAlgorithm == accumulatorAlgorithm
	}
	switch {
	case canUseBlockMax:
		return blockMaxAlgorithm
	case canUseAccumulators:
		return accumulatorAlgorithm
	}
	return maxScoreAlgorithm
}

// prefersBlockMax reports whether the postings that block-max pruning saves outweigh its cost.
func (p *plan) prefersBlockMax(k int) bool {
	saved := int64(0)
	for _, t := range p.terms {
		switch {
		case t.list.IsBitmap():
			saved += int64(t.list.Units)
		case t.Presence == Required:
			return false // MaxScore only probes for the units of this list
		case p.prunable && t.list.Units > len(p.set.All)/longListUnitsPerPosting:
			saved -= int64(t.list.Units) // block-max pruning decodes it, and MaxScore may only probe it
		case len(p.terms) >= manyTerms || !p.prunable:
			saved += int64(t.list.Units)
		}
	}
	costPerResult := int64(blockMaxCostPerResult)
	if p.saturation == nil {
		costPerResult = looseBoundCostPerResult
	}
	return saved > blockMaxSetupCost+costPerResult*int64(k)+int64(len(p.set.All)/blockMaxUnitsPerCost)
}

// prefersAccumulators reports whether MaxScore would merge several long lists without pruning.
// Merging passes over the candidates once for each term, and accumulators over all units once.
func (p *plan) prefersAccumulators(k int) bool {
	if k > 0 && p.prunable || len(p.terms) < 2 {
		return false
	}
	postingCount := int64(0)
	for _, t := range p.terms {
		postingCount += int64(t.list.Units)
	}
	return postingCount*int64(len(p.terms)) >= int64(len(p.set.All))
}
