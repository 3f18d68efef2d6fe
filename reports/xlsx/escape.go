package xlsx

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// escapeMarker stands for the first underscore of an escape until the archive is written.
// excelize cannot write an escape: it replaces a control character by U+FFFD, and escapes
// the underscore of _x000B_ in a streamed cell. U+FDD0 is a noncharacter that XML allows.
const escapeMarker = '\uFDD0'

// textEscaper encodes cell text as ECMA-376's type ST_Xstring.
type textEscaper struct{ hasEscapes bool }

// escapeText replaces by _xHHHH_ each character that XML cannot hold, and the underscore of
// literal text that a reader would take for such an escape.
func (e *textEscaper) escapeText(text string) string {
	var escaped strings.Builder
	copied := 0
	for index, r := range text {
		if !isForbidden(r) && (r != '_' || !hasEscapePrefix(text[index:])) {
			continue
		}
		// The last underscore must not start an escape for excelize either.
		fmt.Fprintf(&escaped, "%s%cx%04X%[2]c", text[copied:index], escapeMarker, r)
		copied = index + len(string(r))
	}
	if copied == 0 {
		return text
	}
	e.hasEscapes = true
	return escaped.String() + text[copied:]
}

func isForbidden(r rune) bool {
	if r < ' ' {
		return r != '\t' && r != '\n' && r != '\r'
	}
	return r == escapeMarker || r == 0xFFFE || r == 0xFFFF
}

// hasEscapePrefix reports whether text starts with _x and four hexadecimal digits.
func hasEscapePrefix(text string) bool {
	return len(text) >= 6 && text[1] == 'x' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}

// wrapPart returns a writer for the archive's part of the given name that turns each
// escapeMarker into an underscore.
func (e *textEscaper) wrapPart(name string, w io.Writer) io.Writer {
	if !e.hasEscapes || !strings.HasPrefix(name, "xl/worksheets/") && name != "xl/sharedStrings.xml" {
		return w
	}
	// The writer holds back only an incomplete character, so it needs no Close.
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		if r == escapeMarker {
			return '_'
		}
		return r
	}))
}
