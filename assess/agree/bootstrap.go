package agree

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/stats"
)

// maxResampled is the most patterns for which a resample is drawn where an
// analytic error will do. Past it the two agree, and resampling takes long.
const maxResampled = 25_000

// resampling is the values that some statistics took on resamples of a design.
type resampling struct {
	values [][]float64 // by statistic, then by resample; NaN where undefined
	method Method
	units  int
}

// resample draws items or topics with replacement n times. Each draw has its own
// random stream, so the result does not depend on the number of cores.
func (d *design) resample(n int, by Unit, seed uint64, statistics int, evaluate func(counts, out []float64)) resampling {
	r := resampling{values: make([][]float64, statistics), method: BootstrapByItem, units: d.pairedItems}
	for i := range r.values {
		r.values[i] = make([]float64, n)
	}
	draw := d.itemDraw()
	if d.clustered(by) {
		r.method, r.units, draw = BootstrapByTopic, d.pairedTopics, d.topicDraw()
	}
	parallel.With(n, func() func(int) {
		counts, out := make([]float64, len(d.counts)), make([]float64, statistics)
		return func(round int) {
			clear(counts)
			draw(rand.New(rand.NewPCG(mix(seed), mix(uint64(round)))), counts)
			evaluate(counts, out)
			for i, value := range out {
				r.values[i][round] = value
			}
		}
	})
	return r
}

// mix scatters small numbers over 64 bits (the finaliser of SplitMix64), so that
// neighbouring seeds start unrelated streams.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// itemDraw returns a function that counts the patterns of items drawn at random.
func (d *design) itemDraw() func(*rand.Rand, []float64) {
	// A binomial costs as much as some dozens of single draws.
	if d.items > 50*len(d.counts) {
		return func(random *rand.Rand, counts []float64) {
			draws, items := float64(d.items), float64(d.items)
			for i, count := range d.counts {
				if counts[i] = draws; count < items && draws > 0 {
					counts[i] = distuv.Binomial{N: draws, P: count / items, Src: random}.Rand()
				}
				draws, items = draws-counts[i], items-count
			}
		}
	}
	patternOf := make([]int32, 0, d.items)
	for i, count := range d.counts {
		for range int(count) {
			patternOf = append(patternOf, int32(i))
		}
	}
	return func(random *rand.Rand, counts []float64) {
		for range patternOf {
			counts[patternOf[random.IntN(len(patternOf))]]++
		}
	}
}

// topicDraw is itemDraw for whole topics.
func (d *design) topicDraw() func(*rand.Rand, []float64) {
	topics := slices.Collect(group.Runs(d.cells, func(a, b cell) bool { return a.topic == b.topic }))
	return func(random *rand.Rand, counts []float64) {
		for range topics {
			for _, c := range topics[random.IntN(len(topics))] {
				counts[c.pattern] += float64(c.count)
			}
		}
	}
}

// refine replaces the error of an estimate with that of its resampled values.
func (r resampling) refine(e Estimate, values []float64) Estimate {
	if !e.HasBounds() {
		return e
	}
	return r.estimateError(e, values)
}

// estimateError gives a defined estimate the error and interval of its resampled values.
func (r resampling) estimateError(e Estimate, values []float64) Estimate {
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if lost := len(values) - len(defined); 2*lost > len(values) {
		return newEstimateWithoutError(e.Value, "no error: the coefficient is undefined on most resamples")
	} else if lost > 0 {
		e.Note = fmt.Sprintf("undefined on %d of %d resamples, which were excluded", lost, len(values))
	}
	e.Method, e.SE = r.method, stat.StdDev(defined, nil)
	e.Low, e.High = stats.BCa95(e.Value, defined, e.acceleration, r.units)
	if e.High-e.Low < minError {
		return newEstimateWithoutError(e.Value, constantResample)
	}
	return e
}

// bootstraps reports whether the options ask for resamples of a design. Where
// topics are the unit, a single topic has nothing to resample.
func (s *Study) bootstraps(scope int, whole *design) bool {
	return s.opts.Bootstrap > 0 && (scope == allTopics || !whole.clustered(s.opts.By))
}

// estimate estimates formulas on a sample, with resamples if they are wanted.
func (s *Study) estimate(sm *sample, formulas []*formula, bootstrap bool) []Estimate {
	p := newPanel(sm, formulas)
	estimates, _ := p.analytic(s.opts.By)
	if bootstrap && sm.pairedItems > 1 {
		r := sm.resample(s.opts.Bootstrap, s.opts.By, *s.opts.Seed, len(formulas), p.values)
		for i := range estimates {
			estimates[i] = r.refine(estimates[i], r.values[i])
		}
	}
	return estimates
}
