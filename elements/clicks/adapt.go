package clicks

import (
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
)

// Model is weights, ready for use with one analyzer. A nil Model has learned nothing. It
// is safe for concurrent use.
type Model struct {
	// byItem has each item's changes in order of their keys.
	byItem map[elements.Item][]Weighted
	// isShared has the keys of the terms that are not private.
	isShared map[string]bool
}

// Model prepares the weights for use. Those of terms that the analyzer takes for one add up.
func (w *Weights) Model(analyzer *text.Analyzer) *Model {
	m, keys := &Model{map[elements.Item][]Weighted{}, map[string]bool{}}, map[string]string{}
	for _, weight := range w.All {
		key, known := keys[weight.Term]
		if !known {
			key = terms.Key(weight.Term, analyzer)
			keys[weight.Term] = key
		}
		if !weight.IsPrivate {
			m.isShared[key] = true
		}
		changes := m.byItem[weight.item()]
		if at, found := slices.BinarySearchFunc(changes, key, byKey); found {
			changes[at].Weight += weight.Weight
		} else if key != "" {
			m.byItem[weight.item()] = slices.Insert(changes, at, Weighted{Term: terms.Term{Key: key, Label: weight.Term}, Weight: weight.Weight})
		}
	}
	return m
}

func byKey(w Weighted, key string) int { return strings.Compare(w.Key, key) }

// Weighted is a term of a result.
type Weighted struct {
	terms.Term
	// Text is the weight that the result's text gives the term, and Weight that after adapting.
	Text, Weight float64
}

// changes returns what was learned about an item, or else about its whole document, which
// is all that some logs name.
func (m *Model) changes(item elements.Item) []Weighted {
	if m == nil {
		return nil
	} else if own := m.byItem[elements.Item{Document: item.Document, Path: item.Path}]; own != nil {
		return own
	}
	return m.byItem[elements.Item{Document: item.Document}]
}

func changeOf(changes []Weighted, key string) float64 {
	if at, found := slices.BinarySearchFunc(changes, key, byKey); found {
		return changes[at].Weight
	}
	return 0
}

// Score is the SVM's score of an item for a query: about 1 if it is always preferred, −1
// if it is always skipped, and 0 if nothing is known.
func (m *Model) Score(item elements.Item, query []terms.Term) float64 {
	return score(m.changes(item), query)
}

func score(changes []Weighted, query []terms.Term) (sum float64) {
	for _, t := range query {
		sum += changeOf(changes, t.Key) / math.Sqrt(float64(len(query)))
	}
	return sum
}

// Adapt applies the first three of the four steps to a result's terms, and returns them with
// its score:
//
//  1. A term rises or falls by its learned weight, times √n if it is one of the query's n.
//  2. Terms that are not the query's are lowered: by the share −s where the item's
//     [Model.Score] s is negative, and s/4 where it is positive.
//  3. A term with a positive weight is added if the result lacks it; a private one only
//     if it is the query's.
//
// The fourth, to drop terms below a threshold and results with none left, is the caller's.
func (m *Model) Adapt(item elements.Item, query []terms.Term, own []Weighted) (adapted []Weighted, preference float64) {
	changes := m.changes(item)
	if changes == nil {
		return own, 0
	}
	adapted, preference = slices.Clone(own), score(changes, query)
	s := max(-1, min(1, preference))
	isAsked := func(key string) bool {
		return slices.ContainsFunc(query, func(q terms.Term) bool { return q.Key == key })
	}
	for _, c := range changes {
		if c.Weight > 0 && (m.isShared[c.Key] || isAsked(c.Key)) && !slices.ContainsFunc(own, func(t Weighted) bool { return t.Key == c.Key }) {
			adapted = append(adapted, Weighted{Term: c.Term})
		}
	}
	for i := range adapted {
		t, change := &adapted[i], changeOf(changes, adapted[i].Key)
		if isAsked(t.Key) {
			t.Weight = t.Text + change*math.Sqrt(float64(len(query)))
		} else {
			t.Weight = t.Text*(1-max(-s, s/4)) + change
		}
	}
	return adapted, preference
}
