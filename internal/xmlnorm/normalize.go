// Package xmlnorm rewrites XML so that a parser which ignores the DTD reads what XML 1.0
// specifies. It expands declared entities, normalizes line ends and attribute values, and
// adds default attributes. It is no well-formedness check: malformed markup outside
// entities is copied, for the parser to report.
package xmlnorm

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits of entity expansion.
const (
	// MaxDepth is the deepest nesting of entities.
	MaxDepth = 16
	// MaxGrowth is the factor by which a document may grow, plus 1 MiB.
	MaxGrowth = 10
	// MaxBytes is the size that a document may grow to.
	MaxBytes = 256 << 20
)

// ErrLimit means that entity expansion exceeds [MaxDepth], [MaxGrowth] or [MaxBytes].
var ErrLimit = fmt.Errorf("entities expand past the limit of %d times the document's size, or %d levels", MaxGrowth, MaxDepth)

func computeBudget(size int) int { return min(MaxBytes, MaxGrowth*size+1<<20) }

// Error is an error at a line of the markup, counted from 1.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// NormalizeDocument is [Normalize] with the document's own internal subset.
func NormalizeDocument(markup string) (string, error) {
	dtd, err := ParseDoctype(FindDoctype(markup))
	if err != nil {
		return "", &Error{Line: 1, Err: err}
	}
	return Normalize(markup, dtd, nil)
}

// Normalize rewrites markup with the declarations of the internal subset, and the entities
// of the external one. Either may be nil. References to undeclared entities are copied.
// Each tag stays on its line. An error has the type [*Error].
func Normalize(markup string, internal, external *DTD) (string, error) {
	markup = NormalizeLineEnds(markup)
	n := &normalizer{internal: cmp.Or(internal, &DTD{}), external: external, budget: computeBudget(len(markup))}
	n.out = make([]byte, 0, len(markup)+len(markup)/8)
	if err := n.writeContent(markup, "", 0); err != nil {
		return "", &Error{Line: 1 + strings.Count(markup[:n.offset], "\n"), Err: err}
	}
	return string(n.out), nil
}

type normalizer struct {
	internal, external *DTD
	out                []byte
	// budget is the limit of len(out). Each expansion lowers it, so that empty entities and
	// discarded text count too.
	budget int
	// offset is that of the current tag or reference in the document.
	offset int
}

// findReplacement returns the replacement text of a declared entity that is referred to at depth.
func (n *normalizer) findReplacement(name string, depth int) (text string, isDeclared bool, err error) {
	e, isDeclared := n.internal.findEntity(name)
	if !isDeclared {
		e, isDeclared = n.external.findEntity(name)
	}
	if !isDeclared {
		return "", false, nil
	}
	if e.isExternal {
		return "", true, fmt.Errorf("&%s; is an external entity, which xrel does not read: put its text in the document", name)
	}
	n.budget--
	if depth >= MaxDepth || len(n.out) > n.budget {
		return "", true, ErrLimit
	}
	return e.text, true, nil
}

func newMalformedEntityError(name, cause string) error {
	return fmt.Errorf("the replacement text of &%s; is not well-formed: %s", name, cause)
}

// writeContent writes the document (depth 0), or the replacement text of the entity entityName.
func (n *normalizer) writeContent(text, entityName string, depth int) error {
	openCount := 0
	for offset := 0; offset < len(text); {
		if depth == 0 {
			n.offset = offset
		}
		rest := text[offset:]
		var length int
		var err error
		switch {
		case rest[0] == '&':
			length, err = n.writeReference(rest, depth)
		case rest[0] != '<':
			length = n.writeCharacters(rest, depth)
		case strings.HasPrefix(rest, "<!"), strings.HasPrefix(rest, "<?"):
			length = n.writeNonElement(rest, depth)
		case strings.HasPrefix(rest, "</"):
			length = n.writeEndTag(rest, depth)
			openCount--
		default:
			length, err = n.writeStartTag(rest, depth)
			if !strings.HasSuffix(rest[:length], "/>") {
				openCount++
			}
		}
		switch {
		case err != nil:
			return err
		case len(n.out) > n.budget:
			return ErrLimit
		case depth > 0 && length == 0:
			return newMalformedEntityError(entityName, "in an entity value, write a literal < as &lt; and a literal & as &amp;")
		case depth > 0 && openCount < 0:
			return newMalformedEntityError(entityName, "it has an end tag without a start tag")
		case length == 0:
			n.out, length = append(n.out, rest[0]), 1
		}
		offset += length
	}
	if depth > 0 && openCount > 0 {
		return newMalformedEntityError(entityName, "it has a start tag without an end tag")
	}
	return nil
}

// The write methods below return the number of bytes consumed. They return 0, and write
// nothing, if text starts with malformed markup.

func (n *normalizer) writeReference(text string, depth int) (int, error) {
	name := ParseReference(text)
	if name == "" {
		return 0, nil
	}
	length := len(name) + 2
	replacement, isDeclared, err := n.findReplacement(name, depth)
	if err != nil {
		return 0, err
	}
	if !isDeclared {
		n.out = append(n.out, text[:length]...)
		return length, nil
	}
	return length, n.writeContent(replacement, name, depth+1)
}

func (n *normalizer) writeCharacters(text string, depth int) int {
	length := 0
	for length < len(text) && text[length] != '<' && text[length] != '&' {
		length++
	}
	if depth == 0 {
		n.out = append(n.out, text[:length]...)
	} else {
		n.writeEscaped(text[:length])
	}
	return length
}

// writeEscaped writes an entity's characters so that they add no line, are not normalized
// again, and cannot form "]]>" with adjacent text.
func (n *normalizer) writeEscaped(text string) {
	for _, c := range []byte(text) {
		switch c {
		case '\r', '\n', '<', '>', '&', ']':
			n.writeCharacterReference(c)
		default:
			n.out = append(n.out, c)
		}
	}
}

func (n *normalizer) writeCharacterReference(c byte) {
	n.out = append(strconv.AppendInt(append(n.out, "&#"...), int64(c), 10), ';')
}

var lineJoiner = strings.NewReplacer("\n", " ", "\r", " ")

// writeMarkup copies markup that is not character data. That of an entity adds no line.
func (n *normalizer) writeMarkup(markup string, depth int) {
	if depth > 0 {
		markup = lineJoiner.Replace(markup)
	}
	n.out = append(n.out, markup...)
}

func (n *normalizer) writeNonElement(text string, depth int) int {
	length := MeasureNonElement(text)
	switch {
	case length < 0 && depth > 0:
		return 0
	case length < 0:
		length = len(text) // a search from each later < would take quadratic time
	case depth > 0 && strings.HasPrefix(text, cdataStart):
		n.writeEscaped(text[len(cdataStart) : length-len("]]>")])
		return length
	}
	n.writeMarkup(text[:length], depth)
	return length
}

func (n *normalizer) writeEndTag(text string, depth int) int {
	_, rest := cutName(text[len("</"):])
	rest, isClosed := strings.CutPrefix(trimLeadingSpace(rest), ">")
	if !isClosed {
		return 0
	}
	n.writeMarkup(text[:len(text)-len(rest)], depth)
	return len(text) - len(rest)
}

func (n *normalizer) writeStartTag(text string, depth int) (int, error) {
	element, rest := cutName(text[1:])
	if element == "" {
		return 0, nil
	}
	tagStart := len(n.out)
	n.out = append(n.out, text[:1+len(element)]...)
	list := n.internal.attributes[element]
	var isSpecified map[string]bool
	if list != nil {
		isSpecified = map[string]bool{}
	}
	for {
		name, afterName := cutName(trimLeadingSpace(rest))
		if name == "" {
			break
		}
		afterEquals, hasEquals := strings.CutPrefix(trimLeadingSpace(afterName), "=")
		quoted := trimLeadingSpace(afterEquals)
		literal, afterLiteral, hasLiteral := cutLiteral(quoted)
		if !hasEquals || !hasLiteral || strings.Contains(literal, "<") {
			n.out = n.out[:tagStart]
			return 0, nil
		}
		n.writeMarkup(rest[:len(rest)-len(quoted)], depth)
		if err := n.writeAttributeValue(literal, quoted[0], list != nil && list.isTokenized[name], depth); err != nil {
			return 0, err
		}
		if depth == 0 {
			n.out = append(n.out, strings.Repeat("\n", strings.Count(literal, "\n"))...)
		}
		if list != nil {
			isSpecified[name] = true
		}
		rest = afterLiteral
	}
	afterTag, isClosed := strings.CutPrefix(strings.TrimPrefix(trimLeadingSpace(rest), "/"), ">")
	if !isClosed {
		n.out = n.out[:tagStart]
		return 0, nil
	}
	if err := n.writeDefaults(list, isSpecified); err != nil {
		return 0, err
	}
	n.writeMarkup(rest[:len(rest)-len(afterTag)], depth)
	return len(text) - len(afterTag), nil
}

func (n *normalizer) writeDefaults(list *attributeList, isSpecified map[string]bool) error {
	if list == nil {
		return nil
	}
	for _, d := range list.defaults {
		if isSpecified[d.name] {
			continue
		}
		n.out = append(n.out, " "+d.name+"="...)
		if err := n.writeAttributeValue(d.literal, '"', list.isTokenized[d.name], 0); err != nil {
			return err
		}
	}
	return nil
}

// writeAttributeValue writes the normalized value of literal between quotes (XML 1.0, 3.3.3).
func (n *normalizer) writeAttributeValue(literal string, quote byte, isTokenized bool, depth int) error {
	n.out = append(n.out, quote)
	start := len(n.out)
	if err := n.writeAttributeText(literal, quote, depth); err != nil {
		return err
	}
	if isTokenized {
		end := len(n.out)
		tokens := strings.FieldsFunc(string(n.out[start:]), func(r rune) bool { return r == ' ' })
		n.out = append(n.out[:start], strings.Join(tokens, " ")...)
		n.budget -= end - len(n.out)
	}
	n.out = append(n.out, quote)
	return nil
}

func (n *normalizer) writeAttributeText(text string, quote byte, depth int) error {
	for offset := 0; offset < len(text); offset++ {
		switch c := text[offset]; c {
		case '\t', '\n', '\r':
			n.out = append(n.out, ' ')
		case quote:
			n.writeCharacterReference(c)
		case '&':
			name := ParseReference(text[offset:])
			isExpanded, err := n.expandInAttribute(name, quote, depth)
			if err != nil {
				return err
			}
			if isExpanded {
				offset += len(name) + 1
			} else {
				n.out = append(n.out, c)
			}
		default:
			n.out = append(n.out, c)
		}
	}
	return nil
}

// expandInAttribute writes the character or the declared entity that name refers to.
func (n *normalizer) expandInAttribute(name string, quote byte, depth int) (isExpanded bool, err error) {
	if character, ok := DecodeCharacter(name); ok {
		if character < ' ' || character == '<' || character == '&' || character == rune(quote) {
			n.writeCharacterReference(byte(character))
		} else {
			n.out = utf8.AppendRune(n.out, character)
		}
		return true, nil
	}
	replacement, isDeclared, err := n.findReplacement(name, depth)
	if err != nil || !isDeclared {
		return false, err
	}
	if strings.Contains(replacement, "<") {
		return false, fmt.Errorf("&%s; is used in an attribute value, and its replacement text contains a <: write that as &lt;", name)
	}
	return true, n.writeAttributeText(replacement, quote, depth+1)
}
