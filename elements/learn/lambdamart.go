package learn

import (
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// LambdaMART is boosted regression trees that climb a measure, after Burges (2010).
// [ParseLearner] gives the usual settings.
type LambdaMART struct {
	// Trees is the most trees to grow, and Leaves the most leaves of each.
	Trees, Leaves int
	// MinLeaf is the fewest rows of a leaf, each weighed by its second derivative.
	MinLeaf int
	// Bins is the most values that a feature is rounded to, up to 256.
	Bins int
	// Rate shrinks each tree, and L2 each leaf.
	Rate, L2 float64
	// Patience is how many trees may pass without a better value on the validation topics.
	// The model then ends at the best tree. With 0, it has all its trees.
	Patience int
}

func parseLambdaMART(s *spec.Spec) LambdaMART {
	whole := func(key string, fallback, low, high float64) int {
		v := s.Number(key, fallback, low, high)
		if v != math.Trunc(v) {
			s.Failf("%s must be a whole number", key)
		}
		return int(v)
	}
	return LambdaMART{
		Trees: whole("trees", 100, 1, 100_000), Leaves: whole("leaves", 31, 2, 1024), Rate: s.Number("rate", 0.1, 1e-6, 1),
		MinLeaf: whole("minleaf", 20, 1, 1e9), Bins: whole("bins", 255, 2, maxBins), L2: s.Number("l2", 0, 0, 1e9),
		Patience: whole("patience", 30, 0, 100_000),
	}
}

func (l LambdaMART) String() string {
	return fmt.Sprintf("lambdamart(trees=%d,leaves=%d,rate=%v,minleaf=%d,bins=%d,l2=%v,patience=%d)", l.Trees, l.Leaves, l.Rate, l.MinLeaf, l.Bins, l.L2, l.Patience)
}

func (l LambdaMART) stopsEarly() bool { return l.Patience > 0 }

func (l LambdaMART) train(d, validation *Data, m Measure) (*Training, error) {
	topics := slices.DeleteFunc(slices.Clone(d.Topics), func(t Topic) bool { return !d.teaches(t) || slices.Max(d.Labels[t.Start:t.End]) <= 0 })
	if len(topics) == 0 {
		return nil, fmt.Errorf("%s gains nothing from labels up to 0, and no topic has a higher one among others", m)
	}
	// A value has a bin in a column and in a panel. Up to half the leaves keep their histograms.
	rowCount := countRows(topics)
	histogramCount := min(l.Leaves/2, rowCount/l.MinLeaf) + 2
	if err := checkTrainingMemory(rowCount, d.Width, int64(rowCount)*int64(2*d.Width+96)+int64(histogramCount)*int64(d.Width)*laneStride*8); err != nil {
		return nil, err
	}
	gradients := newLambdas(newLists(d, topics, m))
	n := len(gradients.rows)
	c := newCrew()
	defer c.dismiss()
	bins := newBinned(d, gradients.rows, l.Bins, c.size)
	g, scratch, scores := newGrower(l, bins, c, n), make([]lambdaScratch, c.size), bulk.Make[float64](n, n)
	model := &Model{Learner: l.String(), Width: d.Width, Schema: d.Schema}
	result, best := &Training{Model: model}, 0
	var check *validator
	if validation != nil {
		rowCount := countRows(validation.Topics)
		if err := checkTrainingMemory(rowCount, d.Width, int64(rowCount)*int64(8*d.Width+96)); err != nil {
			return nil, err
		}
		check = newValidator(validation, m)
	}
	for len(model.Trees) < l.Trees {
		t := g.grow(gradients.pulls, gradients.update(c, scores, scratch), scores)
		if len(t.Feature) == 0 {
			break
		}
		if model.Trees = append(model.Trees, t); check == nil {
			continue
		}
		result.Progress = append(result.Progress, check.add(c, &t))
		if last := len(model.Trees) - 1; result.Progress[last] > result.Progress[best] {
			best = last
		} else if l.stopsEarly() && last-best >= l.Patience {
			break
		}
	}
	if len(model.Trees) == 0 {
		return nil, fmt.Errorf("no feature parts the %s into leaves of %d or more: judge more, lower that as in lambdamart(minleaf=1), or use svm", words.Count(n, "row"), l.MinLeaf)
	} else if check != nil && l.stopsEarly() && best+1 < len(model.Trees) {
		model.Trees = model.Trees[:best+1]
	} else {
		// The measure of an excluded topic does not depend on its scores.
		result.trainingScores = make([]float64, d.Len())
		for i, row := range gradients.rows {
			result.trainingScores[row] = scores[i]
		}
	}
	result.Importance = make([]Importance, d.Width)
	for _, t := range model.Trees {
		for node, feature := range t.Feature {
			result.Importance[feature].Share += t.Gain[node]
			result.Importance[feature].Splits++
		}
	}
	return result, nil
}

// validator follows the measure on some topics as the trees come.
type validator struct {
	*lists
	scores []float64
	blocks []*block
}

func newValidator(d *Data, m Measure) *validator {
	v := &validator{lists: newLists(d, d.Topics, m)}
	all := make([]int, d.Width)
	for i := range all {
		all[i] = i
	}
	for rows := range slices.Chunk(v.rows, blockRows) {
		b := newBlock(d.Width, all)
		for i, row := range rows {
			b.set(i, d.Row(int(row)), all, all)
		}
		v.blocks = append(v.blocks, b)
	}
	v.scores = make([]float64, len(v.rows))
	return v
}

// add returns the mean value with one more tree.
func (v *validator) add(c *crew, t *Tree) float64 {
	c.run(len(v.blocks), func(_, i int) {
		scores := v.scores[i*blockRows:]
		v.blocks[i].add(t, min(blockRows, len(scores)))
		copy(scores, v.blocks[i].sums[:])
	})
	return mean(v.evaluate(v.scores))
}
