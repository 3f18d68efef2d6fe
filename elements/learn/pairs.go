package learn

import "fmt"

// Entry is a value of a sparse vector. Features count from 0.
type Entry struct {
	Feature int
	Value   float64
}

// Sparse is a vector's entries, in any order. Those of one feature add up.
type Sparse []Entry

// dot returns the vector's score under some weights.
func (s Sparse) dot(weights []float64) (sum float64) {
	for _, e := range s {
		sum += e.Value * weights[e.Feature]
	}
	return sum
}

func (s Sparse) addTo(dense []float64, times float64) {
	for _, e := range s {
		dense[e.Feature] += times * e.Value
	}
}

// Pair says that one vector should score above another. Pairs may share vectors.
type Pair struct{ Better, Worse Sparse }

// TrainPairs trains a ranking SVM on stated preferences, such as clicked over skipped, and
// returns a weight for each of width features. The weights minimise
//
//	|w|²/2 + cost × Σ max(0, 1 − w·(Better − Worse))²
//
// so a feature that tells no pair apart has the weight 0. A usual cost is 1.
func TrainPairs(pairs []Pair, width int, cost float64) ([]float64, error) {
	if !(cost > 0) || !isFinite(cost) || width < 0 {
		return nil, fmt.Errorf("the cost must be above 0 and the width at least 0, not %v and %d", cost, width)
	}
	for i, p := range pairs {
		for _, vector := range [...]Sparse{p.Better, p.Worse} {
			for _, e := range vector {
				if e.Feature < 0 || e.Feature >= width || !isFinite(e.Value) {
					return nil, fmt.Errorf("pair %d has the value %v for feature %d of %d", i, e.Value, e.Feature, width)
				}
			}
		}
	}
	return minimise(&statedPairs{differences: differences(pairs, width)}, width, cost), nil
}

// differences returns Better − Worse for each pair, without the features that cancel.
func differences(pairs []Pair, width int) []Sparse {
	all, dense := make([]Sparse, len(pairs)), make([]float64, width)
	for i, p := range pairs {
		p.Better.addTo(dense, 1)
		p.Worse.addTo(dense, -1)
		all[i] = make(Sparse, 0, len(p.Better)+len(p.Worse))
		for _, vector := range [...]Sparse{p.Better, p.Worse} {
			for _, e := range vector {
				if v := dense[e.Feature]; v != 0 {
					all[i], dense[e.Feature] = append(all[i], Entry{e.Feature, v}), 0
				}
			}
		}
	}
	return all
}

// statedPairs is the loss of a list of pairs.
type statedPairs struct {
	// short has the differences that fall short of the margin.
	differences, short []Sparse
}

func (p *statedPairs) at(w, gradient []float64) (loss float64) {
	clear(gradient)
	p.short = p.short[:0]
	for _, d := range p.differences {
		if gap := 1 - d.dot(w); gap > 0 {
			loss, p.short = loss+gap*gap, append(p.short, d)
			d.addTo(gradient, -2*gap)
		}
	}
	return loss
}

func (p *statedPairs) curve(v, out []float64) {
	clear(out)
	for _, d := range p.short {
		d.addTo(out, 2*d.dot(v))
	}
}

func (p *statedPairs) diagonal(out []float64) {
	clear(out)
	for _, d := range p.short {
		for _, e := range d {
			out[e.Feature] += 2 * e.Value * e.Value
		}
	}
}
