package learn

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/testenv"
)

func TestSVMHasTheWeightsOfScikitLearn(t *testing.T) {
	got := train(t, "svm", read(t, "testdata/train.letor"), nil).Model.Weights
	near(t, "weights", got, numbersIn("testdata/svm.weights"), 1e-6)
}

func TestSweepsSumWhatListedPairsDo(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		const width = 3
		vector := rapid.SliceOfN(rapid.Map(rapid.IntRange(-6, 6), func(v int) float64 { return float64(v) / 2 }), width, width)
		d, sparse := &Data{}, []Sparse{}
		for topic := range 3 {
			for range rapid.IntRange(1, 15).Draw(t, "rows") {
				v := vector.Draw(t, "row")
				d.Add(strconv.Itoa(topic), elements.Item{}, float64(rapid.IntRange(-1, 9).Draw(t, "label")), v)
				sparse = append(sparse, Sparse{{2, v[2]}, {0, v[0]}, {1, v[1] / 2}, {1, v[1] / 2}})
			}
		}
		var pairs []Pair
		for _, topic := range d.Topics {
			for i := topic.Start; i < topic.End; i++ {
				for j := topic.Start; j < topic.End; j++ {
					if d.Labels[i] > d.Labels[j] {
						pairs = append(pairs, Pair{sparse[i], sparse[j]})
					}
				}
			}
		}
		w, v := vector.Draw(t, "w"), vector.Draw(t, "v")
		all := func(loss pairLoss) []float64 {
			out := make([]float64, 2*width+1)
			out[2*width] = loss.at(w, out[:width])
			loss.curve(v, out[width:2*width])
			return out
		}
		near(t, "gradient, curve and loss", all(newTopicPairs(d)), all(&statedPairs{differences: differences(pairs, width)}), 1e-9)
	})
}

func TestTrainPairsRefusesBadInput(t *testing.T) {
	for _, entry := range []Entry{{2, 1}, {-1, 1}, {0, math.NaN()}} {
		if _, err := TrainPairs([]Pair{{Worse: Sparse{entry}}}, 2, 1); err == nil {
			t.Errorf("accepted %v", entry)
		}
	}
}
