package inspect

import (
	"cmp"
	"context"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
)

// Document is a stored document.
type Document struct {
	*elements.Document
	// TokenCount is the number of its indexed words.
	TokenCount int
}

// Match is a node or a value that an XPath expression selects. Only an element has a Path.
type Match struct {
	elements.Item
	Text string
}

func readDocument(ix *index.Index, id string) (*Document, error) {
	number, err := ix.Find(id)
	if err != nil {
		return nil, err
	}
	doc, parseErr := ix.Parse(new(docs.Parser), number)
	starts, startsErr := ix.Starts()
	if err := cmp.Or(parseErr, startsErr); err != nil {
		return nil, err
	}
	return &Document{Document: doc, TokenCount: int(starts[number+1] - starts[number])}, nil
}

// selectMatches evaluates expression in the document with an id, or in all if id is "".
func selectMatches(ctx context.Context, ix *index.Index, id string, expression *docs.XPath) (matches []Match, err error) {
	first, end := 0, ix.Documents
	if id != "" {
		if first, err = ix.Find(id); err != nil {
			return nil, err
		}
		end = first + 1
	}
	var parser docs.Parser
	for number := first; number < end; number++ {
		doc, err := ix.Parse(&parser, number)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		selected, err := expression.Select(doc)
		if err != nil {
			return nil, err
		}
		for _, node := range selected {
			match := Match{Document: doc.ID, Text: strings.Clone(node.Value)}
			if node.Element >= 0 {
				element := doc.Elements[node.Element]
				match.Path, match.Offset, match.Length = doc.Path(node.Element), int(element.Offset), int(element.Length)
			}
			matches = append(matches, match)
		}
	}
	return matches, nil
}
