package search

import (
	"math"
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// Scored is a unit with its score.
type Scored struct {
	Unit  int32
	Score float64
}

// Work counts what a ranking did.
type Work struct {
	// Decoded counts the postings that were read in bulk, and Probes the units that
	// were looked up in a list one by one.
	Decoded, Probes int
}

// ranker scores a plan with one of three algorithms, each in a file of its own. All add a unit's
// baseline and gains in the order of the plan, so their scores are equal to the last bit.
type ranker struct {
	*plan
	Work
	candidates, spare candidates
	selector          selector
	floor             float64
	highestBaseline   float64
	// forcedAlgorithm lets tests bypass the cost estimates of chooseAlgorithm.
	forcedAlgorithm algorithm
	aggressiveness  float64
	closed          bool // to new units
	// kept, unless it is nil, gets the postings that are read, by the place of their term.
	kept []postings

	units           []int32
	counts, lengths []uint32
	gains, entering []float64

	blockMax     blockMaxState
	accumulators accumulators
}

// postings are units in order, and how often each holds a term.
type postings struct {
	units  []int32
	counts []uint32
}

type candidates struct {
	units  []int32
	scores []float64
}

func (c *candidates) resize(n int) {
	c.units, c.scores = slices.Grow(c.units[:0], n)[:n], slices.Grow(c.scores[:0], n)[:n]
}

// score leaves as candidates all units that match or, if k is positive, at least the k best.
func (r *ranker) score(p *plan, k int) {
	r.plan, r.Work, r.closed = p, Work{}, false
	r.candidates.resize(0)
	r.floor, r.highestBaseline = math.Inf(-1), 0
	if p.baseline != nil {
		r.highestBaseline = p.baseline(1)
	}
	r.room(index.MaxChunkSize)
	switch r.chooseAlgorithm(k) {
	case blockMaxAlgorithm:
		r.scoreByBlockMax(k)
	case accumulatorAlgorithm:
		r.scoreByAccumulators()
	default:
		r.scoreByMaxScore(k)
	}
}

// need returns the score that a unit must have by now, if it can still gain rest. The
// margin keeps rounding from dropping one that ties with the floor.
func (r *ranker) need(rest float64) float64 { return r.floor - rest - 1e-9*(1+math.Abs(r.floor)) }

func (r *ranker) room(n int) {
	if n > len(r.units) {
		r.units, r.counts, r.lengths, r.gains = make([]int32, 2*n), make([]uint32, 2*n), make([]uint32, 2*n), make([]float64, 2*n)
		r.entering = make([]float64, 2*n)
	}
}

// computeGains sets the gains of units, whose counts start r.counts. It leaves their lengths in r.lengths.
func (r *ranker) computeGains(t *term, units []int32, gains []float64) {
	all, lengths := r.set.Lengths, r.lengths[:len(units)]
	for i, unit := range units {
		lengths[i] = all[unit]
	}
	t.gain(r.counts[:len(units)], lengths, gains)
}

// resizeSlice returns a slice of size values in the memory of values, if that is large enough.
func resizeSlice[T any](values []T, size int) []T { return slices.Grow(values[:0], size)[:size] }

// weigh sets the gains of the first n units and counts, and keeps those if asked to.
func (r *ranker) weigh(t *term, n int) {
	r.computeGains(t, r.units[:n], r.gains[:n])
	if r.kept != nil {
		kept := &r.kept[t.place]
		kept.units, kept.counts = append(kept.units, r.units[:n]...), append(kept.counts, r.counts[:n]...)
	}
}

// one is 1 for true. It compiles to no branch.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *ranker) lookUp(list *index.List) (counts []uint32) {
	n := len(r.candidates.units)
	r.room(n)
	list.Probe(r.candidates.units, r.counts[:n])
	r.Probes += n
	return r.counts[:n]
}

// keep drops the candidates whose score is not at least need.
func (r *ranker) keep(need float64) {
	units, scores, kept := r.candidates.units, r.candidates.scores, 0
	for i, score := range scores {
		units[kept], scores[kept] = units[i], score
		kept += one(score >= need)
	}
	r.candidates = candidates{units[:kept], scores[:kept]}
}

func (r *ranker) exclude() {
	for _, t := range r.excluded {
		for i, count := range r.lookUp(&t.list) {
			if count > 0 {
				r.candidates.scores[i] = math.NaN()
			}
		}
		r.keep(math.Inf(-1))
	}
}
