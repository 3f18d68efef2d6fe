package search

import (
	"math"

	"github.com/xrel/xrel/elements/index"
)

// maxRequiredTerms is the most required terms that leave the levels enough precision.
const maxRequiredTerms = 3

// quantizer turns gains into levels. A posting's level is more than its gain times scale, and
// at least 1. A required term adds requiredBonus, which exceeds all other parts of a level
// together, so a unit has all required terms exactly if its level is above requiredLevel.
type quantizer struct {
	scale                        float64
	requiredBonus, requiredLevel int

	// pairs are those of impactScale. If hasCurve, curveBounds has the bound of each impact code
	// for a gain that is the saturation curve. They change only with the index and the model.
	impactScale index.ImpactScale
	pairs       index.ImpactPairs
	hasCurve    bool
	curve       saturation
	curveBounds [index.ImpactCodes]float64
	// termBounds is the same for the current term of any other model.
	termBounds [index.ImpactCodes]float64
}

// sumBounds returns the sum of the terms' bounds, and the number of required terms.
func (p *plan) sumBounds() (sum float64, requiredCount int) {
	for _, t := range p.terms {
		sum, requiredCount = sum+t.bound, requiredCount+one(t.Presence == Required)
	}
	return sum, requiredCount
}

// supportsBlockMax reports whether the plan's gains can be quantized.
func (p *plan) supportsBlockMax() bool {
	sum, requiredCount := p.sumBounds()
	return sum > 1e-300 && sum < math.Inf(1) && requiredCount <= maxRequiredTerms
}

// reset chooses the scale so that no unit's level exceeds maxLevel.
func (q *quantizer) reset(p *plan) {
	sum, requiredCount := p.sumBounds()
	q.requiredBonus = maxLevel / (requiredCount + 1)
	q.requiredLevel = requiredCount * q.requiredBonus
	q.scale = float64(q.requiredBonus-2*len(p.terms)) / sum
}

// getBaseLevel returns what the level of each posting of t has in addition to its quantized gain.
func (q *quantizer) getBaseLevel(t *term) int { return 1 + q.requiredBonus*one(t.Presence == Required) }

// getLevel returns the least level of a match whose gains add up to totalGain or more.
func (q *quantizer) getLevel(totalGain float64) int {
	return q.requiredLevel + int(min(max(1, totalGain*q.scale), maxLevel+1))
}

// quantize returns gain · scale rounded down, or 0 if gain is negative.
func quantize(gain, scale float64) int {
	level := int64(gain * scale)
	return int(level &^ (level >> 63))
}

// computeImpactLevels sets t.levels from t.bitmap. curve is that of the model, or nil.
func (q *quantizer) computeImpactLevels(t *blockMaxTerm, curve *saturation) {
	if impactScale := t.bitmap.GetImpactScale(); impactScale != q.impactScale {
		q.impactScale, q.pairs, q.hasCurve = impactScale, impactScale.ComputePairs(), false
	}
	bounds, scale := &q.termBounds, q.scale
	if curve == nil {
		q.computeBounds(t.gainBound, bounds)
	} else {
		if !q.hasCurve || q.curve != *curve {
			q.hasCurve, q.curve = true, *curve
			q.computeBounds(curve.newGainFunc(1), &q.curveBounds)
		}
		// The gain for a count and a length of 1 is the weight of the term / (1 + fixed + perWord).
		bounds, scale = &q.curveBounds, scale*t.gainOf(1, 1)*(1+curve.fixed+curve.perWord)
	}
	baseLevel, limit := int64(q.getBaseLevel(t.term)), int64(t.bound*q.scale)
	for code := range t.levels {
		t.levels[code] = uint16(baseLevel + min(int64(bounds[code]*scale), limit))
	}
	t.levels[0] = 0 // the code of a range without postings
}

// computeBounds sets the bound of each impact code, which is the maximum over its pairs.
func (q *quantizer) computeBounds(gainBound gainFunc, bounds *[index.ImpactCodes]float64) {
	gainBound(q.pairs.Counts[:], q.pairs.Lengths[:], bounds[:])
	for code := index.ImpactLevels; code < len(bounds); code++ {
		bounds[code] = max(bounds[code], bounds[code-index.ImpactLevels])
	}
}
