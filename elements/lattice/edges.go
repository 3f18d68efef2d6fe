package lattice

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/internal/parallel"
)

// Edge joins a concept to one right below it, with no concept between them.
type Edge struct{ Upper, Lower int32 }

// CountEdges returns the number of edges, in less time and memory than listing them takes.
func (l *Lattice) CountEdges() int { return l.count() }

func (l *Lattice) countEdges() (total int) {
	counts := make([]int, len(l.branches)+1)
	l.eachCover(func(c *climber, _ []int32, _ int32) { c.count++ }, func(branch int, c *climber) { counts[branch] = c.count })
	for _, count := range counts {
		total += count
	}
	return total
}

// Edges returns the edges, in order of their upper and lower concepts.
func (l *Lattice) Edges() []Edge {
	_, conceptOf := l.order()
	branches := make([][]Edge, len(l.branches)+1)
	l.eachCover(func(c *climber, gained []int32, size int32) {
		c.edges = append(c.edges, Edge{conceptOf[c.at], conceptOf[l.find(c, gained, size)]})
	}, func(branch int, c *climber) { branches[branch] = slices.Clone(c.edges) })
	edges := slices.Concat(branches...)
	slices.SortFunc(edges, func(a, b Edge) int { return int(cmp.Or(a.Upper-b.Upper, a.Lower-b.Lower)) })
	return edges
}

// climber follows a second walk through the nodes, and gathers what it finds in a branch.
type climber struct {
	at, next int32
	inIntent []bool
	count    int
	edges    []Edge
}

func (c *climber) mark(attributes []int32, to bool) {
	for _, a := range attributes {
		c.inIntent[a] = to
	}
}

// eachCover calls found for each edge, on all cores, and done after each branch. The
// top's own edges count as the last branch.
func (l *Lattice) eachCover(found func(c *climber, gained []int32, size int32), done func(branch int, c *climber)) {
	if l.Len() == 0 {
		return
	}
	parallel.With(len(l.branches)+1, func() func(int) {
		c, w := &climber{inIntent: make([]bool, len(l.Attributes))}, &walker{support: l.support}
		report := func(gained []int32, size int32) { found(c, gained, size) }
		visit := func(f *frame) {
			if w.covers(f, report); len(f.live) == 0 && l.hasEmpty {
				report(nil, 0)
			}
		}
		c.mark(l.top.gained, true)
		w.enter = func(f *frame) {
			c.at, c.next = c.next, c.next+1
			c.mark(f.gained, true)
			visit(f)
		}
		w.leave = func(f *frame) { c.mark(f.gained, false) }
		return func(branch int) {
			if c.at, c.count, c.edges = 0, 0, c.edges[:0]; branch == len(l.branches) {
				visit(l.top)
			} else {
				c.next = l.branches[branch]
				w.descend(l.top, branch, 0)
			}
			done(branch, c)
		}
	})
}

// find returns the node whose intent is the climber's with some more attributes. The
// way there parts from the climber's own at the earliest of those, and then always takes
// the first step that the intent allows.
func (l *Lattice) find(c *climber, gained []int32, size int32) int32 {
	if size == 0 {
		return int32(len(l.nodes) - 1)
	}
	at := c.at
	for l.nodes[at].attribute > gained[0] {
		at = l.nodes[at].parent
	}
	c.mark(gained, true)
	for l.nodes[at].size > size {
		for at++; !c.inIntent[l.nodes[at].attribute]; {
			at = l.nodes[at].next
		}
	}
	c.mark(gained, false)
	return at
}
