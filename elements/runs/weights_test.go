package runs_test

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/testenv"
)

func TestWeightedFusionEqualsBruteForce(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]runs.Fusion{runs.RRF, runs.CombSUM, runs.CombMNZ}).Draw(t, "method")
		weights := append(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.25, 1, 3}), 0, 3).Draw(t, "weights"), 0.5)
		var all []*runs.Run
		sums, counts := map[string]float64{}, map[string]float64{}
		for _, weight := range weights {
			documents := rapid.SliceOfNDistinct(rapid.IntRange(0, 9), 2, 8, rapid.ID).Draw(t, "documents")
			scores, last := map[string]float64{}, float64(len(documents)-1)
			for index, document := range documents {
				id := strconv.Itoa(document)
				scores[id] = -float64(index * index)
				if weight == 0 {
					continue
				}
				counts[id]++
				if method == runs.RRF {
					sums[id] += weight / float64(61+index)
				} else {
					sums[id] += weight * (1 + scores[id]/(last*last))
				}
			}
			run, err := runs.FromScores("run", map[string]map[string]float64{"1": scores})
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, run)
		}
		fused, err := runs.Fuse(all, runs.FuseOptions{Method: method, Weights: weights})
		if err != nil || len(fused.Topics[0].Results) != len(sums) {
			t.Fatalf("got %v, %v; expected %d results", fused, err, len(sums))
		}
		for _, result := range fused.Topics[0].Results {
			expected := sums[result.Document]
			if method == runs.CombMNZ {
				expected *= counts[result.Document]
			}
			if math.Abs(result.Score-expected) > 1e-12 {
				t.Fatalf("%s scores %v, expected %v", result.Document, result.Score, expected)
			}
		}
	})
}

func TestParseWeights(t *testing.T) {
	sources := []runs.Source{{Path: "runs/a.run"}, {Path: "runs/b(k=1).run"}}
	for _, text := range []string{"0.3,0.7", " .3 , 7e-1", "b(k=1)=0.7, a = 0.3", "runs/a.run=0.3,b(k=1)=0.7"} {
		if weights, err := runs.ParseWeights(text, sources); err != nil || !slices.Equal(weights, []float64{0.3, 0.7}) {
			t.Errorf("%q gives %v, %v", text, weights, err)
		}
	}
	for _, text := range []string{"", "1", "0,3,0,7", "1,", "1,x", "0,0", "-1,2", "NaN,1", "Inf,1", "a=1,2", "a=1,a=2", "a=1,c=2"} {
		if _, err := runs.ParseWeights(text, sources); !errors.Is(err, runs.ErrInvalidWeights) {
			t.Errorf("%q gives the error %v", text, err)
		}
	}
}
