package elements

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/xrel/xrel/overlap"
)

// Outliner is a [Documents] that can give a document's elements without its text,
// which is quicker.
type Outliner interface {
	Outline(ctx context.Context, id string) (*Document, error)
}

// ErrNoDocuments is wrapped by the errors for what only the documents could tell.
var ErrNoDocuments = errors.New("no documents were given")

// IsUnavailable reports whether an error only says that a document is not at hand.
func IsUnavailable(err error) bool {
	return errors.Is(err, ErrNoDocuments) || errors.Is(err, ErrNotFound)
}

// Outline finds the characters of the items of one document, which it fetches when
// that is first needed.
type Outline struct {
	id string
	// Document returns the document, perhaps without its text.
	Document func() (*Document, error)
}

// NewOutline returns the outline of a document. documents may be nil.
func NewOutline(ctx context.Context, documents Documents, id string) *Outline {
	return &Outline{id, sync.OnceValues(func() (*Document, error) {
		if documents == nil {
			return nil, fmt.Errorf("the characters of the document %s are needed: %w", id, ErrNoDocuments)
		} else if outliner, ok := documents.(Outliner); ok {
			return outliner.Outline(ctx, id)
		}
		return documents.Document(ctx, id)
	})}
}

// Span returns an item's characters: its own offset and length if it has them.
func (o *Outline) Span(it Item) (overlap.Interval, error) {
	if it.Length > 0 {
		return it.Span(), nil
	}
	doc, err := o.Document()
	if err != nil {
		return overlap.Interval{}, err
	}
	at, ok := doc.Find(it.Path)
	if !ok {
		return overlap.Interval{}, fmt.Errorf("the document %s has no element %s", o.id, it.Path)
	}
	return doc.Elements[at].Span(), nil
}
