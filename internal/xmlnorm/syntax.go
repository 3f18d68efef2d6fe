package xmlnorm

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	whitespace = " \t\r\n"
	// maxReferenceLength limits the search for the semicolon that ends a reference.
	maxReferenceLength = 64
	cdataStart         = "<![CDATA["
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NormalizeLineEnds replaces each CR LF pair and each other CR with LF (XML 1.0, 2.11).
func NormalizeLineEnds(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return lineEnds.Replace(text)
}

var attributeSpace = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// NormalizeAttributeSpace replaces each tab and line end in an attribute's literal with a space.
func NormalizeAttributeSpace(literal string) string {
	if !strings.ContainsFunc(literal, func(r rune) bool { return r < ' ' }) {
		return literal
	}
	return attributeSpace.Replace(literal)
}

func isNameByte(c byte) bool {
	return c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= ':' || c == '_' || c == '-' || c == '.'
}

// cutName splits text after the name that it starts with, which may be empty.
func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func trimLeadingSpace(text string) string { return strings.TrimLeft(text, whitespace) }

// cutLiteral splits text after the quoted literal that it starts with.
func cutLiteral(text string) (value, rest string, ok bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", text, false
	}
	return strings.Cut(text[1:], text[:1])
}

// ParseReference returns the name in the reference at the start of text, such as "amp" or
// "#38", or "" if text starts with no reference. The first byte of text is & or %.
func ParseReference(text string) string {
	text = text[1:min(len(text), maxReferenceLength)]
	body := strings.TrimPrefix(text, "#")
	name, rest := cutName(body)
	if name == "" || !strings.HasPrefix(rest, ";") {
		return ""
	}
	return text[:len(text)-len(rest)]
}

// DecodeCharacter returns the character of a reference name such as "#38" or "#x26".
func DecodeCharacter(name string) (character rune, ok bool) {
	digits, isNumeric := strings.CutPrefix(name, "#")
	if !isNumeric {
		return 0, false
	}
	base := 10
	if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	return rune(code), err == nil && code != 0 && utf8.ValidRune(rune(code))
}

// IsPredefined reports whether name is one of XML's five predefined entities.
func IsPredefined(name string) bool {
	return name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos"
}

// MeasureNonElement returns the length of the comment, CDATA section, processing
// instruction or declaration at the start of text, or -1 if it is not closed.
func MeasureNonElement(text string) int {
	for _, delimiters := range [...][2]string{{"<!--", "-->"}, {cdataStart, "]]>"}, {"<?", "?>"}} {
		content, ok := strings.CutPrefix(text, delimiters[0])
		if !ok {
			continue
		}
		if length := strings.Index(content, delimiters[1]); length >= 0 {
			return len(delimiters[0]) + length + len(delimiters[1])
		}
		return -1
	}
	inSubset := false
	for offset := 2; offset < len(text); offset++ {
		switch c := text[offset]; {
		case c == '>' && !inSubset:
			return offset + 1
		case c == '[' || c == ']':
			inSubset = c == '['
		case c == '"' || c == '\'':
			offset += strings.IndexByte(text[offset+1:], c) + 1
		case strings.HasPrefix(text[offset:], "<!--"), strings.HasPrefix(text[offset:], "<?"):
			length := MeasureNonElement(text[offset:])
			if length < 0 {
				return -1
			}
			offset += length - 1
		}
	}
	return -1
}

// FindDoctype returns the document type declaration in the prolog of markup, or "".
func FindDoctype(markup string) string {
	for {
		markup = trimLeadingSpace(markup)
		if !strings.HasPrefix(markup, "<!") && !strings.HasPrefix(markup, "<?") {
			return ""
		}
		length := MeasureNonElement(markup)
		if length < 0 {
			return ""
		}
		if strings.HasPrefix(markup, "<!DOCTYPE") {
			return markup[:length]
		}
		markup = markup[length:]
	}
}
