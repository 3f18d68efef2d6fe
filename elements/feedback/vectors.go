package feedback

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/overlap"
)

// termVector has the terms of one item, each with its count as its weight.
type termVector struct {
	terms  []weightedTerm
	weight float64
}

// vectorReader reads the terms of items. It is not safe for concurrent use.
type vectorReader struct {
	collection search.Collection
	counter    termCounter
	parser     docs.Parser
	blocks     *docs.Blocks

	excludedTerms []string
	vectors       []termVector
}

// readVectors returns a vector for each relevant item that has a term of its own, without the
// terms that clauses exclude.
func (r *vectorReader) readVectors(ctx context.Context, items []Item, clauses []search.Clause) ([]termVector, error) {
	if r.counter.analyzer == nil || r.counter.words.Len() > maxCachedTerms {
		r.counter = termCounter{analyzer: r.collection.Analyzer()}
	}
	r.vectors, r.excludedTerms = nil, nil
	for _, clause := range clauses {
		if term, ok := getPlainTerm(clause); ok && isExcluded(clause) {
			r.excludedTerms = append(r.excludedTerms, term)
		}
	}
	itemsByDocument := map[string][]Item{}
	for _, item := range items {
		itemsByDocument[item.Document] = append(itemsByDocument[item.Document], item)
	}
	maps.DeleteFunc(itemsByDocument, func(_ string, items []Item) bool {
		return !slices.ContainsFunc(items, func(item Item) bool { return item.Weight > 0 })
	})
	err := r.readDocuments(ctx, itemsByDocument)
	return r.vectors, err
}

// readDocuments reads in the order of the ids, so that both engines add weights in one order.
func (r *vectorReader) readDocuments(ctx context.Context, itemsByDocument map[string][]Item) error {
	ids := slices.Sorted(maps.Keys(itemsByDocument))
	ix, err := r.collection.GetIndex()
	if errors.Is(err, errors.ErrUnsupported) {
		return r.collection.Visit(ctx, ids, func(doc *docs.Parsed) error { return r.readWholeDocument(doc, itemsByDocument[doc.ID]) })
	}
	if err != nil {
		return err
	}
	if r.blocks == nil {
		r.blocks = docs.NewBlocks(ix.Layout)
	}
	for _, id := range ids {
		if err := errors.Join(ctx.Err(), r.readStoredDocument(ctx, ix, id, itemsByDocument[id])); err != nil {
			return err
		}
	}
	return nil
}

func (r *vectorReader) readStoredDocument(ctx context.Context, ix *index.Index, id string, items []Item) error {
	number, err := ix.Find(id)
	if err != nil {
		return err
	}
	fragments, err := ix.GetFragments(number)
	if err != nil {
		return err
	}
	if fragments != nil {
		return r.readFragments(fragments, items, func() (*elements.Document, error) { return ix.Outline(ctx, id) })
	}
	if _, err := ix.ParseSelected(&r.parser, number); err != nil {
		return err
	}
	return r.readWholeDocument(r.blocks.Apply(&r.parser), items)
}

func (r *vectorReader) readWholeDocument(doc *docs.Parsed, items []Item) error {
	ownRanges, err := findOwnRanges(items, func() (*elements.Document, error) { return doc.Document, nil })
	for i, ranges := range ownRanges {
		for _, span := range ranges {
			r.counter.countSpan(doc, span)
		}
		r.appendVector(items[i].Weight)
	}
	return err
}

// readFragments parses only the parts of a large document that hold the items.
func (r *vectorReader) readFragments(fragments *index.Fragments, items []Item, getOutline func() (*elements.Document, error)) error {
	ownRanges, err := findOwnRanges(items, getOutline)
	if err != nil {
		return err
	}
	var loaded index.FragmentRange
	var parsed *docs.Parsed
	var offset int
	for i, ranges := range ownRanges {
		for _, span := range ranges {
			if needed := fragments.FindSpan(span.Start, span.End-span.Start); needed.First < loaded.First || needed.End > loaded.End {
				if _, offset, err = fragments.Parse(&r.parser, needed); err != nil {
					r.counter.takeTerms(nil)
					return err
				}
				parsed, loaded = r.blocks.Apply(&r.parser), needed
			}
			r.counter.countSpan(parsed, overlap.Interval{Start: span.Start - offset, End: span.End - offset})
		}
		r.appendVector(items[i].Weight)
	}
	return nil
}

func (r *vectorReader) appendVector(weight float64) {
	if terms := r.counter.takeTerms(r.excludedTerms); len(terms) > 0 {
		r.vectors = append(r.vectors, termVector{terms, weight})
	}
}
