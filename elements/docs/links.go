package docs

import (
	"html"
	"iter"
	"strings"
)

// hrefAttribute locates the value of an element's href in the markup.
type hrefAttribute struct{ element, start, end int32 }

// isHref reports whether name is href in any letter case, with or without a namespace prefix.
func isHref(name string) bool {
	const href = "href"
	prefixLength := len(name) - len(href)
	return prefixLength >= 0 && strings.EqualFold(name[prefixLength:], href) &&
		(prefixLength == 0 || strings.IndexByte(name, ':') == prefixLength-1)
}

// recordHref records the value from start up to end for the element whose start tag is being
// read, unless that has an href already.
func (p *Parser) recordHref(start, end int) {
	element := int32(len(p.tree.Elements))
	if len(p.hrefs) == 0 || p.hrefs[len(p.hrefs)-1].element != element {
		p.hrefs = append(p.hrefs, hrefAttribute{element, int32(start), int32(end)})
	}
}

// Links yields the index and the first href of each element of the last document that has one.
func (p *Parser) Links() iter.Seq2[int, string] {
	if p.Lenient {
		return p.findLenientLinks
	}
	return func(yield func(int, string) bool) {
		for _, href := range p.hrefs {
			if !yield(int(href.element), html.UnescapeString(p.Text[href.start:href.end])) {
				return
			}
		}
	}
}

// findLenientLinks is [Parser.Links] for SGML, whose attributes the parser does not split.
func (p *Parser) findLenientLinks(yield func(int, string) bool) {
	for index := range p.doc.Elements {
		for name, value := range p.doc.Elements[index].Attrs() {
			if !isHref(name) {
				continue
			}
			if !yield(index, value) {
				return
			}
			break
		}
	}
}
