package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Group is the judgments of a scope. Inferred grades are among them.
type Group struct {
	Scope
	// Assessors counts the people who gave a grade.
	Assessors int
	// Grades counts the judgments of each grade that occurs.
	Grades map[scales.Grade]int

	scale *scales.Scale
	tags  map[string]TagCount
}

// TagCount counts the judgments on elements with one tag.
type TagCount struct {
	Tag              string
	Relevant, Judged int
}

func computeGroups(set *assess.Set) []Group {
	l := newLayout(set)
	groups := make([]Group, len(l.scopes))
	for i, scope := range l.scopes {
		groups[i] = Group{Scope: scope, Grades: map[scales.Grade]int{}, scale: set.Scale(), tags: map[string]TagCount{}}
	}
	counted := make([]bool, len(set.Assessors()))
	own := Group{Grades: map[scales.Grade]int{}, tags: map[string]TagCount{}}
	eachPerson(set, func(topic, who int, rows []assess.Row) {
		clear(own.Grades)
		clear(own.tags)
		if set.Parts().Highlights {
			rows = collapseHighlights(set, rows)
		}
		for _, row := range rows {
			own.Grades[set.Grade(row)]++
			if tag := set.Judgment(row).Item.Path.Tag(); tag != "" {
				count := own.tags[tag]
				if count.Judged++; set.Scale().Relevant(set.Grade(row)) {
					count.Relevant++
				}
				own.tags[tag] = count
			}
		}
		for _, at := range l.of(topic, who) {
			if groups[at].add(own); at >= l.perTopic || !counted[who] {
				groups[at].Assessors++
			}
		}
		counted[who] = true
	})
	return slices.DeleteFunc(groups, func(g Group) bool { return g.Assessors == 0 })
}

// collapseHighlights removes the passages from one assessor's rows on a topic. It keeps one
// in each document that has no grade of its own, so that every document counts once.
func collapseHighlights(set *assess.Set, rows []assess.Row) []assess.Row {
	isCounted := map[string]bool{}
	for _, row := range rows {
		if item := set.Judgment(row).Item; item.Path == "" && !item.IsPassage() {
			isCounted[item.Document] = true
		}
	}
	return slices.DeleteFunc(rows, func(row assess.Row) bool {
		item := set.Judgment(row).Item
		if !item.IsPassage() {
			return false
		}
		isRepeated := isCounted[item.Document]
		isCounted[item.Document] = true
		return isRepeated
	})
}

func (g *Group) add(other Group) {
	for grade, n := range other.Grades {
		g.Grades[grade] += n
	}
	for tag, n := range other.tags {
		sum := g.tags[tag]
		g.tags[tag] = TagCount{tag, sum.Relevant + n.Relevant, sum.Judged + n.Judged}
	}
}

// Judgments returns how many grades the group holds, and how many are relevant.
func (g Group) Judgments() (all, relevant int) {
	for grade, n := range g.Grades {
		if all += n; g.scale.Relevant(grade) {
			relevant += n
		}
	}
	return all, relevant
}

// Tags returns the tags of the judged elements, the most often relevant first.
func (g Group) Tags() []TagCount {
	return slices.SortedFunc(maps.Values(g.tags), func(a, b TagCount) int {
		return cmp.Or(cmp.Compare(b.Relevant, a.Relevant), words.Compare(a.Tag, b.Tag))
	})
}

// FindMode returns the most frequent grade, and the number of other grades that are as frequent.
// Of equally frequent grades it returns the first in [scales.Scale.Descending].
func (g Group) FindMode() (mode scales.Grade, tieCount int) {
	maxCount := 0
	for _, grade := range g.scale.Descending() {
		switch count := g.Grades[grade]; {
		case count > maxCount:
			mode, maxCount, tieCount = grade, count, 0
		case count == maxCount:
			tieCount++
		}
	}
	return mode, tieCount
}

// ComputeHistogram divides the range of a numeric scale into binCount equal bins. It returns
// each bin's lower bound, and its share of the group's judgments.
func (g Group) ComputeHistogram(binCount int) (lowerBounds, shares []float64) {
	low := g.scale.Value(0)
	width := g.scale.Value(scales.Grade(g.scale.Len()-1)) - low
	lowerBounds, shares = make([]float64, binCount), make([]float64, binCount)
	for grade, count := range g.Grades {
		shares[min(binCount-1, int(float64(binCount)*(g.scale.Value(grade)-low)/width+1e-9))] += float64(count)
	}
	total, _ := g.Judgments()
	for bin := range binCount {
		lowerBounds[bin], shares[bin] = low+width*float64(bin)/float64(binCount), shares[bin]/float64(total)
	}
	return lowerBounds, shares
}
