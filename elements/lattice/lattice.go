package lattice

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/xrel/xrel/internal/words"
)

// DefaultMaxConcepts is where [New] gives up, unless told otherwise.
const DefaultMaxConcepts = 5_000_000

// Options say which concepts are wanted. The zero Options ask for all.
type Options struct {
	// MinSupport is the fewest objects that a concept may have, and MinShare the least
	// share of them, from 0 to 1.
	MinSupport int
	MinShare   float64
	// MaxConcepts is [DefaultMaxConcepts] if 0.
	MaxConcepts int
}

// Support returns the fewest objects, of so many, that a concept may have.
func (o Options) Support(objects int) int {
	return max(o.MinSupport, int(math.Ceil(o.MinShare*float64(objects)-1e-9)))
}

// TooLarge is the error of a context with more concepts than the limit.
type TooLarge struct {
	Limit int
	// Support is a minimum that leaves only so many Concepts.
	Support, Concepts int
}

func (e *TooLarge) Error() string {
	return fmt.Sprintf("there are more concepts than the limit of %s", words.Thousands(e.Limit))
}

// Lattice is the concepts of a context. They are numbered from 0, the top, and none
// comes before a larger one. It is safe for concurrent use.
type Lattice struct {
	*Context
	// Path is the file that [Load] read, or "".
	Path string

	matrix       *matrix
	top          *frame
	support      int32
	conceptCount int
	// steps has the concepts of each branch. The first call of order replaces them by nodes.
	steps [][]step
	// nodes are the concepts as the walk meets them. The empty one, if any, is the last.
	nodes []node
	// branches has the first node under each live attribute of the top.
	branches []int32
	hasEmpty bool
	order    func() (nodeOf, conceptOf []int32)
	count    func() int
}

// node is a concept as a step from another. Its descendants fill the places before next.
type node struct{ parent, next, attribute, size int32 }

// New finds the concepts of a context. Past the limit, its error is a [*TooLarge], which
// comes at once if samples show that there are far more.
func New(c *Context, opts Options) (*Lattice, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	m, limit := newMatrix(c), min(cmp.Or(opts.MaxConcepts, DefaultMaxConcepts), math.MaxInt32/2)
	least := opts.Support(len(c.Objects))
	var l *Lattice
	if least > 1 || !isFarPastTurned(c, limit) {
		l = grow(m, least, limit)
	}
	if l == nil {
		return nil, advise(m, least, limit)
	}
	l.Context, l.order, l.count = c, sync.OnceValues(l.sortBySize), sync.OnceValue(l.countEdges)
	return l, nil
}

// advisedConcepts is the most that a refusal suggests: few enough to be found again and
// again, and to be drawn.
const advisedConcepts = 1000

// advise finds a support above tooLow that fits, to within a hundredth of the least.
func advise(m *matrix, tooLow, limit int) *TooLarge {
	e := &TooLarge{Limit: limit, Support: len(m.objects), Concepts: 1}
	for e.Support-tooLow > 1+tooLow/100 {
		support := max(tooLow+1, int(math.Sqrt(float64(tooLow+1)*float64(e.Support-1))))
		if l := grow(m, support, max(1, min(limit, advisedConcepts))); l == nil {
			tooLow = support
		} else {
			e.Support, e.Concepts = support, l.Len()
		}
	}
	return e
}

// grow returns nil if there are more concepts than the limit.
func grow(m *matrix, support, limit int) *Lattice {
	l := &Lattice{matrix: m}
	if support > len(m.objects) {
		return l
	}
	l.support = int32(max(1, support))
	if l.top = m.top(l.support); len(l.top.bits) >= smallContext && isFarPast(l.top, l.support, limit) {
		return nil
	}
	steps, stepCount := enumerate(l.top, l.support, limit)
	l.hasEmpty = support <= 0 && len(m.objects) > 0 && len(m.sharing(upTo(len(m.attributes)))) == 0
	l.steps, l.conceptCount = steps, 1+stepCount
	if l.hasEmpty {
		l.conceptCount++
	}
	if l.conceptCount > limit {
		return nil
	}
	first := int32(1)
	for _, branch := range steps {
		l.branches = append(l.branches, first)
		first += int32(len(branch))
	}
	return l
}

// sharing returns the objects that have all the attributes.
func (m *matrix) sharing(attributes []int32) part {
	p := make(part, m.words)
	for at := range p {
		p[at] = placedWord{at, math.MaxUint64 >> max(0, 64*(at+1)-len(m.objects))}
	}
	for _, a := range attributes {
		column, kept := m.column(a), p[:0]
		for _, w := range p {
			if w.bits &= column[w.at]; w.bits != 0 {
				kept = append(kept, w)
			}
		}
		p = kept
	}
	return p
}

func (l *Lattice) sortBySize() (nodeOf, conceptOf []int32) {
	l.nodes, l.steps = l.linkNodes(), nil
	objects := int32(len(l.Objects))
	places := make([]int32, objects+2)
	for _, n := range l.nodes {
		places[objects-n.size+1]++
	}
	for i := range objects {
		places[i+1] += places[i]
	}
	nodeOf, conceptOf = make([]int32, len(l.nodes)), make([]int32, len(l.nodes))
	for i, n := range l.nodes {
		place := &places[objects-n.size]
		nodeOf[*place], conceptOf[i] = int32(i), *place
		*place++
	}
	return nodeOf, conceptOf
}

// Len returns the number of concepts.
func (l *Lattice) Len() int { return l.conceptCount }

// Concept is some objects and the attributes that they share, each by its place in the
// context, in order.
type Concept struct{ Extent, Intent []int }

// Concept works out the i'th concept, from 0 up to [Lattice.Len].
func (l *Lattice) Concept(i int) (c Concept) {
	nodeOf, _ := l.order()
	var extent part
	if n := l.nodes[nodeOf[i]]; n.size > 0 {
		var steps []int32
		for c.Extent = make([]int, 0, n.size); n.parent >= 0; n = l.nodes[n.parent] {
			steps = append(steps, n.attribute)
		}
		slices.Reverse(steps) // the rarest first
		extent = l.matrix.sharing(steps)
	}
	for _, w := range extent {
		for ; w.bits != 0; w.bits &= w.bits - 1 {
			c.Extent = append(c.Extent, int(l.matrix.objects[64*w.at+bits.TrailingZeros64(w.bits)]))
		}
	}
	for a, place := range l.matrix.attributes {
		if extent.within(l.matrix.column(int32(a))) {
			c.Intent = append(c.Intent, int(place))
		}
	}
	slices.Sort(c.Extent)
	slices.Sort(c.Intent)
	return c
}
