package docs

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// records visits each outermost element with the tag as a document.
func (w *walker) records(e entry, file Source, tag string) error {
	count, rootDepth := 0, 0
	split := func(data []byte, atEOF bool) (int, []byte, error) {
		n := pieceLength(bulk.String(data), tag, file.markup.Lenient)
		if n <= 0 && atEOF && len(data) > 0 {
			n = len(data) // the parser will say what is missing
		} else if n <= 0 {
			return 0, nil, nil
		}
		return n, data[:n], nil
	}
	lastLine := 1
	err := w.scan(e, split, func(piece []byte, line int) error {
		lastLine = line
		switch text := bulk.String(piece); {
		case opens(text, tag):
			count++
			s := file
			s.Line, s.ID, s.Inside, s.markup.Text = line, file.ID+"-"+strconv.Itoa(count), true, string(piece)
			return w.visit(&s)
		case strings.HasPrefix(text, "<!DOCTYPE"):
			file.doctype = string(piece)
		case strings.HasPrefix(text, "</"):
			rootDepth--
		case len(text) > 1 && text[0] == '<' && classOf[text[1]]&startsName != 0 && !strings.HasSuffix(text, "/>"):
			rootDepth++
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case count == 0:
		w.passed = append(w.passed, fmt.Sprintf("%s (it has no <%s>)", e.Name, tag))
	case rootDepth != 0 && !file.markup.Lenient:
		file.err = input.Errorf(e.Name, lastLine, "the tags around the records do not match: is the file cut short?")
		return w.visit(&file)
	}
	return nil
}

// opens reports whether text starts with a start tag of the name.
func opens(text, tag string) bool {
	return len(text) > len(tag)+1 && text[0] == '<' && text[1:len(tag)+1] == tag && classOf[text[len(tag)+1]]&inName == 0
}

// pieceLength returns the length of the record that text starts with, or else of
// the one tag or run of text; at most 0 if more text is needed.
func pieceLength(text, tag string, lenient bool) int {
	if !strings.HasPrefix(text, "<") {
		return strings.IndexByte(text, '<')
	}
	if lenient && opens(text, tag) {
		// TREC's documents do not nest, and what they hold is not to be trusted.
		if n := strings.Index(text, "</"+tag+">"); n >= 0 {
			if next := strings.Index(text[:n], "\n<"+tag+">"); next >= 0 {
				return next
			}
			return n + len(tag) + 3
		}
		return -1
	}
	for at, depth := 0, 0; ; {
		rest := text[at:]
		n := tagLength(rest)
		switch {
		case n <= 0:
			return -1
		case opens(rest, tag) && rest[n-2] != '/':
			depth++
		case depth > 0 && n > 2 && rest[1] == '/' && strings.TrimSpace(rest[2:n-1]) == tag:
			depth--
		}
		if at += n; depth == 0 {
			return at
		}
		if n = strings.IndexByte(text[at:], '<'); n < 0 {
			return -1
		}
		at += n
	}
}

// tagLength returns the length of the markup that text starts with, or -1.
func tagLength(text string) int {
	if strings.HasPrefix(text, "<!") || strings.HasPrefix(text, "<?") {
		return xmlnorm.MeasureNonElement(text)
	}
	for at, quote := 1, byte(0); at < len(text); at++ {
		switch c := text[at]; {
		case c == '<' && at > 1: // malformed, which the parser will say
			return at
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '>':
			return at + 1
		}
	}
	return -1
}
