package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Rules are the rules as they apply to one scale.
type Rules struct {
	scale  *scales.Scale
	points []points // by grade
}

// NewRules prepares the rules for a scale.
func NewRules(scale *scales.Scale) *Rules {
	r := &Rules{scale: scale}
	for g := range scales.Grade(scale.Len()) {
		r.points = append(r.points, pointsOf(scale, g))
	}
	return r
}

// node is a listed element, one of its ancestors, or a child of either.
type node struct {
	path     elements.Path
	grade    scales.Grade // negative without one
	possible points
	parent   *node
	children []*node
	element  int // its place in the document, or -1
	// complete says that children are all of them, so that rule 3 applies.
	complete bool
}

type tree struct {
	*Rules
	nodes      map[elements.Path]*node
	order      []*node // parents first
	violations []Violation
}

// Apply checks one person's grades in one document; a negative grade lists an
// element without grading it. doc may be nil. Of each [Place], only the path is
// set. Nothing is implied from grades that break a rule.
func (r *Rules) Apply(grades map[elements.Path]scales.Grade, doc *elements.Document) ([]Violation, []Implied) {
	t := &tree{Rules: r, nodes: map[elements.Path]*node{}}
	for _, path := range slices.SortedFunc(maps.Keys(grades), comparePaths) {
		n := t.node(path)
		if n.grade = grades[path]; r.scale.Has(n.grade) {
			n.possible = r.points[n.grade]
		}
	}
	if doc != nil && len(t.order) > 0 {
		t.attach(doc, grades)
	}
	t.checkAncestors()
	for _, n := range t.order {
		t.checkChildren(n)
	}
	if len(t.violations) == 0 {
		t.narrow()
	}
	if len(t.violations) > 0 {
		slices.SortStableFunc(t.violations, func(a, b Violation) int { return comparePaths(a.Path, b.Path) })
		return t.violations, nil
	}
	return nil, t.implied(grades)
}

func comparePaths(a, b elements.Path) int { return words.Compare(string(a), string(b)) }

// node returns the node of a path, adding it and its ancestors as needed.
func (t *tree) node(path elements.Path) *node {
	if n, ok := t.nodes[path]; ok {
		return n
	}
	n := &node{path: path, grade: -1, possible: anyPoint, element: -1}
	if path != "" {
		n.parent = t.node(path.Parent())
		n.parent.children = append(n.parent.children, n)
	}
	t.nodes[path], t.order = n, append(t.order, n)
	return n
}

// attach finds the nodes in the document, and gives them their other children.
func (t *tree) attach(doc *elements.Document, listed map[elements.Path]scales.Grade) {
	known := t.order
	if root, ok := t.nodes[doc.Path(0)]; ok {
		root.element = 0
	}
	for _, n := range known {
		if _, ok := listed[n.path]; n.element < 0 && ok && n.path != "" && n.path.Tag()[0] != '@' {
			t.violate(n, MissingElement, "the document has no such element")
		}
		if n.element < 0 {
			continue
		}
		for child := range doc.Children(n.element) {
			t.node(n.path.Child(doc.Elements[child].Tag, int(doc.Elements[child].Position))).element = child
			n.complete = true
		}
		if n.complete && doc.HasOwnText(n.element) {
			// Text beside the children is one more child, which nobody can judge.
			n.children = append(n.children, &node{grade: -1, possible: anyPoint})
		}
	}
}

func (t *tree) violate(n *node, rule Rule, format string, args ...any) {
	t.violations = append(t.violations, Violation{Place: Place{Path: n.path}, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

// checkAncestors holds each grade against its least exhaustive graded ancestor.
func (t *tree) checkAncestors() {
	weakest := map[*node]*node{} // among a node and its ancestors
	for _, n := range t.order {
		above := weakest[n.parent]
		if weakest[n] = above; n.grade < 0 {
			continue
		}
		own := boundsOf[n.possible]
		if above != nil && own.minE > boundsOf[above.possible].maxE {
			name := "its ancestor " + string(above.path)
			if above.path == "" {
				name = "the whole document"
			} else if above == n.parent {
				name = "its parent " + string(above.path)
			}
			t.violate(n, AncestorExhaustivity, "graded %s, but %s is only %s: an element is at least as exhaustive as anything inside it",
				t.scale.Label(n.grade), name, t.scale.Label(above.grade))
		}
		if above == nil || own.maxE <= boundsOf[above.possible].maxE {
			weakest[n] = n
		}
	}
}

// checkChildren applies rule 3 to a graded element whose children are all graded.
func (t *tree) checkChildren(n *node) {
	if !n.complete || n.grade < 0 || slices.ContainsFunc(n.children, func(c *node) bool { return c.grade < 0 }) {
		return
	}
	own, label := boundsOf[n.possible], t.scale.Label(n.grade)
	sumE, minS, maxS := 0, 3, 0
	for _, c := range n.children {
		b := boundsOf[c.possible]
		sumE, minS, maxS = sumE+b.maxE, min(minS, b.minS), max(maxS, b.maxS)
	}
	switch {
	case own.minE > sumE && sumE == 0:
		t.violate(n, ChildrenExhaustivity, "graded %s, but none of its children is relevant", label)
		return
	case own.minE > sumE:
		t.violate(n, ChildrenExhaustivity, "graded %s, but its children's exhaustivity adds up to only %d", label, sumE)
	}
	switch {
	case own.minS > maxS:
		t.violate(n, ChildrenSpecificity, "graded %s, but no child's specificity is above %d", label, maxS)
	case own.maxS < minS && own.maxE > 0:
		t.violate(n, ChildrenSpecificity, "graded %s, but no child's specificity is below %d", label, minS)
	}
}

// narrow strikes out the points that the rules exclude, until none is left to strike.
func (t *tree) narrow() {
	for changed := true; changed; {
		changed = false
		// Up and then down, so that one round carries a grade to every relative.
		for i := -len(t.order) + 1; i < len(t.order); i++ {
			n := t.order[max(i, -i)]
			if changed = n.narrowFamily() || changed; n.possible == 0 {
				t.violate(n, Conflict, "no grade fits this element together with the grades around it")
				return
			}
		}
	}
}

// narrowFamily keeps the points of n that its children allow, and the points of
// the children that go with one of those.
func (n *node) narrowFamily() (changed bool) {
	if len(n.children) == 0 {
		return false
	}
	var own points
	supported := make([]points, len(n.children))
	for bit, p := range n.possible.all() {
		// What the children can reach, with none more exhaustive than p.
		fits, sumE, below, above := true, 0, 0, 0
		for _, c := range n.children {
			e, isBelow, isAbove := reach(c.possible&upToE[p.E], p)
			fits, sumE, below, above = fits && c.possible&upToE[p.E] != 0, sumE+e, below+isBelow, above+isAbove
		}
		if !fits || n.complete && (sumE < p.E || below == 0 || above == 0) {
			continue
		}
		own |= bit
		for i, c := range n.children {
			allowed := c.possible & upToE[p.E]
			e, isBelow, isAbove := reach(allowed, p)
			for childBit, q := range (allowed &^ supported[i]).all() {
				if !n.complete || sumE-e+q.E >= p.E && (q.S <= p.S || below > isBelow) && (q.S >= p.S || above > isAbove) {
					supported[i] |= childBit
				}
			}
		}
	}
	changed, n.possible = own != n.possible, own
	for i, c := range n.children {
		if supported[i] == 0 {
			n.possible = 0
		}
		changed, c.possible = changed || supported[i] != c.possible, supported[i]
	}
	return changed
}

// reach returns a set's greatest E, and 1 or 0 for whether its S can be at most
// and at least that of p.
func reach(set points, p scales.Point) (maxE, below, above int) {
	b := boundsOf[set]
	if b.minS <= p.S {
		below = 1
	}
	if b.maxS >= p.S {
		above = 1
	}
	return b.maxE, below, above
}

func (t *tree) implied(listed map[elements.Path]scales.Grade) (implied []Implied) {
	for _, n := range t.order {
		if _, ok := listed[n.path]; n.grade >= 0 || n.path == "" && !ok {
			continue
		}
		var possible []scales.Grade
		for g, set := range t.points {
			if set&n.possible != 0 {
				possible = append(possible, scales.Grade(g))
			}
		}
		if len(possible) < len(t.points) {
			implied = append(implied, Implied{Place{Path: n.path}, possible})
		}
	}
	slices.SortFunc(implied, func(a, b Implied) int { return comparePaths(a.Path, b.Path) })
	return implied
}
