package docs

import (
	"errors"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// Source is a document as a collection holds it.
type Source struct {
	// File and Line place the source, for messages.
	File string
	Line int
	// ID is the id that the document has, unless Inside is set: then it is the id
	// of last resort, and the document's content may give another.
	ID     string
	Inside bool
	// Format is that of the file; "" for a document of an index.
	Format Format

	markup  Markup
	isHTML  bool
	err     error  // in reading it
	doctype string // of the file that a record stands in
	path    string // within its folder or archive
	dtds    *dtdFiles
	idPath  *XPath
	// isNormalized is true for markup that xrel wrote, which must not be normalized again.
	isNormalized bool
}

// NewStoredSource returns the source of a document that an index holds. It keeps its id,
// and its markup byte for byte. file names the index in messages.
func NewStoredSource(file, id string, markup Markup) *Source {
	return &Source{File: file, ID: id, markup: markup, isNormalized: true}
}

// CanSplit reports whether [Collection.Record] could split the source into records.
func (s *Source) CanSplit() bool { return !s.isNormalized }

// Size returns the number of bytes of markup.
func (s *Source) Size() int { return len(s.markup.Text) }

// Read parses a source. Afterwards p.Markup is the form to store it in.
func (p *Parser) Read(s *Source) (*elements.Document, error) {
	if s.err != nil {
		return nil, s.err
	}
	doc, err := p.parseSource(s)
	if err == nil {
		doc.ID, err = s.identify(doc)
	}
	if fault, ok := errors.AsType[*syntaxError](err); ok {
		return nil, &input.Error{File: s.File, Line: s.Line + strings.Count(p.Text[:min(fault.at, len(p.Text))], "\n"), Err: err}
	} else if located, ok := errors.AsType[*xmlnorm.Error](err); ok {
		return nil, &input.Error{File: s.File, Line: s.Line + located.Line - 1, Err: err}
	} else if err != nil {
		return nil, &input.Error{File: s.File, Line: s.Line, Err: err}
	}
	return doc, nil
}

// identify returns a document's id: by the user's XPath, or for a record from its
// usual places.
func (s *Source) identify(doc *elements.Document) (string, error) {
	if s.idPath != nil {
		id, err := s.idPath.Text(doc)
		if id = strings.TrimSpace(id); id == "" && err == nil {
			err = ErrNoID.Errorf("the id expression %s finds no text in this document", words.Quote(s.idPath.String()))
		}
		return id, err
	}
	if !s.Inside {
		return s.ID, nil
	}
	isID := func(name string) bool {
		key := words.Key(name)
		return key == "docno" || key == "id" || key == "docid" || key == "xmlid"
	}
	for child := range doc.Children(0) {
		if text := strings.TrimSpace(doc.TextOf(child)); text != "" && isID(doc.Elements[child].Tag) {
			return strings.Clone(text), nil
		}
	}
	for name, value := range doc.Elements[0].Attrs() {
		if value = strings.TrimSpace(value); value != "" && isID(name) {
			return value, nil
		}
	}
	if s.markup.Lenient {
		return "", ErrNoID.Errorf("the <DOC> has no <DOCNO>")
	}
	return s.ID, nil
}
