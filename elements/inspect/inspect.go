// Package inspect reads an embedded index's statistics, terms, postings and documents.
package inspect

import (
	"cmp"
	"context"
	"slices"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/diag"
)

// Options say what to read beside the index's statistics.
type Options struct {
	// Terms are texts, each of whose words is looked up.
	Terms []string
	// Document is the id of a document to read, or "".
	Document string
	// XPath, unless it is nil, selects in the Document, or in all documents if that is "".
	XPath *docs.XPath
	// Verify checks the whole index against its checksums.
	Verify bool
}

// Result stays valid until the index is closed.
type Result struct {
	Options Options
	Summary index.Summary
	// Stemmer is the stemmer's name, or "stem classes".
	Stemmer       string
	StopwordCount int
	// Tags are sorted by descending number of units, and then of elements.
	Tags  []Tag
	Terms []Term
	// Document is nil unless Options has a Document and no XPath.
	Document *Document
	// Matches are what the XPath selects.
	Matches  []Match
	Warnings []diag.Warning
}

// Layout says how a tag affects the words around and inside it.
type Layout string

// The layouts. With ByUse, the markup around each element decides.
const (
	Inline  Layout = "inline"
	Block   Layout = "block"
	Skipped Layout = "skipped"
	ByUse   Layout = "by use"
)

// Tag describes the elements with one tag.
type Tag struct {
	index.Tag
	Layout Layout
	// Field is the field that the tag's text belongs to, or "".
	Field string
}

// ReadIndex returns the statistics of ix, and what opts ask for.
func ReadIndex(ctx context.Context, ix *index.Index, opts Options) (result *Result, err error) {
	result = &Result{Options: opts, Summary: ix.Summary, Stemmer: ix.Analysis.Stemmer, StopwordCount: len(ix.Analysis.Stopwords), Tags: listTags(ix)}
	if ix.Analysis.Classes != nil {
		result.Stemmer = "stem classes"
	}
	if result.Terms, err = readTerms(ctx, ix, opts.Terms); err != nil {
		return nil, err
	}
	switch {
	case opts.XPath != nil:
		result.Matches, err = selectMatches(ctx, ix, opts.Document, opts.XPath)
	case opts.Document != "":
		result.Document, err = readDocument(ix, opts.Document)
	}
	if err != nil {
		return nil, err
	}
	if !opts.Verify {
		return result, nil
	}
	if err := ix.Verify(); err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, diag.Status.Warnf("The whole index matches its checksums."))
	return result, nil
}

func listTags(ix *index.Index) []Tag {
	fieldByTag, layoutByTag := map[string]string{}, map[string]Layout{}
	for _, field := range ix.Fields {
		for _, tag := range field.Tags {
			fieldByTag[tag] = field.Name
		}
	}
	setLayout := func(tags []string, layout Layout) {
		for _, tag := range tags {
			layoutByTag[tag] = layout
		}
	}
	setLayout(ix.Layout.Inline, Inline)
	setLayout(ix.Layout.Block, Block)
	setLayout(ix.Layout.Skip, Skipped)
	tags := make([]Tag, len(ix.Tags))
	for i, tag := range ix.Tags {
		tags[i] = Tag{Tag: tag, Layout: cmp.Or(layoutByTag[tag.Name], ByUse), Field: fieldByTag[tag.Name]}
	}
	slices.SortStableFunc(tags, func(a, b Tag) int { return cmp.Or(b.Units-a.Units, b.Elements-a.Elements) })
	return tags
}
