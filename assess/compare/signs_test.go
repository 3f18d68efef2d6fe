package compare

import (
	"math"
	"math/rand/v2"
	"testing"
)

// resampleDirectly draws one sign at a time, with no table, filter or shared words.
func resampleDirectly(differences []float64, resamples int, seed uint64) float64 {
	random, observed, extremeCount := rand.NewPCG(seed, 0x9e3779b97f4a7c15), 0.0, 0
	for _, difference := range differences {
		observed += difference
	}
	for drawn := 1; drawn <= resamples; drawn++ {
		var signs uint64
		sum := 0.0
		for index, difference := range differences {
			if index%64 == 0 {
				signs = random.Uint64()
			}
			sum += difference * float64(1-2*int(signs>>(index%64)&1))
		}
		if math.Abs(sum) >= math.Abs(observed)-1e-10 {
			extremeCount++
		}
		if drawn >= minResamples && extremeCount >= enoughExtremes {
			return float64(extremeCount+1) / float64(drawn+1)
		}
	}
	return float64(extremeCount+1) / float64(resamples+1)
}

func TestRandomisationMatchesDirectResampling(t *testing.T) {
	const resamples, seed = 15_000, 7
	random, filteredCount := rand.New(rand.NewPCG(3, 4)), 0
	for _, topicCount := range []int{20, 43, 64, 65, 150} {
		for trial := range 12 {
			differences, sum := make([]float64, topicCount), 0.0
			for topic := range differences {
				differences[topic] = random.NormFloat64() + float64(trial%4)/math.Sqrt(float64(topicCount))
				if trial%2 == 0 { // many sums then equal the observed one
					differences[topic] = math.Ceil(math.Abs(differences[topic])) * math.Copysign(0.1, differences[topic])
				}
				sum += differences[topic]
			}
			filteredCount += convertToInt(newSignFilter(differences, math.Abs(sum)).width > 0)
			expected := resampleDirectly(differences, resamples, seed)
			for _, sharedWordCount := range []int{0, 1001, resamples} {
				if actual := runRandomisationTest(differences, resamples, newSignStream(seed, sharedWordCount)); math.Abs(actual-expected) > 1e-12 {
					t.Errorf("%d topics, trial %d, %d shared words: p is %v, expected %v", topicCount, trial, sharedWordCount, actual, expected)
				}
			}
		}
	}
	if filteredCount == 0 {
		t.Error("no trial used the filter")
	}
}
