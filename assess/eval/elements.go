package eval

import (
	"fmt"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
)

// elementRanking is one topic's results against its relevant elements. The root
// element is the same as the whole document, and goes by the empty path.
type elementRanking struct {
	results []runs.Result
	// relevant has the elements with a gain, each before those inside it.
	relevant []*relevantElement
	byItem   map[elements.Item]*relevantElement
	outline  func(document string) *elements.Outline
}

type relevantElement struct {
	elements.Item
	gain       float64
	characters int
	// parent and children are the nearest relevant elements above and below.
	parent   *relevantElement
	children []*relevantElement
}

func (n *relevantElement) contains(it elements.Item) bool {
	return n.Document == it.Document && n.Path.Contains(it.Path)
}

func elementKey(it elements.Item) elements.Item {
	if it.Path.Parent() == "" {
		return elements.Item{Document: it.Document}
	}
	return elements.Item{Document: it.Document, Path: it.Path}
}

func newElementRanking(results []runs.Result, judged []judgedElement, gainOf func(judgedElement) float64, outline func(string) *elements.Outline) *elementRanking {
	r := &elementRanking{results: results, byItem: map[elements.Item]*relevantElement{}, outline: outline}
	var last *relevantElement
	for _, j := range judged {
		if gain := gainOf(j); gain > 0 {
			n := &relevantElement{Item: j.Item, gain: gain, characters: j.Characters, parent: last}
			for n.parent != nil && !n.parent.contains(n.Item) {
				n.parent = n.parent.parent
			}
			if n.parent != nil {
				n.parent.children = append(n.parent.children, n)
			}
			r.relevant, r.byItem[n.Item], last = append(r.relevant, n), n, n
		}
	}
	return r
}

func (r *elementRanking) gainOf(it elements.Item) float64 {
	if n := r.byItem[elementKey(it)]; n != nil {
		return n.gain
	}
	return 0
}

// share returns how much of an element's text lies in one inside it.
func (r *elementRanking) share(inner, outer *relevantElement) (float64, error) {
	for _, n := range []*relevantElement{inner, outer} {
		if n.characters == 0 {
			span, err := r.outline(n.Document).Span(n.Item)
			if err != nil {
				return 0, fmt.Errorf("a result holds an earlier one, so its gain depends on their sizes (overlap=0 ignores that): %w", err)
			}
			n.characters = span.Len()
		}
	}
	return ratio(inner.characters, outer.characters), nil
}

// elementGain applies INEX 2005's quantisations to elements that have its exhaustivity.
func elementGain(worths []Worth, quantisation string) func(judgedElement) float64 {
	return func(j judgedElement) float64 {
		switch gain := worths[j.grade].Gain; {
		case j.Exhaustivity == assess.TooSmall, j.Exhaustivity == assess.PartlyExhaustive && quantisation == "strict":
			return 0
		case j.Exhaustivity == assess.HighlyExhaustive && quantisation != "strict":
			return 2 * gain
		default:
			return gain
		}
	}
}
