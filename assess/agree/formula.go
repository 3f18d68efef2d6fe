package agree

import (
	"math"

	"github.com/xrel/xrel/scales"
)

// formula defines a coefficient. Every one here is 1 − observed/expected: the
// mean distance between two judgments of an item, over what chance would give.
// They differ in the distance, the model of chance, and how items are weighed.
type formula struct {
	name   Name
	metric metricMaker // nil for the ordinal distance, which depends on the data
	chance chance
	// alpha marks Krippendorff's coefficients: they weigh an item by its
	// judgments, and draw without replacement.
	alpha bool
	// grades is the size of the scale, and meanDistance the mean over all its
	// ordered pairs of grades. Only uniformChance and gwetChance use them.
	grades, meanDistance float64
	// undefined is the reason that the formula does not apply to the scale.
	undefined string
}

type chance uint8

const (
	noChance      chance = iota // raw agreement
	uniformChance               // every grade equally likely (Brennan and Prediger)
	pooledChance                // both sides draw from one distribution (Fleiss, Krippendorff)
	sidedChance                 // each side draws from its own (Cohen)
	gwetChance                  // AC1 and AC2
)

// weighting says how much an item counts.
type weighting uint8

const (
	perItem weighting = iota // also those with one judgment, in the margins
	perJudgment
	perPair
	weightings
)

func (f *formula) weighting(s *sample) weighting {
	switch {
	case s.twoSided:
		return perPair
	case f.alpha:
		return perJudgment
	}
	return perItem
}

// of returns a pattern's weight in the observed distance and in the margins.
func (w weighting) of(p *pattern) (observed, margin float64) {
	switch {
	case w == perPair:
		return p.pairs, p.pairs
	case p.pairs == 0 && w == perItem:
		return 0, 1
	case p.pairs == 0:
		return 0, 0
	case w == perItem:
		return 1, 1
	}
	return p.nLeft, p.nLeft
}

// margins are the shares of the grades in a weighted sample.
type margins struct {
	left, right, both []float64
	// observed and margin are the sums of the two weights of weighting.of.
	observed, margin float64
}

func (s *sample) margins(w weighting, counts []float64) *margins {
	n := len(s.grades)
	all := make([]float64, 3*n)
	m := &margins{left: all[:n], right: all[n : 2*n], both: all[2*n:]}
	for i, count := range counts {
		if count == 0 {
			continue
		}
		p := &s.patterns[i]
		observed, margin := w.of(p)
		m.observed, m.margin = m.observed+count*observed, m.margin+count*margin
		addShares(m.left, p.left, count*margin/p.nLeft)
		if s.twoSided {
			addShares(m.right, p.right, count*margin/p.nRight)
		}
	}
	if !s.twoSided {
		copy(m.right, m.left)
	}
	for k := range n {
		m.left[k], m.right[k] = m.left[k]/m.margin, m.right[k]/m.margin
		m.both[k] = (m.left[k] + m.right[k]) / 2
	}
	return m
}

func addShares(shares []float64, bins []bin, weight float64) {
	for _, b := range bins {
		shares[b.grade] += weight * float64(b.count)
	}
}

// The reasons for which a coefficient can be undefined.
const (
	noSharedItems = "no item has two judgments to compare"
	oneGrade      = "everyone gave the same grade, so chance alone explains the agreement"
	oneGradeScale = "the scale has one grade: declare all its grades"
)

// fit is a formula applied to a sample.
type fit struct {
	*formula
	sample    *sample
	weighting weighting
	metric    metric
	distances []float64 // by pattern
}

func newFit(f *formula, s *sample) *fit {
	ft := &fit{formula: f, sample: s, weighting: f.weighting(s)}
	if f.metric != nil && f.undefined == "" {
		ft.setMetric(f.metric(s.grades))
	}
	return ft
}

func (ft *fit) setMetric(m metric) {
	ft.metric, ft.distances = m, make([]float64, len(ft.sample.patterns))
	for i := range ft.distances {
		ft.distances[i] = meanDistance(m, &ft.sample.patterns[i])
	}
}

// solution is a fit at one weighting of the patterns.
type solution struct {
	*fit
	*margins
	value               float64
	observedD, expected float64
	// byLeft and byRight are the derivatives of expected by each grade's share.
	byLeft, byRight []float64
}

// solve returns the coefficient when pattern i occurs counts[i] times, or the
// reason that there is none.
func (ft *fit) solve(counts []float64, m *margins) (s solution, undefined string) {
	switch {
	case ft.undefined != "":
		return s, ft.undefined
	case m.observed == 0:
		return s, noSharedItems
	case ft.grades == 1:
		return s, oneGradeScale
	case ft.formula.metric == nil:
		ranked := *ft
		ranked.setMetric(midranks(m.both))
		ft = &ranked
	}
	s = solution{fit: ft, margins: m}
	for i, distance := range ft.distances {
		observed, _ := ft.weighting.of(&ft.sample.patterns[i])
		s.observedD += counts[i] * observed * distance
	}
	s.observedD /= m.observed
	if s.expect(); s.expected < 1e-20 {
		return s, oneGrade
	}
	ratio := s.observedD / s.expected
	if judgments := m.margin; ft.alpha {
		if ft.weighting == perPair {
			judgments *= 2
		}
		ratio *= (judgments - 1) / judgments
	}
	s.value = complement(ratio)
	return s, ""
}

// complement returns 1 − ratio, without the rounding dust around 0.
func complement(ratio float64) float64 {
	if math.Abs(1-ratio) < 1e-13 {
		return 0
	}
	return 1 - ratio
}

// expect sets the distance that chance would give, and its derivatives.
func (s *solution) expect() {
	n := len(s.both)
	derivatives := make([]float64, 2*n)
	s.byLeft, s.byRight = derivatives[:n], derivatives[n:]
	switch s.chance {
	case noChance:
		s.expected = 1
	case uniformChance:
		s.expected = s.meanDistance
	case sidedChance:
		s.metric.spread(s.right, s.byLeft)
		s.metric.spread(s.left, s.byRight)
		s.expected = dot(s.left, s.byLeft)
	case pooledChance:
		s.metric.spread(s.both, s.byLeft)
		s.byRight, s.expected = s.byLeft, dot(s.both, s.byLeft)
	case gwetChance:
		factor := (1 - s.meanDistance) * s.grades / (s.grades - 1)
		for k, share := range s.both {
			s.byLeft[k] = factor * share
		}
		s.byRight, s.expected = s.byLeft, 1-factor*(1-dot(s.both, s.both))
	}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// influence returns, by pattern, how much one more such item would move the
// coefficient. This is the linearisation of Gwet (2014), extended to the ranks
// inside the ordinal distance.
func (s *solution) influence(counts []float64) []float64 {
	ratio := s.observedD / s.expected
	// What a unit of each grade's share adds to observed − ratio × expected.
	viaLeft, viaRight := make([]float64, len(s.both)), make([]float64, len(s.both))
	if s.formula.metric == nil {
		s.rankEffect(counts, ratio, viaLeft)
		copy(viaRight, viaLeft)
	}
	for k := range viaLeft {
		viaLeft[k] -= ratio * s.byLeft[k]
		viaRight[k] -= ratio * s.byRight[k]
	}
	centre := dot(s.left, viaLeft) + dot(s.right, viaRight)
	influence := make([]float64, len(counts))
	for i := range influence {
		p := &s.sample.patterns[i]
		observed, margin := s.weighting.of(p)
		direct := observed / s.observed * (s.distances[i] - s.observedD)
		viaMargins := margin / s.margin * (meanOver(p.left, p.nLeft, viaLeft) + meanOver(p.right, p.nRight, viaRight) - centre)
		influence[i] = -(direct + viaMargins) / s.expected
	}
	return influence
}

func meanOver(bins []bin, size float64, values []float64) (mean float64) {
	for _, b := range bins {
		mean += float64(b.count) * values[b.grade]
	}
	return mean / size
}

// rankEffect sets out[k] to what a unit of grade k's share on one side adds to
// observed − ratio × expected, by shifting the midranks.
func (s *solution) rankEffect(counts []float64, ratio float64, out []float64) {
	ranks := s.metric.(squared)
	byRank, mean := make([]float64, len(ranks)), dot(s.both, ranks)
	for i := range counts {
		p := &s.sample.patterns[i]
		observed, _ := s.weighting.of(p)
		if observed == 0 {
			continue
		}
		weight := 2 * counts[i] * observed / s.observed / p.pairs
		leftMean, rightMean := meanOver(p.left, p.nLeft, ranks), meanOver(p.right, p.nRight, ranks)
		for _, b := range p.left {
			byRank[b.grade] += weight * float64(b.count) * p.nRight * (ranks[b.grade] - rightMean)
		}
		for _, b := range p.right {
			byRank[b.grade] += weight * float64(b.count) * p.nLeft * (ranks[b.grade] - leftMean)
		}
	}
	above := 0.0
	for k := len(ranks) - 1; k >= 0; k-- {
		own := byRank[k] - ratio*4*s.both[k]*(ranks[k]-mean)
		out[k] = (above + own/2) / 2
		above += own
	}
}

// meanScaleDistance averages a distance over all ordered pairs of a scale's grades.
func meanScaleDistance(scale *scales.Scale, makeMetric metricMaker) float64 {
	grades, uniform := make([]scales.Grade, scale.Len()), make([]float64, scale.Len())
	for g := range grades {
		grades[g], uniform[g] = scales.Grade(g), 1/float64(scale.Len())
	}
	spread := make([]float64, scale.Len())
	makeMetric(grades).spread(uniform, spread)
	return dot(uniform, spread)
}
