package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/xrel/xrel/internal/parallel"
)

// SVM is a linear ranking SVM. With each feature scaled to a spread of 1 within topics,
// its weights minimise
//
//	|w|²/2 + Cost/topics × Σ max(0, 1 − w·(better − worse))²
//
// over all pairs of rows of a topic with different labels. It never lists those pairs: a
// pass takes time n log n for a topic of n rows, after Lee and Lin (2014).
type SVM struct{ Cost float64 }

func (s SVM) String() string { return fmt.Sprintf("svm(c=%v)", s.Cost) }

func (SVM) stopsEarly() bool { return false }

func (s SVM) train(d, _ *Data, _ Measure) (*Training, error) {
	// The loss has a standardised copy of the rows.
	rowCount := countRows(slices.DeleteFunc(slices.Clone(d.Topics), func(t Topic) bool { return !d.teaches(t) }))
	if err := checkTrainingMemory(rowCount, d.Width, int64(rowCount)*int64(9*d.Width+64)); err != nil {
		return nil, err
	}
	loss := newTopicPairs(d)
	spreads := loss.standardise()
	if i := slices.IndexFunc(spreads, func(v float64) bool { return !isFinite(v) }); i >= 0 {
		return nil, fmt.Errorf("the values of feature %s are too large to weigh: take their logarithm, or use lambdamart", d.Name(i))
	} else if slices.Max(spreads) == 0 {
		return nil, errors.New("no feature differs between the rows of a topic, so there is nothing to weigh")
	}
	weights := minimise(loss, d.Width, s.Cost/float64(len(loss.topics)))
	result := &Training{Model: &Model{Learner: s.String(), Width: d.Width, Schema: d.Schema, Weights: weights}}
	for i, w := range weights {
		if spreads[i] > 0 {
			weights[i] /= spreads[i]
		}
		result.Importance = append(result.Importance, Importance{Share: math.Abs(w), Weight: weights[i]})
	}
	return result, nil
}

// topicPairs is the loss of all pairs within topics.
type topicPairs struct {
	width  int
	topics []svmTopic
}

type svmTopic struct {
	values []float64
	levels []int32
	grades int
	// ranking is by the last weights.
	ranking []placed
}

func newTopicPairs(d *Data) *topicPairs {
	topics := slices.DeleteFunc(slices.Clone(d.Topics), func(t Topic) bool { return !d.teaches(t) })
	p := &topicPairs{d.Width, make([]svmTopic, len(topics))}
	parallel.For(len(topics), func(i int) {
		t := topics[i]
		levels := make([]int32, t.End-t.Start)
		grades := len(levelsOf(d.Labels[t.Start:t.End], levels))
		p.topics[i] = svmTopic{values: slices.Clone(d.Values[t.Start*d.Width : t.End*d.Width]), levels: levels, grades: grades}
	})
	return p
}

// standardise centres each topic's features, divides them by their spreads, and returns those.
func (p *topicPairs) standardise() []float64 {
	spreads := make([]float64, p.width)
	rows := p.sum(spreads, func(t *svmTopic, _ *svmScratch, squares []float64) float64 {
		// Taking the first row away leaves a constant feature at exactly 0.
		first, means := slices.Clone(t.values[:p.width]), make([]float64, p.width)
		for row := range slices.Chunk(t.values, p.width) {
			for i, v := range row {
				row[i] = present(v) - present(first[i])
			}
			floats.AddScaled(means, 1/float64(len(t.levels)), row)
		}
		for row := range slices.Chunk(t.values, p.width) {
			for i, mean := range means {
				row[i] -= mean
				squares[i] += row[i] * row[i]
			}
		}
		return float64(len(t.levels))
	})
	scales := make([]float64, p.width)
	for i, squares := range spreads {
		if spreads[i] = math.Sqrt(squares / rows); spreads[i] > 0 {
			scales[i] = 1 / spreads[i]
		}
	}
	parallel.For(len(p.topics), func(i int) {
		for row := range slices.Chunk(p.topics[i].values, p.width) {
			floats.Mul(row, scales)
		}
	})
	return spreads
}

// sum adds up a number and a vector over the topics, on all cores but in a fixed order.
func (p *topicPairs) sum(vector []float64, add func(t *svmTopic, s *svmScratch, vector []float64) float64) float64 {
	parts := min(64, len(p.topics))
	vectors, numbers := make([][]float64, parts), make([]float64, parts)
	parallel.With(parts, func() func(int) {
		var s svmScratch
		return func(part int) {
			vectors[part] = make([]float64, p.width)
			for i := len(p.topics) * part / parts; i < len(p.topics)*(part+1)/parts; i++ {
				numbers[part] += add(&p.topics[i], &s, vectors[part])
			}
		}
	})
	clear(vector)
	for _, v := range vectors {
		floats.Add(vector, v)
	}
	return floats.Sum(numbers)
}

type svmScratch struct {
	ranker
	scores, slopes []float64
	tree           []tally
}

// tally is a number of rows, and the sum of their scores.
type tally struct{ count, sum float64 }

func (p *topicPairs) at(w, gradient []float64) float64 {
	return p.sum(gradient, func(t *svmTopic, s *svmScratch, gradient []float64) float64 {
		t.score(s, w)
		t.ranking = append(t.ranking[:0], s.rank(s.scores)...)
		gaps := t.addSlopes(s, 1, gradient)
		// Σ gap² = Σ gap × (1 − better + worse), and the slopes hold the last two terms.
		return gaps + floats.Dot(s.slopes, s.scores)/2
	})
}

func (p *topicPairs) curve(v, out []float64) {
	p.sum(out, func(t *svmTopic, s *svmScratch, out []float64) float64 {
		t.score(s, v)
		return t.addSlopes(s, 0, out)
	})
}

func (p *topicPairs) diagonal(out []float64) { clear(out) }

func (t *svmTopic) score(s *svmScratch, w []float64) {
	s.scores = s.scores[:0]
	for row := range slices.Chunk(t.values, len(w)) {
		s.scores = append(s.scores, floats.Dot(row, w))
	}
}

// addSlopes adds to out the gradient of Σ (margin − better + worse)² at the scratch's scores,
// over the pairs that fall short in t.ranking. It returns the sum of those gaps.
//
// One sweep down the ranking finds each row's worse partners, and one up its better ones.
// A Fenwick tree over the grades tallies the rows that are near enough so far.
func (t *svmTopic) addSlopes(s *svmScratch, margin float64, out []float64) (gaps float64) {
	n := len(t.ranking)
	s.slopes, s.tree = resized(s.slopes, n), resized(s.tree, t.grades+1)
	clear(s.slopes)
	for _, step := range [...]int{1, -1} {
		clear(s.tree)
		sign, first, flip := float64(step), (n-1)*bit(step < 0), (t.grades-1)*bit(step < 0)
		for i, next := first, first; uint(i) < uint(n); i += step {
			row := t.ranking[i]
			for ; uint(next) < uint(n) && sign*(row.score-t.ranking[next].score) < 1; next += step {
				at := t.ranking[next].at
				for node := flip + step*int(t.levels[at]) + 1; node < t.grades; node += node & -node {
					s.tree[node] = tally{s.tree[node].count + 1, s.tree[node].sum + s.scores[at]}
				}
			}
			var partners tally
			for node := flip + step*int(t.levels[row.at]); node > 0; node &= node - 1 {
				partners = tally{partners.count + s.tree[node].count, partners.sum + s.tree[node].sum}
			}
			gap := partners.count*(margin-sign*s.scores[row.at]) + sign*partners.sum
			s.slopes[row.at] -= 2 * sign * gap
			gaps += gap / 2
		}
	}
	for i, slope := range s.slopes {
		floats.AddScaled(out, slope, t.values[i*len(out):][:len(out)])
	}
	return gaps
}
