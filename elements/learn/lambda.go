package learn

import (
	"math"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales/gain"
)

// pull is the gradient of a row's loss, with its sign turned, and the second derivative.
type pull struct{ force, curve float64 }

// lambdas computes LambdaRank's gradients, after Burges (2010). As in LightGBM, a pair
// counts if one of its rows is within the cut-off; its weight is what swapping the two
// would change in the whole ranking, over their distance in score; and a topic's total is
// damped by a logarithm, so that long topics do not drown the rest.
type lambdas struct {
	*lists
	// levels has each row's place among the grades of its topic.
	levels []int32
	grades [][]grade
	pulls  []pull
	// totals has the sum of each topic's pulls, without their signs.
	totals []pull
}

// grade is the rows of a topic with one gain: those from start to end, when sorted by it.
type grade struct {
	gain       float64
	start, end int
}

func newLambdas(l *lists) *lambdas {
	n, m := len(l.rows), l.measure
	g := &lambdas{l, make([]int32, n), make([][]grade, len(l.topics)), bulk.Make[pull](n, n), make([]pull, len(l.topics))}
	parallel.For(len(l.topics), func(i int) {
		t := l.topics[i]
		levels := g.levels[t.Start:t.End]
		labels := levelsOf(l.labels[t.Start:t.End], levels)
		grades, end := make([]grade, len(labels)), 0
		for _, level := range levels {
			grades[level].end++
		}
		whole := l.ideals[i]
		if m.cascade {
			whole = math.Exp2(m.top)
		}
		for level, label := range labels {
			grades[level] = grade{m.gain(label) / whole, end, end + grades[level].end}
			end = grades[level].end
		}
		g.grades[i] = grades
	})
	return g
}

// rival is a row as its pairs see it. Swapping it with a lower row changes the measure by
// their difference in gain, times their difference in height, times its scale.
type rival struct {
	score, exp, height float64
	pull
	at int
}

type leader struct {
	level int32
	scale float64
}

type lambdaScratch struct {
	ranker
	rivals    []rival
	leaders   []leader
	next      []int
	discounts []float64
}

// update sets the pulls for the scores, and returns their total.
func (g *lambdas) update(c *crew, scores []float64, scratch []lambdaScratch) (total pull) {
	const batch = 8
	c.run((len(g.topics)+batch-1)/batch, func(worker, job int) {
		for i := job * batch; i < min(len(g.topics), (job+1)*batch); i++ {
			g.updateTopic(i, scores, &scratch[worker])
		}
	})
	for _, t := range g.totals {
		total.force, total.curve = total.force+t.force, total.curve+t.curve
	}
	return total
}

func (g *lambdas) updateTopic(topic int, scores []float64, s *lambdaScratch) {
	t, grades := g.topics[topic], g.grades[topic]
	ranking := s.rank(scores[t.Start:t.End])
	g.line(s, ranking, g.levels[t.Start:t.End], grades)
	// With all scores equal, there is no distance to divide by.
	near, sum := 0.01, 0.0
	if ranking[0].score == ranking[len(ranking)-1].score {
		near = 1
	}
	for level, grade := range grades {
		s.next[level] = grade.start
	}
	for _, l := range s.leaders {
		own := &s.rivals[s.next[l.level]]
		s.next[l.level]++
		for level, grade := range grades {
			if weight := (grades[l.level].gain - grade.gain) * l.scale; weight != 0 {
				sum += own.meet(s.rivals[s.next[level]:grade.end], weight, near)
			}
		}
	}
	damp, total, pulls := 0.0, pull{}, g.pulls[t.Start:t.End]
	if sum > 0 {
		damp = math.Log1p(2*sum) / math.Ln2 / (2 * sum)
	}
	for i := range s.rivals {
		r := &s.rivals[i]
		p := pull{damp * r.force, damp * r.curve}
		pulls[r.at], total = p, pull{total.force + math.Abs(p.force), total.curve + p.curve}
	}
	g.totals[topic] = total
}

// line lines up a topic's rivals by grade and then by rank, and lists those that lead.
func (g *lambdas) line(s *lambdaScratch, ranking []placed, levels []int32, grades []grade) {
	s.rivals, s.next, s.leaders = resized(s.rivals, len(ranking)), resized(s.next, len(grades)), s.leaders[:0]
	for level, grade := range grades {
		s.next[level] = grade.start
	}
	// For ERR, reach is the chance that a reader gets to a rank, and before the ERR above it.
	reach, before := 1.0, 0.0
	for rank := len(s.discounts) + 1; rank <= len(ranking); rank++ {
		s.discounts = append(s.discounts, gain.Discounted(1, rank))
	}
	for i, p := range ranking {
		l := leader{level: levels[p.at], scale: 1}
		var height float64
		if g.measure.cascade {
			stop, worth := grades[l.level].gain, reach/float64(i+1)
			height, l.scale = before+worth, 1/(1-stop)
			reach, before = reach*(1-stop), before+worth*stop
		} else {
			height = s.discounts[i]
		}
		if i < g.measure.cutoff {
			s.leaders = append(s.leaders, l)
		}
		// The floor keeps the square of a sum of two above 0.
		exp := math.Exp(p.score-ranking[0].score) + 1e-100
		r := &s.rivals[s.next[l.level]]
		r.score, r.exp, r.height, r.pull, r.at = p.score, exp, height, pull{}, p.at
		s.next[l.level]++
	}
}

// meet adds the pulls between r and lower rows of one grade, and returns the sum of their
// sizes. The weight is above 0 if r is the better.
func (r *rival) meet(lower []rival, weight, near float64) float64 {
	var force, curve float64
	exp, height, far, size := r.exp, r.height, r.score+near, math.Abs(weight)
	// The chance of the wrong order is the worse row's exp over the sum of both.
	ofOwn, ofOther := 0.0, 1.0
	if weight < 0 {
		ofOwn, ofOther = -exp, 0
	}
	for i := range lower {
		other := &lower[i]
		both := exp + other.exp
		share := size * (height - other.height) / ((far - other.score) * both * both)
		f, c := share*both*(ofOwn+ofOther*other.exp), share*exp*other.exp
		other.force, other.curve = other.force-f, other.curve+c
		force, curve = force+f, curve+c
	}
	r.force, r.curve = r.force+force, r.curve+curve
	return math.Abs(force)
}
