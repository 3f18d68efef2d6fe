package search

import "math"

// boundGain splits the formula of [dph] in two. In tf/(tf + 1) · (1 − f)² log2(f avg/λ), the
// first factor grows with tf, and the second grows with f up to one peak. The rest is at most
// maxStirlingTerm, its limit for tf = 1 and a small f.
func (dph) boundGain(c *collectionStats, t termStats) gainFunc {
	const maxStirlingTerm = 0.663
	inverseProbability := c.averageLength * c.units / t.total
	// The derivative of the second factor has the sign of (1 − f)/f − 2 ln(f avg/λ), which falls.
	peak := 0.5
	for step := 0.25; step > 1e-6; step /= 2 {
		peak += math.Copysign(step, (1-peak)/peak-2*math.Log(peak*inverseProbability))
	}
	return eachUnit(func(count, length float64) float64 {
		f := min(count/length, peak)
		return t.inQuery * (count/(count+1)*(1-f)*(1-f)*max(0, math.Log2(f*inverseProbability)) + maxStirlingTerm)
	})
}
