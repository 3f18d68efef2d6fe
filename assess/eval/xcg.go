package eval

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/spec"
)

// xcg is the parameters of the extended cumulated gain measures.
type xcg struct {
	// overlap is the share of an element's gain that is lost once its text has been seen.
	overlap float64
	// deeper says which of two equally good elements on a path is the ideal one.
	deeper bool
	// full takes every relevant element as ideal, and caps nothing.
	full bool
}

func parseXCG(s *spec.Spec) xcg {
	return xcg{s.Number("overlap", 1, 0, 1), s.Word("ties", "deeper", "higher") == "deeper", s.Word("base", "ideal", "full") == "full"}
}

type cumulation struct {
	// gains has each result's, and ideal those of the recall-base, the greatest first.
	gains, ideal []float64
	// missed counts the ideal elements from which no result gained.
	missed int
}

// recallBase returns the ideal elements: on each path from a root to a relevant leaf, the
// one with the greatest gain; and of those that nest, the outer.
func (x xcg) recallBase(r *elementRanking) (base []*relevantElement) {
	if x.full {
		return r.relevant
	}
	chosen := map[*relevantElement]bool{}
	for _, leaf := range r.relevant {
		best := leaf
		for n := leaf.parent; n != nil && len(leaf.children) == 0; n = n.parent {
			if n.gain > best.gain || n.gain == best.gain && !x.deeper {
				best = n
			}
		}
		chosen[best] = chosen[best] || len(leaf.children) == 0
	}
	for _, n := range r.relevant {
		if chosen[n] && (base == nil || !base[len(base)-1].contains(n.Item)) {
			base = append(base, n)
		}
	}
	return base
}

func (x xcg) cumulate(r *elementRanking, k int) (c cumulation, err error) {
	left, byDocument := map[*relevantElement]float64{}, map[string][]*relevantElement{}
	for _, n := range x.recallBase(r) {
		c.ideal, left[n], byDocument[n.Document] = append(c.ideal, n.gain), n.gain, append(byDocument[n.Document], n)
	}
	slices.SortFunc(c.ideal, func(a, b float64) int { return cmp.Compare(b, a) })
	seen := map[string][]elements.Path{}
	for _, result := range r.results[:min(k, len(r.results))] {
		gain, n := 0.0, r.byItem[elementKey(result.Item)]
		if n != nil {
			if gain, err = x.value(r, n, seen[n.Document]); err != nil {
				return c, err
			}
		}
		if n != nil && x.full {
			left[n] -= gain
		} else if n != nil {
			// A result draws on the ideal element that it lies in, or on those that it holds.
			wanted := gain
			for _, ideal := range byDocument[n.Document] {
				if drawn := min(wanted, left[ideal]); ideal.contains(n.Item) || n.contains(ideal.Item) {
					wanted, left[ideal] = wanted-drawn, left[ideal]-drawn
				}
			}
			gain -= wanted
		}
		c.gains, seen[result.Document] = append(c.gains, gain), append(seen[result.Document], elementKey(result.Item).Path)
	}
	for n, gain := range left {
		c.missed += one(gain == n.gain)
	}
	return c, nil
}

// value returns an element's gain, given the elements of its document that came before.
func (x xcg) value(r *elementRanking, n *relevantElement, seen []elements.Path) (float64, error) {
	if slices.ContainsFunc(seen, func(p elements.Path) bool { return p.Contains(n.Path) }) {
		return (1 - x.overlap) * n.gain, nil
	} else if x.overlap == 0 || !slices.ContainsFunc(seen, n.Path.Contains) {
		return n.gain, nil
	}
	value := (1 - x.overlap) * n.gain
	for _, child := range n.children {
		gain, err := x.value(r, child, seen)
		if err == nil && gain > 0 {
			var share float64
			share, err = r.share(child, n)
			value += x.overlap * gain * share
		}
		if err != nil {
			return 0, err
		}
	}
	return value, nil
}
