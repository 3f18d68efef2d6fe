package elements

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/xrel/xrel/overlap"
)

// Documents finds documents by their id: in files, in an index or elsewhere.
type Documents interface {
	// Document returns the document, or an error that wraps [ErrNotFound].
	Document(ctx context.Context, id string) (*Document, error)
}

// TextSelector is a [Documents] that also has each document's legacy text: the text that
// xrel read from the same file before it followed XML 1.0 for entities and ISO-8859-1.
type TextSelector interface {
	// SelectText reports whether matches accepts the document's text or its legacy text. From
	// then on the collection returns the accepted one, with its elements, and offers no other.
	SelectText(ctx context.Context, id string, matches func(text string) bool) (bool, error)
}

// ErrNotFound means that a collection has no document with the id asked for.
var ErrNotFound = errors.New("no such document")

// Document is a text and the elements that structure it.
type Document struct {
	ID string
	// Text is all text inside the root element, with white space kept, entities
	// expanded and line ends as "\n". Offsets count its code points from 0.
	Text string
	// Elements are in document order, so the root is the first.
	Elements []Element
}

// Element is an element of a [Document].
type Element struct {
	Tag string
	// Attributes is the rest of the start tag, as written; see [Element.Attrs].
	Attributes string
	// Position counts the siblings with the same tag, from 1.
	Position int32
	// Parent is the place of the enclosing element, or -1 for the root. The
	// element's descendants fill the places after its own and before Next.
	Parent, Next int32
	// Start and End are the bytes of the document's text that the element holds.
	Start, End int32
	// Offset and Length are the same in code points.
	Offset, Length int32
}

// Span returns the element's characters.
func (e Element) Span() overlap.Interval {
	return overlap.Interval{Start: int(e.Offset), End: int(e.Offset + e.Length)}
}

// Children yields the places of the children of the element at i.
func (d *Document) Children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := i + 1; child < int(d.Elements[i].Next) && yield(child); {
			child = int(d.Elements[child].Next)
		}
	}
}

// Path returns the path of the element at i.
func (d *Document) Path(i int) Path {
	line := make([]int, 0, 32)
	for ; i >= 0; i = int(d.Elements[i].Parent) {
		line = append(line, i)
	}
	path := make([]byte, 0, 512)
	for _, at := range slices.Backward(line) {
		path = AppendStep(path, d.Elements[at].Tag, int(d.Elements[at].Position))
	}
	return Path(path)
}

// Find returns the place of the element with the given path. The empty path is
// the root.
func (d *Document) Find(path Path) (i int, ok bool) {
	if len(d.Elements) == 0 || path == "" {
		return 0, len(d.Elements) > 0
	}
	first, end := 0, 1 // the places of the candidates for the next step
	for step := range strings.SplitSeq(string(path[1:]), "/") {
		tag, position, err := parseStep(step, false)
		i = first
		for i < end && (d.Elements[i].Tag != tag || int(d.Elements[i].Position) != position) {
			i = int(d.Elements[i].Next)
		}
		if err != nil || i >= end {
			return 0, false
		}
		first, end = i+1, int(d.Elements[i].Next)
	}
	return i, true
}

// TextOf returns the text of the element at i.
func (d *Document) TextOf(i int) string { return d.Text[d.Elements[i].Start:d.Elements[i].End] }

// HasOwnText reports whether the element at i holds text, other than white space,
// outside its children.
func (d *Document) HasOwnText(i int) bool {
	from := d.Elements[i].Start
	for child := range d.Children(i) {
		if strings.TrimSpace(d.Text[from:d.Elements[child].Start]) != "" {
			return true
		}
		from = d.Elements[child].End
	}
	return strings.TrimSpace(d.Text[from:d.Elements[i].End]) != ""
}
