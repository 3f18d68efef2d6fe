package elements

import (
	"html"
	"iter"
	"strings"
)

// Attrs yields the names and values of the element's attributes.
func (e Element) Attrs() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := e.Attributes; ; {
			name, after := cutAttributeName(rest)
			if after == "" {
				return
			}
			var value string
			if quote := after[:1]; quote == `"` || quote == "'" {
				value, rest, _ = strings.Cut(after[1:], quote)
			} else {
				value, rest, _ = strings.Cut(after, " ") // as SGML allows
			}
			if !yield(name, html.UnescapeString(value)) {
				return
			}
		}
	}
}

// cutAttributeName returns the word before the first = of text, and what follows that = and its
// white space. Both are "" if there is no =.
func cutAttributeName(text string) (name, after string) {
	equals := strings.IndexByte(text, '=')
	if equals < 0 {
		return "", ""
	}
	end, next := equals, equals+1
	for end > 0 && isSpace(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && !isSpace(text[start-1]) {
		start--
	}
	for next < len(text) && isSpace(text[next]) {
		next++
	}
	return text[start:end], text[next:]
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n') }
