package docs

import (
	"unsafe"

	"github.com/xrel/xrel/elements"
)

// TagOffsets finds the start tags of a document's elements in its markup.
type TagOffsets struct {
	elements []elements.Element
	markup   uintptr
}

// GetTagOffsets returns the offsets in p.Text of the last document's start tags. They are valid
// until the next document is parsed.
func (p *Parser) GetTagOffsets() TagOffsets {
	// Each element's Tag is a substring of the markup, so the parser need not record offsets.
	offsets := TagOffsets{p.doc.Elements, getAddress(p.Text)}
	if rootOffset := offsets.At(0); rootOffset >= 0 && rootOffset < len(p.Text) {
		return offsets
	}
	// [Parser.Read] copied the markup after parsing, to append the legacy markup.
	var again Parser
	doc, _ := again.Parse(p.Markup) // it has been parsed before
	return TagOffsets{doc.Elements, offsets.markup}
}

// At returns the byte offset of the < that starts an element.
func (o TagOffsets) At(element int) int { return int(getAddress(o.elements[element].Tag)-o.markup) - 1 }

func getAddress(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }
