package lattice

import "slices"

// Diagram is a lattice worked out in full, as a drawing needs it.
type Diagram struct {
	*Context
	Nodes []Node
	Edges []Edge
}

// Node is a concept with its neighbours.
type Node struct {
	Concept
	// OwnAttributes are those that no concept above has, and OwnObjects those that none
	// below has.
	OwnAttributes, OwnObjects []int
	Above, Below              []int
}

// Diagram works out every concept and edge. It is for small lattices.
func (l *Lattice) Diagram() *Diagram {
	d := &Diagram{l.Context, make([]Node, l.Len()), l.Edges()}
	for i := range d.Nodes {
		c := l.Concept(i)
		d.Nodes[i] = Node{Concept: c, OwnAttributes: slices.Clone(c.Intent), OwnObjects: slices.Clone(c.Extent)}
	}
	for _, e := range d.Edges {
		upper, lower := &d.Nodes[e.Upper], &d.Nodes[e.Lower]
		upper.Below, upper.OwnObjects = append(upper.Below, int(e.Lower)), without(upper.OwnObjects, lower.Extent)
		lower.Above, lower.OwnAttributes = append(lower.Above, int(e.Upper)), without(lower.OwnAttributes, upper.Intent)
	}
	return d
}

func without(set, sorted []int) []int {
	return slices.DeleteFunc(set, func(member int) bool {
		_, found := slices.BinarySearch(sorted, member)
		return found
	})
}

// Names returns the names at some places, such as those of an extent among the objects.
func Names(all []string, places []int) []string {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = all[place]
	}
	return names
}

// NameNode returns attributes that are enough to name a node: its own, or else those of its intent
// that no other implies.
func (d *Diagram) NameNode(node int) []string {
	n := d.Nodes[node]
	if len(n.OwnAttributes) > 0 {
		return Names(d.Attributes, n.OwnAttributes)
	}
	needed := slices.Clone(n.Intent)
	for _, upper := range d.Nodes[:node] {
		if len(upper.OwnAttributes) > 0 && slices.Contains(n.Intent, upper.OwnAttributes[0]) {
			needed = slices.DeleteFunc(needed, func(a int) bool { return a != upper.OwnAttributes[0] && slices.Contains(upper.Intent, a) })
		}
	}
	return Names(d.Attributes, needed)
}
