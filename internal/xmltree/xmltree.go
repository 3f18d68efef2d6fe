// Package xmltree parses small XML files (assessments, topics, runs) into
// xmlquery trees whose nodes know their line.
package xmltree

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// MaxBytes is the largest text that Parse takes. Its tree is about ten times
// as large.
const MaxBytes = 256 << 20

// Parse returns the document node of text, which is already UTF-8 whatever its
// declaration says. It applies the internal subset, and reads no other file.
func Parse(name, text string) (*xmlquery.Node, error) {
	if len(text) > MaxBytes {
		return nil, input.Errorf(name, 0, "larger than the limit of %d MiB for this kind of XML file: split it", MaxBytes>>20)
	}
	text, err := xmlnorm.NormalizeDocument(text)
	if located, ok := errors.AsType[*xmlnorm.Error](err); ok {
		return nil, &input.Error{File: name, Line: located.Line, Err: err}
	}
	doc, err := xmlquery.ParseWithOptions(strings.NewReader(text), xmlquery.ParserOptions{
		WithLineNumbers: true,
		Decoder: &xmlquery.DecoderOptions{
			Strict:        true,
			Entity:        xml.HTMLEntity,
			CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil },
		},
	})
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, input.Errorf(name, syntax.Line, "malformed XML: %s", syntax.Msg)
	} else if err != nil {
		return nil, input.Errorf(name, 0, "malformed XML: %s", strings.TrimPrefix(err.Error(), "xmlquery: "))
	}
	return doc, nil
}

// Children yields the child elements of n.
func Children(n *xmlquery.Node) iter.Seq[*xmlquery.Node] {
	return func(yield func(*xmlquery.Node) bool) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == xmlquery.ElementNode && !yield(child) {
				return
			}
		}
	}
}

// Is reports whether an element has the given name, which is a [words.Key].
func Is(n *xmlquery.Node, key string) bool { return n.Data == key || words.Key(n.Data) == key }

// Attr returns the trimmed value of the first attribute of n whose name is one
// of the keys (see [words.Key]), or "".
func Attr(n *xmlquery.Node, keys ...string) string {
	for _, attr := range n.Attr {
		if slices.Contains(keys, words.Key(attr.Name.Local)) {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}
