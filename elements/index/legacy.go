package index

import (
	"context"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
)

// SelectText implements [elements.TextSelector]. The selection applies to [Index.Document],
// [Index.Outline] and [Index.ParseSelected]. Postings always describe the current text.
func (ix *Index) SelectText(_ context.Context, id string, matches func(text string) bool) (bool, error) {
	number, err := ix.Find(id)
	if err != nil {
		return false, err
	}
	var parser docs.Parser
	current, err := ix.Parse(&parser, number)
	if err != nil {
		return false, err
	}
	return ix.selection.Select(current.ID, current, parser.Markup, matches), nil
}

// ParseSelected is [Index.Parse], but returns the legacy text if [Index.SelectText] selected it.
func (ix *Index) ParseSelected(p *docs.Parser, number int) (*elements.Document, error) {
	id, err := ix.ID(number)
	if err != nil {
		return nil, err
	}
	legacy, ok := ix.selection.FindLegacy(id)
	if !ok {
		return ix.Parse(p, number)
	}
	doc, err := p.Parse(legacy)
	if err != nil {
		return nil, err
	}
	doc.ID = id
	return doc, nil
}
