package matcher

import (
	"bytes"
	"errors"
	"html"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// MaxRecordBytes is the size of the largest note or context.
const MaxRecordBytes = 16 << 20

type tokenKind uint8

const (
	endOfInput tokenKind = iota
	characters
	startTag
	emptyTag
	endTag
)

// token is a tag or a run of text.
type token struct {
	kind tokenKind
	line int
	// name is a tag's, in lower case and without a prefix.
	name string
	// text is the characters, or a tag's attributes as written.
	text string
}

// scanner cuts XML and SGML into tokens. The stick-e form is no XML (a formula may hold
// a bare <), and a stream must not be read past the tag that ends a context, so neither
// an XML nor an HTML parser serves.
type scanner struct {
	file *input.File
	from io.Reader
	// rest is the end of buffer that is still to scan. Tokens point into the buffer, so
	// its bytes never change.
	buffer   []byte
	rest     string
	line     int
	consumed int
	ended    bool
	err      error
	lower    map[string]string
	// canReadAhead is false for a stream whose writer waits for answers.
	canReadAhead bool
}

func (s *scanner) failf(line int, format string, args ...any) {
	if s.err == nil {
		s.err = input.Errorf(s.file.Name, line, format, args...)
	}
	s.rest, s.ended = "", true
}

// fill adds to rest what has arrived, and reports whether there may be more.
func (s *scanner) fill() bool {
	if len(s.rest) > MaxRecordBytes {
		s.failf(s.line, "a tag or text runs past the limit of %d MiB", MaxRecordBytes>>20)
	}
	if s.ended {
		return false
	}
	if len(s.buffer) == cap(s.buffer) {
		s.buffer = append(make([]byte, 0, max(min(2*cap(s.buffer), 1<<20), 4<<10, 2*len(s.rest))), s.rest...)
	}
	n, err := s.from.Read(s.buffer[len(s.buffer):cap(s.buffer)])
	s.buffer = s.buffer[:len(s.buffer)+n]
	s.rest = bulk.String(s.buffer[len(s.buffer)-len(s.rest)-n:])
	if s.ended = err != nil; s.ended && err != io.EOF {
		s.err = s.file.ReadError(s.line+strings.Count(s.rest, "\n"), err)
	} else if strings.IndexByte(s.rest[len(s.rest)-n:], 0) >= 0 {
		s.failf(0, "%w", input.ErrNULBytes.Errorf("holds NUL bytes, so it is not text"))
	}
	return true
}

// at returns a byte of rest, or 0 past the end of the input.
func (s *scanner) at(i int) byte {
	for i >= len(s.rest) {
		if !s.fill() {
			return 0
		}
	}
	return s.rest[i]
}

// find returns the place of mark in rest, from a place on, or -1.
func (s *scanner) find(from int, mark string) int {
	for from <= len(s.rest) {
		if n := strings.Index(s.rest[from:], mark); n >= 0 {
			return from + n
		}
		if from = max(from, len(s.rest)-len(mark)+1); !s.fill() {
			break
		}
	}
	return -1
}

func (s *scanner) startsWith(mark string) bool {
	for i := range len(mark) {
		if s.at(i) != mark[i] {
			return false
		}
	}
	return true
}

func (s *scanner) take(n int) (taken string) {
	taken, s.rest = s.rest[:n], s.rest[n:]
	s.line, s.consumed = s.line+strings.Count(taken, "\n"), s.consumed+n
	return taken
}

func startsName(c byte) bool { return c >= utf8.RuneSelf || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// startsMarkup reports whether a < before c is more than text.
func startsMarkup(c byte) bool { return startsName(c) || c == '/' || c == '!' || c == '?' }

func inName(c byte) bool { return startsName(c) || isDigit(c) || c == '-' || c == '.' || c == ':' }

// next returns the next token. After a fault, that is the end of the input.
func (s *scanner) next() token {
	for s.at(0) != 0 && s.err == nil {
		t := token{kind: characters, line: s.line}
		switch {
		case s.rest[0] == '<' && (s.at(1) == '/' || startsName(s.at(1))):
			return s.tag()
		case s.startsWith("<![CDATA["):
			t.text = xmlnorm.NormalizeLineEnds(s.enclosed("<![CDATA[", "]]>"))
			return t
		case s.startsWith("<!--"):
			s.enclosed("<!--", "-->")
		case s.startsWith("<?"):
			s.enclosed("<?", ">")
		case s.startsWith("<!"):
			s.declaration()
		default:
			end := s.find(1, "<")
			for end > 0 && !startsMarkup(s.at(end+1)) {
				end = s.find(end+1, "<")
			}
			if end < 0 {
				end = len(s.rest)
			}
			t.text = unescape(xmlnorm.NormalizeLineEnds(s.take(end)))
			return t
		}
	}
	return token{line: s.line}
}

// enclosed takes what stands between two marks.
func (s *scanner) enclosed(open, end string) string {
	n := s.find(len(open), end)
	if n < 0 {
		s.failf(s.line, "%s is never closed with %s", open, end)
		return ""
	}
	return s.take(n + len(end))[len(open):n]
}

// declaration passes a DOCTYPE up to its internal subset, or a declaration in that.
func (s *scanner) declaration() {
	line := s.line
	if s.canReadAhead && s.startsWith("<!DOCTYPE") && s.applyInternalSubset() {
		return
	}
	if text := s.enclosed("<!", ">"); strings.Contains(text, "ENTITY") {
		s.failf(line, "an entity is expanded only if a DOCTYPE declares it, and not in a stream of contexts: write its text in place")
	}
}

// applyInternalSubset reports whether the DOCTYPE that rest starts with declares entities or
// attributes. If so, it replaces the input after the DOCTYPE with its normalized form.
func (s *scanner) applyInternalSubset() bool {
	length := xmlnorm.MeasureNonElement(s.rest)
	for length < 0 && s.fill() {
		length = xmlnorm.MeasureNonElement(s.rest)
	}
	if length < 0 {
		return false
	}
	dtd, err := xmlnorm.ParseDoctype(s.rest[:length])
	if err != nil {
		s.failf(s.line, "%w", err)
		return true
	}
	if dtd.IsEmpty() {
		return false
	}
	s.take(length)
	remainder, err := io.ReadAll(io.LimitReader(io.MultiReader(strings.NewReader(s.rest), s.from), xmlnorm.MaxBytes+1))
	if err != nil {
		s.err = s.file.ReadError(s.line+bytes.Count(remainder, []byte("\n")), err)
		return true
	}
	if len(remainder) > xmlnorm.MaxBytes {
		s.failf(s.line, "a file with an internal subset is limited to %d MiB: split it", xmlnorm.MaxBytes>>20)
		return true
	}
	normalized, err := xmlnorm.Normalize(bulk.String(remainder), dtd, nil)
	if located, ok := errors.AsType[*xmlnorm.Error](err); ok {
		s.failf(s.line+located.Line-1, "%w", err)
		return true
	}
	// canReadAhead is cleared so that no later DOCTYPE gets a new expansion budget.
	s.from, s.buffer, s.rest, s.ended, s.canReadAhead = strings.NewReader(normalized), nil, "", false, false
	return true
}

func (s *scanner) tag() token {
	t, start := token{kind: startTag, line: s.line}, 1
	if s.rest[1] == '/' {
		t.kind, start = endTag, 2
	}
	nameEnd, isLower := start, true
	for c := s.at(nameEnd); inName(c); c = s.at(nameEnd) {
		isLower = isLower && c < utf8.RuneSelf && c != ':' && (c < 'A' || c > 'Z')
		nameEnd++
	}
	end, afterEquals := nameEnd, false
	for c := s.at(end); c != '>'; c = s.at(end) {
		if afterEquals && (c == '"' || c == '\'') {
			end = s.find(end+1, string(c))
		}
		if c == 0 || c == '<' || end < 0 {
			s.failf(t.line, "the tag %s, or a quote in it, is never closed; in text, write a < as &lt;", words.Quote(s.rest[:min(nameEnd, len(s.rest))]))
			return token{line: t.line}
		}
		afterEquals = c == '=' || afterEquals && c <= ' '
		end++
	}
	whole := s.take(end + 1)
	if t.name, t.text = whole[start:nameEnd], whole[nameEnd:end]; !isLower {
		t.name = s.lowered(t.name)
	}
	if text, isEmpty := strings.CutSuffix(t.text, "/"); isEmpty && t.kind == startTag {
		t.kind, t.text = emptyTag, text
	}
	return t
}

func (s *scanner) lowered(name string) string {
	lower, ok := s.lower[name]
	if !ok {
		if lower = fieldName(name); len(s.lower) < 1000 {
			s.lower[strings.Clone(name)] = lower
		}
	}
	return lower
}

// fieldName makes the spellings of a name meet.
func fieldName(name string) string {
	name = strings.TrimSpace(name)
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])
}

// unescape expands the entities that end in a semicolon. In SGML, other &s are text.
func unescape(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	var b strings.Builder
	start, rest, _ := strings.Cut(text, "&")
	b.WriteString(start)
	for piece := range strings.SplitSeq(rest, "&") {
		if end := strings.IndexAny(piece, "; \n"); end > 0 && piece[end] == ';' {
			piece = expandReference(piece[:end]) + piece[end+1:]
		} else {
			b.WriteByte('&')
		}
		b.WriteString(piece)
	}
	return b.String()
}

// expandReference returns the text of the reference &name;. HTML's rules would read &#133; in windows-1252.
func expandReference(name string) string {
	if character, ok := xmlnorm.DecodeCharacter(name); ok {
		return string(character)
	}
	return html.UnescapeString("&" + name + ";")
}

// attributes yields a tag's attributes, with their names in lower case. A value needs
// quotes only if it holds a space.
func attributes(text string) iter.Seq2[string, string] {
	const space = " \t\r\n"
	return func(yield func(name, value string) bool) {
		for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, space) {
			end := len(text)
			if n := strings.IndexAny(text, "="+space); n >= 0 {
				end = n
			}
			name, value, hasValue := text[:end], "", false
			if text, hasValue = strings.CutPrefix(strings.TrimLeft(text[end:], space), "="); hasValue {
				text = strings.TrimLeft(text, space)
				if text != "" && slices.Contains([]byte{'"', '\''}, text[0]) {
					value, text, _ = strings.Cut(text[1:], text[:1])
				} else if n := strings.IndexAny(text, space); n >= 0 {
					value, text = text[:n], text[n:]
				} else {
					value, text = text, ""
				}
			}
			if !yield(fieldName(name), strings.TrimSpace(unescape(xmlnorm.NormalizeAttributeSpace(value)))) {
				return
			}
		}
	}
}
