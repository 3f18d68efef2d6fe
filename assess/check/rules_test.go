package check_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess/check"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/scales"
)

// drawDocument returns a tree of a few elements with no text of their own.
func drawDocument(t *rapid.T) *elements.Document {
	doc := &elements.Document{}
	var grow func(parent, position int32)
	grow = func(parent, position int32) {
		at := int32(len(doc.Elements))
		doc.Elements = append(doc.Elements, elements.Element{Tag: "e", Parent: parent, Position: position})
		for child := int32(1); len(doc.Elements) < 5 && rapid.Bool().Draw(t, "child"); child++ {
			grow(at, child)
		}
		doc.Elements[at].Next = int32(len(doc.Elements))
	}
	grow(-1, 1)
	return doc
}

// solutions tries every grading of the document, and returns the points that each
// element takes in those that keep the given grades and the rules.
func solutions(doc *elements.Document, given []scales.Grade, rule3 bool) (possible [][]scales.Grade) {
	possible = make([][]scales.Grade, len(given))
	grades := make([]scales.Grade, len(given))
	var try func(at int)
	try = func(at int) {
		if at < 0 {
			for i, g := range grades {
				if !slices.Contains(possible[i], g) {
					possible[i] = append(possible[i], g)
				}
			}
			return
		}
		for g := range scales.Grade(10) {
			p, maxE, sumE, minS, maxS := scales.PointOf(g), 0, 0, 4, -1
			for child := range doc.Children(at) {
				c := scales.PointOf(grades[child])
				maxE, sumE, minS, maxS = max(maxE, c.E), sumE+c.E, min(minS, c.S), max(maxS, c.S)
			}
			if (given[at] < 0 || given[at] == g) && p.E >= maxE && (!rule3 || maxS < 0 || p.E <= sumE && minS <= p.S && p.S <= maxS) {
				grades[at] = g
				try(at - 1)
			}
		}
	}
	try(len(given) - 1)
	return possible
}

func TestRulesAgainstEveryGrading(t *testing.T) {
	rules := check.NewRules(scales.ES)
	testenv.Check(t, func(t *rapid.T) {
		doc, rule3 := drawDocument(t), rapid.Bool().Draw(t, "documents")
		given, grades := make([]scales.Grade, len(doc.Elements)), map[elements.Path]scales.Grade{}
		for i := range given {
			given[i] = scales.Grade(max(-1, rapid.IntRange(-5, 9).Draw(t, "grade")))
			grades[doc.Path(i)] = given[i]
		}
		want := solutions(doc, given, rule3)
		violations, implied := rules.Apply(grades, map[bool]*elements.Document{true: doc}[rule3])
		if feasible := want[0] != nil; feasible == (len(violations) > 0) {
			t.Fatalf("feasible is %v, with the violations %v", feasible, violations)
		}
		for i := range given {
			if given[i] >= 0 || want[i] == nil {
				continue
			}
			got := scales.ES.Descending()
			if at := slices.IndexFunc(implied, func(im check.Implied) bool { return im.Path == doc.Path(i) }); at >= 0 {
				got = implied[at].Possible
			}
			// Rule 3 is narrowed by bounds, which may keep a point too many but never loses one.
			if slices.ContainsFunc(want[i], func(g scales.Grade) bool { return !slices.Contains(got, g) }) || !rule3 && len(got) != len(want[i]) {
				t.Fatalf("%s: got %v, want %v", doc.Path(i), got, want[i])
			}
		}
	})
}
