package feedback

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/overlap"
)

// findOwnRanges returns for each relevant item of a document the ranges of code points that no
// shorter item covers. Of items with equal lengths, the one with the greatest weight has priority.
// getOutline is called only if an item is not a located element.
func findOwnRanges(items []Item, getOutline func() (*elements.Document, error)) ([][]overlap.Interval, error) {
	spans, err := findSpans(items, getOutline)
	if err != nil {
		return nil, err
	}
	order, boundaries := make([]int, len(items)), make([]int, 0, 2*len(items))
	for i, span := range spans {
		order[i], boundaries = i, append(boundaries, span.Start, span.End)
	}
	slices.Sort(boundaries)
	boundaries = slices.Compact(boundaries)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or((spans[a].End-spans[a].Start)-(spans[b].End-spans[b].Start), cmp.Compare(items[b].Weight, items[a].Weight))
	})
	ownRanges, isCovered := make([][]overlap.Interval, len(items)), make([]bool, len(boundaries))
	for _, i := range order {
		segment, _ := slices.BinarySearch(boundaries, spans[i].Start)
		for ; boundaries[segment] < spans[i].End; segment++ {
			if !isCovered[segment] && items[i].Weight > 0 {
				ownRanges[i] = append(ownRanges[i], overlap.Interval{Start: boundaries[segment], End: boundaries[segment+1]})
			}
			isCovered[segment] = true
		}
	}
	return ownRanges, nil
}

// findSpans gives an empty span to a non-relevant item that the document lacks.
func findSpans(items []Item, getOutline func() (*elements.Document, error)) (spans []overlap.Interval, err error) {
	var outline *elements.Document
	spans = make([]overlap.Interval, len(items))
	for i, item := range items {
		if item.Path != "" && item.Length > 0 {
			spans[i] = item.Span()
			continue
		}
		if outline == nil {
			if outline, err = getOutline(); err != nil {
				return nil, err
			}
		}
		if spans[i], err = findSpan(outline, item.Item); err != nil && item.Weight > 0 {
			return nil, err
		}
	}
	return spans, nil
}

func findSpan(doc *elements.Document, item elements.Item) (overlap.Interval, error) {
	if item.IsPassage() {
		if length := int(doc.Elements[0].Length); item.Offset < 0 || item.Offset+item.Length > length {
			return overlap.Interval{}, ErrInvalidItem.Errorf("the passage %s lies outside its document, which has %d characters", item, length)
		}
		return item.Span(), nil
	}
	element, ok := doc.Find(item.Path)
	if !ok {
		return overlap.Interval{}, ErrInvalidItem.Errorf("the document %s has no element %s", item.Document, item.Path)
	}
	return doc.Elements[element].Span(), nil
}
