package lattice

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// odds are those against refusing a context that is within the limit.
	odds = 1e6
	// samples is the most that are drawn, and excess the most that one can multiply the odds by.
	samples, excess = 60, 30
	// probes is the number of paths in a sample.
	probes = 24
	// smallContext is a size, in words, below which walking to the limit is quick enough.
	smallContext = 1 << 14
)

// isFarPast reports whether there are plainly more concepts than the limit. It multiplies
// samples' ratios to the limit. Within it their mean is at most 1, so by Ville's inequality
// the product reaches the odds less than once in so many times.
func isFarPast(top *frame, support int32, limit int) bool {
	if math.Exp2(float64(len(top.live))) <= float64(limit) {
		return false
	}
	p, product := &prober{walker: walker{support: support}, random: rand.New(rand.NewPCG(1, 2))}, 1.0
	for n := 0; n < samples && product > 0.1 && product < odds; n++ {
		found, enough := 0.0, probes*excess*float64(limit)
		for i := 0; i < probes && found < enough; i++ {
			found += p.probe(top, enough-found)
		}
		product *= excess * min(1, found/enough)
	}
	return product >= odds
}

// isFarPastTurned is [isFarPast] for all the concepts of a wide context. Few paths get far
// in that, but with objects and attributes swapped it has the same number of concepts.
func isFarPastTurned(c *Context, limit int) bool {
	if len(c.Attributes) < max(1000, 2*len(c.Objects)) {
		return false
	}
	turned := &Context{c.Attributes, c.Objects, make([][]int32, len(c.Attributes))}
	for object, row := range c.Rows {
		for _, a := range row {
			turned.Rows[a] = append(turned.Rows[a], int32(object))
		}
	}
	return isFarPast(newMatrix(turned).top(1), 1, limit)
}

type prober struct {
	walker
	random  *rand.Rand
	lower   [2]frame
	chances []float64
}

// probe estimates the size of the walk from one random path down it (Knuth, 1975): each
// concept on the path stands for as many as it was unlikely. It stops once it has enough.
func (p *prober) probe(f *frame, enough float64) (concepts float64) {
	for depth, first, each := 0, 0, 1.0; first < len(f.live) && concepts < enough; depth++ {
		i, chance := p.choose(f, first)
		by, lower := f.live[i], &p.lower[depth%2]
		if !p.isFirstWay(f, i) {
			break
		}
		p.narrow(lower, f, by.size)
		each /= chance
		first = lower.findLive(by.attribute)
		f, concepts = lower, concepts+each
	}
	return concepts
}

// choose draws a live attribute from the first on. Most concepts lie under the early ones,
// which leave the most to choose from at each further step.
func (p *prober) choose(f *frame, first int) (i int, chance float64) {
	middle := f.live[(first+len(f.live))/2]
	steps := min(12, math.Log(float64(middle.size)/float64(p.support))/math.Log(float64(f.size)/float64(middle.size)))
	sum := 0.0
	p.chances = p.chances[:0]
	for left := len(f.live) - first; left > 0; left-- {
		sum += math.Pow(float64(left), steps)
		p.chances = append(p.chances, sum)
	}
	i, _ = slices.BinarySearch(p.chances, p.random.Float64()*sum)
	return first + i, math.Pow(float64(len(f.live)-first-i), steps) / sum
}
