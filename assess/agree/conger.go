package agree

import (
	"math"

	"github.com/xrel/xrel/internal/bulk"
)

// Conger is Conger's kappa, in Gwet's (2014) form for missing data; see [Options].IncludeUnpaired.
const Conger Name = "conger"

func init() {
	define(Definition{
		Name: Conger, Title: "Conger's kappa",
		Description: "Agreement of many beyond chance, with chance from each person's own use of the grades.",
		Source:      "Conger (1980).",
		order:       60, tables: amongEveryone,
		checkScale:   requireCategories,
		newEstimator: newCongerEstimator,
	})
}

func newCongerEstimator(s *Study) estimator {
	assessorCount, gradeCount := int64(len(s.assessors)), int64(s.scale.Len())
	habits, assessors, grades := newNumbering(assessorCount*gradeCount), newNumbering(assessorCount), newNumbering(gradeCount)
	c := &conger{study: s}
	return func(scope int, bootstrap bool) Estimate {
		c.load(scope, habits, assessors, grades)
		return c.estimate(bootstrap)
	}
}

// conger is Conger's (1980) kappa on some items: Cohen's for any number of
// assessors. Chance is the mean, over pairs of assessors, of the agreement that
// their own shares of the grades would give. It needs to know who gave which
// grade, so each item is its own pattern.
type conger struct {
	design
	study *Study
	// habitOf numbers each vote's pair of assessor and grade. Item i has habitOf[starts[i]:starts[i+1]].
	habitOf, starts []int32
	habits          []habit
	assessors       int
	grades          int
	distances       []float64 // by item: the share of its pairs that differ
	influence       []float64 // by item
}

type habit struct{ assessor, grade int32 }

// load sets c to the items of scope, and reuses its memory.
func (c *conger) load(scope int, habits, people, grades *numbering) {
	s, everyone := c.study, c.study.everyone()
	first, end := s.itemRange(scope)
	size, n := int64(s.scale.Len()), int(end-first)
	habitOf, starts := bulk.Room(c.habitOf[:0], int(s.starts[end]-s.starts[first])), append(bulk.Room(c.starts[:0], n+1), 0)
	cells, paired, distances := bulk.Room(c.cells[:0], n), bulk.Room(c.paired[:0], n), bulk.Room(c.distances[:0], n)
	habits.reset()
	for item := first; item < end; item++ {
		if everyone.patternOf[item] < 0 {
			continue
		}
		p := &everyone.patterns[everyone.patternOf[item]]
		cells, paired = append(cells, cell{s.topicOf[item], int32(len(cells)), 1}), append(paired, p.pairs > 0)
		distances = append(distances, everyone.differingShares[everyone.patternOf[item]])
		for _, v := range s.getAssessorVotes(item) {
			habitOf = append(habitOf, habits.of(int64(v.who)*size+int64(v.grade)))
		}
		starts = append(starts, int32(len(habitOf)))
	}
	c.habitOf, c.starts, c.distances, c.habits = habitOf, starts, distances, c.habits[:0]
	people.reset()
	grades.reset()
	for _, key := range habits.keys {
		c.habits = append(c.habits, habit{people.of(key / size), grades.of(key % size)})
	}
	c.design, c.assessors, c.grades = newDesign(cells, paired), len(people.keys), len(grades.keys)
}

// differingShare is meanDistance with the nominal metric, in one pass.
func differingShare(p *pattern) float64 {
	same := 0.0
	for _, b := range p.left {
		same += float64(b.count) * float64(b.count-1)
	}
	return (p.pairs - same) / max(1, p.pairs)
}

func (c *conger) getHabits(item int) []int32 { return c.habitOf[c.starts[item]:c.starts[item+1]] }

// solve returns kappa when item i counts counts[i] times; and, if influence is
// not nil, fills it.
func (c *conger) solve(counts, influence []float64) (value float64, undefined string) {
	shares, judged := make([]float64, len(c.habits)), make([]float64, c.assessors)
	var observed, paired float64
	for i, count := range counts[:len(c.cells)] {
		for _, h := range c.getHabits(i) {
			shares[h] += count
		}
		if c.paired[i] {
			observed, paired = observed+count*c.distances[i], paired+count
		}
	}
	if paired == 0 {
		return 0, noSharedItems
	}
	observed /= paired
	present := 0.0
	for h, n := range shares {
		if judged[c.habits[h].assessor] == 0 && n > 0 {
			present++
		}
		judged[c.habits[h].assessor] += n
	}
	byGrade := make([]float64, c.grades)
	for h, who := range c.habits {
		shares[h] /= max(1, judged[who.assessor])
		byGrade[who.grade] += shares[h]
	}
	// meets[a] sums, over the other assessors, the chance of agreeing with a.
	meets, chance := make([]float64, c.assessors), 0.0
	pairs := present * (present - 1)
	for h, who := range c.habits {
		meet := shares[h] * (byGrade[who.grade] - shares[h])
		meets[who.assessor], chance = meets[who.assessor]+meet, chance+meet/pairs
	}
	expected := 1 - chance
	if expected < 1e-12 {
		return 0, oneGrade
	}
	if influence != nil {
		raises := make([]float64, len(c.habits)) // chance, by one more such vote
		for h, who := range c.habits {
			raises[h] = 2 / pairs * (byGrade[who.grade] - shares[h] - meets[who.assessor]) / judged[who.assessor]
		}
		ratio := observed / expected
		for i := range influence {
			change := 0.0
			for _, h := range c.getHabits(i) {
				change += ratio * raises[h]
			}
			if c.paired[i] {
				change += (c.distances[i] - observed) / paired
			}
			influence[i] = -change / expected
		}
	}
	return complement(observed / expected), ""
}

func (c *conger) estimate(bootstrap bool) Estimate {
	influence := bulk.Room(c.influence[:0], len(c.cells))[:len(c.cells)]
	c.influence = influence
	value, undefined := c.solve(c.counts, influence)
	if undefined != "" {
		return newUndefinedEstimate(undefined)
	}
	opts := c.study.opts
	// With two assessors this is Cohen's kappa, and has its error.
	e := c.analytic(value, influence, opts.By, convention{singles: true, largeSample: c.assessors == 2}).within(-1, 1)
	if e.Note == zeroVariance && value == 1 {
		e.Note = perfectAgreement
	}
	if !bootstrap || !e.HasBounds() || len(c.cells) > maxResampled {
		return e
	}
	r := c.resample(opts.Bootstrap, opts.By, *opts.Seed, 1, func(counts, out []float64) {
		if value, undefined := c.solve(counts, nil); undefined == "" {
			out[0] = value
		} else {
			out[0] = math.NaN()
		}
	})
	return r.refine(e, r.values[0])
}
