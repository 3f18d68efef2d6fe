package sheet

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// tags walks the XML of a sheet. A million rows are thirty million tags, on which
// encoding/xml spends many times as long as all else that a command does.
type tags struct {
	*bufio.Scanner
	// name has no prefix, and rest runs from it to the next tag.
	name, rest []byte
	isEnd      bool
	text       []byte
	// skipTo is a word before which the tags need not be looked at.
	skipTo []byte
}

// longestTag is far more than the 32,767 characters that a cell holds.
const longestTag = 16 << 20

const cdataStart, cdataEnd = "![CDATA[", "]]>"

func newTags(r io.Reader) *tags {
	t := &tags{Scanner: bufio.NewScanner(r)}
	t.Buffer(make([]byte, 64<<10), longestTag)
	t.Split(t.cut)
	return t
}

// cut returns what lies between one "<" and the next.
func (t *tags) cut(data []byte, atEOF bool) (advance int, token []byte, err error) {
	from := 0
	if t.skipTo != nil {
		if from = bytes.Index(data, t.skipTo); from < 0 {
			return max(0, len(data)-len(t.skipTo)), nil, nil
		}
		t.skipTo = nil
		return from, data[:0], nil
	} else if len(data) > 0 && data[0] == '!' {
		end := "-->"
		if bytes.HasPrefix(data, []byte(cdataStart)) {
			end = cdataEnd
		}
		from = bytes.Index(data, []byte(end))
	}
	if end := bytes.IndexByte(data[max(0, from):], '<'); from >= 0 && end >= 0 {
		return from + end + 1, data[:from+end], nil
	} else if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (t *tags) next() bool {
	if !t.Scan() {
		return false
	}
	tag, start, end := t.Bytes(), 0, 0
	if t.isEnd = len(tag) > 0 && tag[0] == '/'; t.isEnd {
		start, end = 1, 1
	}
	for ; end < len(tag) && tag[end] > '/' && tag[end] != '>'; end++ {
		if tag[end] == ':' {
			start = end + 1
		}
	}
	t.name, t.rest = tag[start:end], tag[end:]
	return true
}

func (t *tags) opens(name string) bool { return !t.isEnd && string(t.name) == name }

// attributes gives each attribute of the tag to visit, which may be nil. It returns the text
// that follows, and whether the tag is its own end.
func (t *tags) attributes(visit func(name, value []byte)) (text []byte, isEmpty bool) {
	rest := t.rest
	for start, i := 0, 0; i < len(rest); i++ {
		switch c := rest[i]; c {
		case '>':
			return rest[i+1:], i > 0 && rest[i-1] == '/'
		case '"', '\'':
			name, first := rest[start:i], i+1
			for i++; i < len(rest) && rest[i] != c; i++ {
			}
			for len(name) > 0 && name[0] <= ' ' {
				name = name[1:]
			}
			for len(name) > 0 && (name[len(name)-1] <= ' ' || name[len(name)-1] == '=') {
				name = name[:len(name)-1]
			}
			if start = i + 1; visit != nil {
				visit(name, rest[first:i])
			}
		}
	}
	return nil, true
}

// cellContent is what a cell or a shared string holds.
type cellContent struct {
	text string
	// hasValue is true if there is an element for the value, even an empty one.
	hasValue, hasFormula bool
	// formulaRange is the range that an array formula or a data table fills, or "".
	formulaRange string
}

// readContent reads to the end of the cell or shared string whose start tag was read last.
func (t *tags) readContent(element string) (content cellContent) {
	t.text = t.text[:0]
	inText, isPhonetic, runStart := false, false, 0
	for t.next() && !(t.isEnd && string(t.name) == element) {
		switch string(t.name) {
		case "v", "t":
			if t.isEnd {
				t.text = t.text[:runStart+len(decodeEscapes(t.text[runStart:]))]
				inText, runStart = false, len(t.text)
				continue
			}
			text, isEmpty := t.attributes(nil)
			content.hasValue, inText = true, !isEmpty && !isPhonetic
			if inText {
				t.text = appendCharacterData(t.text, text)
			}
		case "rPh": // the pronunciation of Japanese text
			isPhonetic = !t.isEnd
		case "f":
			if !t.isEnd {
				content.hasFormula, content.formulaRange = true, t.readFormulaRange()
			}
		case "":
			if section, ok := bytes.CutPrefix(t.rest, []byte(cdataStart)); ok && inText {
				literal, after, _ := bytes.Cut(section, []byte(cdataEnd))
				t.text = appendCharacterData(append(t.text, literal...), after)
			}
		}
	}
	content.text = strings.ToValidUTF8(strings.ReplaceAll(trim(string(t.text)), "\r\n", "\n"), "\ufffd")
	return content
}

// readFormulaRange returns the range of a formula whose other cells have no formula element.
func (t *tags) readFormulaRange() string {
	var kind, reference []byte
	t.attributes(func(name, value []byte) {
		switch string(name) {
		case "t":
			kind = value
		case "ref":
			reference = value
		}
	})
	if string(kind) != "array" && string(kind) != "dataTable" {
		return ""
	}
	return string(reference)
}
