// Package docs reads collections of documents: XML with no schema, TREC's <DOC>
// files, HTML pages, JSON Lines, tables, SMART records and text, in files, directories and
// archives. Each [Format] is declared in the registry, and read in a file of its own.
//
// A [Source] is one document's markup. Walking a collection yields sources one
// after another, and a [Parser] on each core turns them into documents.
package docs

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/swar"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// MaxBytes is the size of the largest document.
const MaxBytes = 256 << 20

// minPresizedBytes is the size from which a document's elements are allocated at once, from an
// estimate of their number.
const minPresizedBytes = 1 << 20

// Markup is a document as it is stored: it needs no DTD. Indexes store offsets beside it, so
// the text and the tree that [Parser.Parse] returns for it are part of their format.
type Markup struct {
	Text string
	// Lenient marks SGML, in which a stray < or & is text and end tags may be missing.
	Lenient bool
}

// Parser parses documents. It reuses its memory, so a document is valid until the
// next is parsed. The zero Parser is ready to use.
type Parser struct {
	// Tags numbers the tags of all documents so far, and TagIDs has that number for
	// each element of the last.
	Tags   intern.Table
	TagIDs []int32
	// Unknown lists the entities of the last document that nothing defines. Each
	// reads as one replacement character.
	Unknown []string

	Markup
	tree     elements.TreeBuilder
	tagCache tagCache
	hrefs    []hrefAttribute
	text     []byte
	chars    int // code points in text
	doctype  string
	doc      elements.Document

	// needsNormalization is true if an attribute value of the last document is not in
	// normalized form. attributeEntities lists the entities that those values refer to.
	needsNormalization bool
	attributeEntities  []string
	subset             *internalSubset // of the last document that had to be normalized
	legacyParser       *Parser
}

// syntaxError is a fault at a byte of the markup.
type syntaxError struct {
	at    int
	cause string
}

func (e *syntaxError) Error() string { return e.cause }

func faultf(at int, format string, args ...any) error {
	return &syntaxError{at, fmt.Sprintf(format, args...)}
}

// Parse returns the document that some markup holds, without an id.
func (p *Parser) Parse(m Markup) (*elements.Document, error) {
	p.tree.Reset()
	p.Markup, p.text, p.chars, p.doctype = m, p.text[:0], 0, ""
	p.TagIDs, p.Unknown, p.hrefs = p.TagIDs[:0], p.Unknown[:0], p.hrefs[:0]
	p.needsNormalization, p.attributeEntities = false, p.attributeEntities[:0]
	src := m.Text
	if len(src) > MaxBytes {
		return nil, ErrUnsplitRecords.Errorf("%w", faultf(0, "the document is larger than the limit of %d MiB", MaxBytes>>20))
	}
	p.text = bulk.Room(p.text, len(src)) // so that a large document is not copied as it grows
	if len(src) > minPresizedBytes {
		p.tree.Elements = bulk.Room(p.tree.Elements, min(strings.Count(src, "<")*9/16, len(src)/16))
	}
	for at := 0; at < len(src); {
		var err error
		switch {
		case src[at] == '<':
			at, err = p.markup(at)
		case strings.HasPrefix(src[at:], "\n<") && p.tree.Depth() > 0: // the most frequent text
			p.text = append(p.text, '\n')
			p.chars++
			at++
		default:
			at, err = p.characters(at)
		}
		if err != nil {
			return nil, err
		}
	}
	for p.tree.Depth() > 0 {
		if !p.Lenient {
			return nil, faultf(len(src), "the file ends before <%s> is closed", p.innermost())
		}
		p.tree.Close(len(p.text), p.chars)
	}
	if len(p.tree.Elements) == 0 {
		return nil, faultf(0, "there is no element")
	}
	p.doc = elements.Document{Text: bulk.String(p.text), Elements: p.tree.Elements}
	return &p.doc, nil
}

func (p *Parser) innermost() string { return p.tree.Elements[p.tree.OpenAt(p.tree.Depth())].Tag }

// characters reads text up to the next tag.
func (p *Parser) characters(at int) (next int, err error) {
	src := p.Text
	if p.tree.Depth() == 0 {
		next = at + indexOrLength(src[at:], '<')
		if stray := strings.TrimLeft(src[at:next], " \t\r\n\x1a"); stray != "" && !p.Lenient {
			return 0, faultf(next-len(stray), "text stands outside the root element")
		}
		return next, nil
	}
	for {
		switch at = p.copyPlainText(at); {
		case at == len(src) || src[at] == '<':
			return at, nil
		case src[at] == '&':
			if at, err = p.reference(at); err != nil {
				return 0, err
			}
		case src[at] == '\r':
			if at++; at == len(src) || src[at] != '\n' {
				p.write("\n")
			}
		default: // a run of non-ASCII bytes, or one byte near the end of the markup
			start := at
			at = skip(src, at+1, isNonASCII)
			p.write(src[start:at])
		}
	}
}

// copyPlainText copies the ASCII from index at up to a <, & or carriage return, and returns the
// index where it stopped. It may stop early in the last [swar.Width] bytes of the markup.
func (p *Parser) copyPlainText(at int) (next int) {
	src := p.Text[at:]
	if cap(p.text)-len(p.text) < len(src) {
		p.text = bulk.Room(p.text, len(src))
	}
	out, length := p.text[len(p.text):][:len(src)], 0
	for ; length <= len(src)-swar.Width; length += swar.Width {
		chunk := swar.Load(src[length : length+swar.Width])
		binary.LittleEndian.PutUint64(out[length:length+swar.Width], chunk)
		if special := chunk&swar.HighBits | swar.MatchByte(chunk, '<') | swar.MatchByte(chunk, '&') | swar.MatchByte(chunk, '\r'); special != 0 {
			length += swar.FindFirst(special)
			break
		}
	}
	p.text, p.chars = p.text[:len(p.text)+length], p.chars+length
	return at + length
}

func (p *Parser) write(text string) {
	p.text, p.chars = append(p.text, text...), p.chars+utf8.RuneCountInString(text)
}

// reference reads what starts with an ampersand.
func (p *Parser) reference(at int) (next int, err error) {
	name := xmlnorm.ParseReference(p.Text[at:])
	ok := name != ""
	text, known := builtinEntity(name)
	switch {
	case known:
	case ok && name[0] != '#':
		if text = string(utf8.RuneError); len(p.Unknown) < 1000 && !slices.Contains(p.Unknown, name) {
			p.Unknown = append(p.Unknown, name)
		}
	case p.Lenient:
		p.write("&")
		return at + 1, nil
	case ok:
		return 0, faultf(at, "&%s; is not a character", name)
	default:
		return 0, faultf(at, "an & starts no entity: write it as &amp;")
	}
	p.write(text)
	return at + len(name) + 2, nil
}

// markup reads what starts with an angle bracket.
func (p *Parser) markup(at int) (next int, err error) {
	switch rest := p.Text[at:]; {
	case len(rest) > 1 && rest[1] == '/':
		next, err = p.endTag(at)
	case len(rest) > 1 && (rest[1] == '!' || rest[1] == '?'):
		next, err = p.aside(at)
	default:
		next, err = p.startTag(at)
	}
	if err != nil && p.Lenient {
		if p.tree.Depth() > 0 {
			p.write("<")
		}
		return at + 1, nil
	}
	return next, err
}

// aside reads a comment, a CDATA section, a processing instruction or a DOCTYPE.
func (p *Parser) aside(at int) (next int, err error) {
	rest := p.Text[at:]
	n := xmlnorm.MeasureNonElement(rest)
	switch {
	case n < 0 && p.Lenient:
		return len(p.Text), nil // as browsers do; searching again from each < would take long
	case n < 0:
		return 0, faultf(at, "%s is never closed", words.Quote(rest[:min(len(rest), 9)]))
	case strings.HasPrefix(rest, "<![CDATA[") && p.tree.Depth() > 0:
		p.write(xmlnorm.NormalizeLineEnds(rest[len("<![CDATA[") : n-len("]]>")]))
	case strings.HasPrefix(rest, "<!DOCTYPE"):
		p.doctype = rest[:n]
	}
	return at + n, nil
}

// The classes of bytes in markup.
const (
	startsName = 1 << iota
	inName
	isSpace
	isNonASCII
)

var classOf = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c >= utf8.RuneSelf || c == '_' || c == ':' || 'a' <= c|0x20 && c|0x20 <= 'z':
			classes[c] = startsName | inName
		case '0' <= c && c <= '9' || c == '-' || c == '.':
			classes[c] = inName
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			classes[c] = isSpace
		}
		if c >= utf8.RuneSelf {
			classes[c] |= isNonASCII
		}
	}
	return classes
}()

// skip returns the first place from at whose byte is not of the class.
func skip(text string, at int, class uint8) int {
	for at < len(text) && classOf[text[at]]&class != 0 {
		at++
	}
	return at
}

func (p *Parser) startTag(at int) (next int, err error) {
	src := p.Text
	if at+1 == len(src) || classOf[src[at+1]]&startsName == 0 {
		return 0, faultf(at, "a < starts no tag: write it as &lt;")
	}
	key, keyLength := loadTagKey(src[at+1:])
	cached := &p.tagCache[key.getIndex()]
	isCached, nameEnd := keyLength > 0 && cached.key == key, at+1+keyLength
	if !isCached {
		nameEnd = skip(src, at+1, inName)
	}
	name := src[at+1 : nameEnd]
	end := nameEnd
	if end == len(src) || src[end] != '>' {
		if end, err = p.attributes(name, nameEnd); err != nil {
			return 0, err
		}
	}
	empty := src[end] == '/'
	if next = end + 1; empty {
		next++
	}
	switch depth := p.tree.Depth(); {
	case depth == 0 && len(p.tree.Elements) > 0 && p.Lenient:
		return next, nil
	case depth == 0 && len(p.tree.Elements) > 0:
		return 0, ErrUnsplitRecords.Errorf("%w", faultf(at, "<%s> is a second root element", name))
	case p.Lenient && (depth >= elements.MaxDepth/4 || depth > 0 && slices.Contains(voidTags, strings.ToLower(name))):
		empty = true // else tags that are never closed would nest without end
	case depth == elements.MaxDepth:
		return 0, faultf(at, "elements nest deeper than the limit of %s", words.Thousands(elements.MaxDepth))
	}
	id := cached.id
	if !isCached {
		if id, _ = p.Tags.ID(name); len(name) == keyLength {
			cached.key, cached.id = key, id
		}
	}
	p.TagIDs = append(p.TagIDs, id)
	if p.tree.Open(name, id, len(p.text), p.chars).Attributes = src[nameEnd:end]; empty {
		p.tree.Close(len(p.text), p.chars)
	}
	return next, nil
}

var voidTags = []string{"br", "hr", "img", "input", "meta", "link", "area", "base", "col", "embed", "param", "wbr"}

// attributes returns the place of the > or /> that ends a start tag.
func (p *Parser) attributes(tag string, at int) (end int, err error) {
	src := p.Text
	if p.Lenient {
		n := strings.IndexAny(src[at:], "<>")
		if n < 0 || src[at+n] == '<' {
			return 0, faultf(at, "the tag is never closed")
		} else if src[at+n-1] == '/' {
			n--
		}
		return at + n, nil
	}
	for {
		start := skip(src, at, isSpace)
		if start < len(src) && (src[start] == '>' || strings.HasPrefix(src[start:], "/>")) {
			return start, nil
		}
		nameEnd := skip(src, start, inName)
		equals := skip(src, nameEnd, isSpace)
		quote := skip(src, min(equals+1, len(src)), isSpace)
		if start == at || nameEnd == start || quote == len(src) || src[equals] != '=' || src[quote] != '"' && src[quote] != '\'' {
			return 0, faultf(start, `the tag <%s> is malformed: it needs name="value" for each attribute, and then >`, tag)
		}
		valueEnd := skipPlainValue(src, quote+1, src[quote])
		if valueEnd == len(src) || src[valueEnd] != src[quote] {
			valueEnd = quote + 1 + indexOrLength(src[quote+1:], src[quote])
			if valueEnd == len(src) || strings.IndexByte(src[quote+1:valueEnd], '<') >= 0 {
				return 0, faultf(quote, "the value of %s in <%s> is never closed, or holds a <", src[start:nameEnd], tag)
			}
			p.inspectAttributeValue(src[quote+1 : valueEnd])
		}
		if src[nameEnd-1]|0x20 == 'f' && isHref(src[start:nameEnd]) {
			p.recordHref(quote+1, valueEnd)
		}
		at = valueEnd + 1
	}
}

// skipPlainValue returns the first index from at whose byte is quote, <, & or a control
// character. It may stop early in the last [swar.Width] bytes of src.
func skipPlainValue(src string, at int, quote byte) int {
	for ; at+swar.Width <= len(src); at += swar.Width {
		chunk := swar.Load(src[at : at+swar.Width])
		if special := swar.MatchByte(chunk, quote) | swar.MatchByte(chunk, '<') | swar.MatchByte(chunk, '&') | swar.MatchBelow(chunk, ' '); special != 0 {
			return at + swar.FindFirst(special)
		}
	}
	return at
}

func (p *Parser) endTag(at int) (next int, err error) {
	src := p.Text
	if p.tree.Depth() > 0 {
		// Nearly every end tag is that of the innermost element, without white space.
		tag := p.innermost()
		if end := at + 2 + len(tag); end < len(src) && src[end] == '>' && src[at+2:end] == tag {
			p.tree.Close(len(p.text), p.chars)
			return end + 1, nil
		}
	}
	nameEnd := skip(src, at+2, inName)
	name, end := src[at+2:nameEnd], skip(src, nameEnd, isSpace)
	depth := p.tree.Depth()
	switch {
	case end == len(src) || src[end] != '>':
		return 0, faultf(at, "the end tag </%s is malformed", name)
	case depth > 0 && p.innermost() == name:
		p.tree.Close(len(p.text), p.chars)
	case p.Lenient:
		for depth > 0 && !strings.EqualFold(p.tree.Elements[p.tree.OpenAt(depth)].Tag, name) {
			depth--
		}
		for depth > 0 && p.tree.Depth() >= depth {
			p.tree.Close(len(p.text), p.chars)
		}
	case depth == 0:
		return 0, faultf(at, "</%s> closes nothing", name)
	default:
		return 0, faultf(at, "</%s> comes while <%s> is open", name, p.innermost())
	}
	return end + 1, nil
}
