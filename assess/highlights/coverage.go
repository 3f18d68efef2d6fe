package highlights

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/overlap"
)

// Coverage is an assessor's marks in a document, and which of its text was judged.
type Coverage struct {
	Marked
	// IsComplete says that text outside all listed items was judged not relevant, as it
	// is where the assessor highlighted.
	IsComplete bool

	// determined is the text that is marked, or inside an item that is not relevant.
	determined overlap.Set
	items      []listedItem
}

// listedItem is the text of an item in an assessor's judgments.
type listedItem struct {
	span     overlap.Interval
	isGraded bool
}

// ComputeCoverage returns the results of [Of], each with the text that was judged.
func ComputeCoverage(ctx context.Context, set *assess.Set, documents elements.Documents) (all []Coverage, err error) {
	err = visitMarks(ctx, set, documents, func(f finder, m Marked, rows []assess.Row) error {
		coverage, err := f.computeCoverage(m, rows)
		all = append(all, coverage)
		return err
	})
	return all, err
}

func (f finder) computeCoverage(m Marked, rows []assess.Row) (Coverage, error) {
	c := Coverage{Marked: m, determined: slices.Clone(m.Spans), items: make([]listedItem, 0, len(rows))}
	var hasDocumentGrade, hasElementLengths bool
	for _, row := range rows {
		j := f.set.Judgment(row)
		isGraded, isDocument := j.Grade >= 0, j.Item.Path == "" && !j.Item.IsPassage()
		hasDocumentGrade = hasDocumentGrade || isDocument && isGraded
		hasElementLengths = hasElementLengths || j.Item.Path != "" && f.set.Details(row).Characters > 0
		if isGraded && j.Item.IsPassage() && f.set.Parts().Highlights {
			c.IsComplete = true
			continue
		}
		span, err := c.getDocumentSpan(), error(nil)
		if j.Item.IsPassage() {
			span = j.Item.Span()
		} else if !isDocument {
			span, err = f.outline.Span(j.Item)
		}
		if err != nil && (!isGraded || elements.IsUnavailable(err)) {
			continue // text that cannot be located is not compared
		} else if err != nil {
			return c, fmt.Errorf("%s: %w", f.set.Place(row), err)
		}
		if isGraded && !f.set.Scale().Relevant(j.Grade) {
			c.determined.Add(span)
		}
		if isGraded || !isDocument {
			c.items = append(c.items, listedItem{span, isGraded})
		}
	}
	// Elements that were derived from highlights are listed only where they hold marked text.
	c.IsComplete = c.IsComplete || hasDocumentGrade && hasElementLengths
	return c, nil
}

// getDocumentSpan returns the whole text, which is unbounded if its length is unknown.
func (c *Coverage) getDocumentSpan() overlap.Interval {
	return overlap.Interval{End: cmp.Or(c.Characters, math.MaxInt32)}
}

// findJudgedText returns the text that c judged. The unmarked rest of a partly relevant
// item is judged, except inside a smaller item that c or other lists and c did not grade.
func (c *Coverage) findJudgedText(other *Coverage) overlap.Set {
	items := slices.Grow(slices.Clone(c.items), 1)
	if c.IsComplete {
		items = append(items, listedItem{c.getDocumentSpan(), true})
	} else {
		for index, item := range other.items {
			// An item that c lists too adds nothing.
			if index >= len(c.items) || c.items[index].span != item.span {
				items = append(items, listedItem{span: item.span})
			}
		}
	}
	judged := slices.Clone(c.determined)
	if !slices.ContainsFunc(items, func(item listedItem) bool { return !item.isGraded }) {
		for _, item := range items {
			judged.Add(item.span)
		}
		return judged
	}
	// The innermost item decides, and a graded one precedes an ungraded one of equal length.
	sortKey := func(item listedItem) int64 {
		if item.isGraded {
			return 2 * int64(item.span.Len())
		}
		return 2*int64(item.span.Len()) + 1
	}
	slices.SortFunc(items, func(a, b listedItem) int {
		return cmp.Or(cmp.Compare(sortKey(a), sortKey(b)), cmp.Compare(a.span.Start, b.span.Start))
	})
	var visited overlap.Set
	for _, item := range items {
		if item.isGraded {
			for _, part := range visited.Missing(item.span) {
				judged.Add(part)
			}
		}
		visited.Add(item.span)
	}
	return judged
}

// FindCommonText returns the text of a document that both a and b judged.
func FindCommonText(a, b *Coverage) overlap.Set {
	return a.findJudgedText(b).Intersect(b.findJudgedText(a))
}
