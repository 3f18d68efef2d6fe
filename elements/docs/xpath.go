package docs

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
)

// XPath is an XPath 1.0 expression. A relative one starts at the root element, and
// a bare name finds that element at any depth. Names match as they are written,
// with their prefix and whatever their namespace.
type XPath struct{ written, source string }

// CompileXPath checks an expression.
func CompileXPath(expression string) (*XPath, error) {
	x := &XPath{expression, expression}
	if isName(expression) {
		x.source = "descendant-or-self::" + expression
	}
	// The compiler stops at the first thing that it cannot read, unless brackets
	// make it go on.
	_, bare := xpath.Compile(x.source)
	_, enclosed := xpath.Compile("boolean(" + x.source + ")")
	if err := cmp.Or(bare, enclosed); err != nil {
		return nil, ErrInvalidXPath.Errorf("%s is not an XPath expression: %w", words.Quote(expression), err)
	}
	return x, nil
}

func (x *XPath) String() string { return x.written }

// Match is something that an expression selects.
type Match struct {
	// Element is the place of the element that it is or belongs to; -1 for a value
	// that the expression computed, such as a count.
	Element int
	// Value is its text.
	Value string
}

// Select returns what the expression selects in a document.
func (x *XPath) Select(doc *elements.Document) (matches []Match, err error) {
	defer func() {
		// The library reports a function with the wrong arguments by panicking.
		if cause := recover(); cause != nil {
			err = ErrInvalidXPath.Errorf("cannot evaluate %s: %v", words.Quote(x.written), cause)
		}
	}()
	top, places := treeOf(doc)
	start := xmlquery.CreateXPathNavigator(top)
	start.MoveToChild()
	// A compiled expression has state, so each evaluation gets its own.
	result := xpath.MustCompile(x.source).Evaluate(start)
	nodes, isNodes := result.(*xpath.NodeIterator)
	if !isNodes {
		return []Match{{-1, fmt.Sprint(result)}}, nil
	}
	for nodes.MoveNext() {
		at := nodes.Current().(*xmlquery.NodeNavigator)
		node := at.Current()
		if node.Type == xmlquery.TextNode {
			node = node.Parent
		}
		m := Match{places[node], ""}
		if m.Value = doc.TextOf(m.Element); at.NodeType() == xpath.AttributeNode || at.NodeType() == xpath.TextNode {
			m.Value = at.Value()
		}
		matches = append(matches, m)
	}
	return matches, nil
}

// Text returns a copy of the text of the first match, or "".
func (x *XPath) Text(doc *elements.Document) (string, error) {
	matches, err := x.Select(doc)
	if len(matches) == 0 {
		return "", err
	}
	return strings.Clone(matches[0].Value), nil
}

// treeOf returns a document as xmlquery's nodes, and the place of each element.
func treeOf(doc *elements.Document) (top *xmlquery.Node, places map[*xmlquery.Node]int) {
	top, places = &xmlquery.Node{Type: xmlquery.DocumentNode}, make(map[*xmlquery.Node]int, len(doc.Elements))
	nodes := make([]xmlquery.Node, len(doc.Elements))
	xmlquery.AddChild(top, &nodes[0])
	for i, e := range doc.Elements {
		n := &nodes[i]
		places[n], n.Type, n.Data = i, xmlquery.ElementNode, e.Tag
		if prefix, name, ok := strings.Cut(e.Tag, ":"); ok {
			n.Prefix, n.Data = prefix, name
		}
		for name, value := range e.Attrs() {
			xmlquery.AddAttr(n, name, value)
		}
		addText := func(from, to int32) {
			if from < to {
				xmlquery.AddChild(n, &xmlquery.Node{Type: xmlquery.TextNode, Data: doc.Text[from:to]})
			}
		}
		from := e.Start
		for child := range doc.Children(i) {
			addText(from, doc.Elements[child].Start)
			xmlquery.AddChild(n, &nodes[child])
			from = doc.Elements[child].End
		}
		addText(from, e.End)
	}
	return top, places
}
