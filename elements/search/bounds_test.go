package search

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A bound for a pair of count and length must hold for every unit with no greater count and no
// less length per occurrence.
func TestGainBoundsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 21))
	drawLogUniform := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	for _, name := range append(Models(), "pl2(c=0.000001)", "pl2(c=1000000)", "bm25(k1=30,b=1)", "bm25(b=0)") {
		model, err := ParseModel(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, hasFields := model.weighting.(fieldModel); hasFields {
			continue // its bound is the greatest of its computed gains
		}
		plain := model.weighting.(plainModel)
		for range 20000 {
			collection := collectionStats{units: 1e6, averageLength: drawLogUniform(1, 1e4), tokens: 1e8, terms: 1e5, queryLength: 3}
			total := collection.units * collection.averageLength * drawLogUniform(1e-6, 1)
			stats := termStats{units: min(total, collection.units/2), total: total, occurrences: min(total, 1e8), inQuery: 1}
			gain := plain.gain(&collection, stats)
			gainBound := gain
			if bounded, ok := plain.(boundedModel); ok {
				gainBound = bounded.boundGain(&collection, stats)
			} else if !plain.prunable() {
				t.Fatalf("%s has no bound", name)
			}
			maxCount := math.Floor(drawLogUniform(1, 300))
			minLength := math.Floor(maxCount * drawLogUniform(1, 1000))
			count := math.Round(drawLogUniform(1, maxCount))
			length := math.Ceil(count * minLength / maxCount * max(1, drawLogUniform(0.01, 1000)))
			actual, bound := gain.evaluate(uint32(count), uint32(length)), gainBound.evaluate(uint32(maxCount), uint32(minLength))
			if !(actual <= bound*(1+1e-12)) {
				t.Fatalf("%s with %+v: the gain of (%v, %v) is %v, above the bound %v of (%v, %v)", name, stats, count, length, actual, bound, maxCount, minLength)
			}
		}
	}
}
