package sheet

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

var predefinedEntities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// appendCharacterData appends text with its references resolved as XML 1.0 defines them.
// HTML's rules differ: they map &#128; to &#159; through Windows-1252.
func appendCharacterData(out, text []byte) []byte {
	for {
		before, after, found := bytes.Cut(text, []byte("&"))
		out = append(out, before...)
		if !found {
			return out
		}
		const maxReferenceLength = 16
		name, _, isTerminated := bytes.Cut(after[:min(len(after), maxReferenceLength)], []byte(";"))
		if r, ok := parseReference(name); ok && isTerminated {
			out, text = utf8.AppendRune(out, r), after[len(name)+1:]
		} else {
			out, text = append(out, '&'), after
		}
	}
}

func parseReference(name []byte) (rune, bool) {
	digits, isNumeric := bytes.CutPrefix(name, []byte("#"))
	if !isNumeric {
		r, ok := predefinedEntities[string(name)]
		return r, ok
	}
	base := 10
	if hexDigits, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hexDigits, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	return rune(code), err == nil
}

const escapeLength = len("_x0000_")

// decodeEscapes resolves the escapes of ECMA-376's type ST_Xstring. Each _xHHHH_ is a UTF-16
// code unit, so a surrogate pair takes two. The result reuses the memory of text.
func decodeEscapes(text []byte) []byte {
	start := bytes.Index(text, []byte("_x"))
	if start < 0 {
		return text
	}
	out, rest := text[:start], text[start:]
	for len(rest) > 0 {
		r, ok := parseEscape(rest)
		if !ok {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		rest = rest[escapeLength:]
		low, _ := parseEscape(rest)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			r, rest = pair, rest[escapeLength:]
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// parseEscape returns the code unit of the escape at the start of text.
func parseEscape(text []byte) (rune, bool) {
	if len(text) < escapeLength || text[0] != '_' || text[1] != 'x' || text[escapeLength-1] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	return rune(unit), err == nil
}
