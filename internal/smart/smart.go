// Package smart parses the records of the SMART retrieval system, in which Cranfield, CISI,
// CACM and Medline store their documents and queries.
//
// A line ".I id" starts a record. A line that holds only a dot and an upper-case letter starts
// a field.
package smart

import (
	"cmp"
	"errors"
	"strings"
)

// ErrNoID describes a record that [ParseRecord] rejects.
var ErrNoID = errors.New("the record does not start with a line of .I and its id")

// Record is a document or a query.
type Record struct {
	// ID has no leading zeros if it is a number, as in the collections' qrels.
	ID     string
	Fields []Field
}

// Field is a part of a record. Its text has no surrounding white space.
type Field struct {
	Marker byte
	Text   string
}

// HasSignature reports whether the first line of text starts a record.
func HasSignature(text string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	_, ok := parseIDLine(line)
	return ok
}

func parseIDLine(line string) (id string, ok bool) {
	rest, ok := strings.CutPrefix(line, ".I")
	if !ok || rest != "" && rest[0] > ' ' {
		return "", false
	}
	id = strings.TrimSpace(rest)
	if id != "" && strings.Trim(id, "0123456789") == "" {
		id = cmp.Or(strings.TrimLeft(id, "0"), "0")
	}
	return id, !strings.ContainsAny(id, " \t")
}

// MeasureRecord returns the length of text up to the next line that starts a record, or -1
// if more text is needed. isComplete says that text reaches the end of the file.
func MeasureRecord(text string, isComplete bool) int {
	for offset := 0; ; {
		distance := strings.Index(text[offset:], "\n.I")
		if distance < 0 {
			break
		}
		offset += distance + 1
		line, _, hasLineEnd := strings.Cut(text[offset:], "\n")
		if _, ok := parseIDLine(line); ok && (hasLineEnd || isComplete) {
			return offset
		}
	}
	if isComplete {
		return len(text)
	}
	return -1
}

// ParseRecord parses one record. ok is false if its first line has no id. Text before the
// first marker is in the field W.
func ParseRecord(text string) (record Record, ok bool) {
	idLine, body, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if record.ID, ok = parseIDLine(idLine); !ok || record.ID == "" {
		return Record{}, false
	}
	marker, start, offset := byte('W'), 0, 0
	closeField := func() {
		if content := strings.TrimSpace(body[start:offset]); content != "" {
			record.Fields = append(record.Fields, Field{marker, strings.ReplaceAll(content, "\r\n", "\n")})
		}
	}
	for line := range strings.Lines(body) {
		if trimmed := strings.TrimRight(line, " \t\r\n"); len(trimmed) == 2 && trimmed[0] == '.' && 'A' <= trimmed[1] && trimmed[1] <= 'Z' {
			closeField()
			marker, start = trimmed[1], offset+len(line)
		}
		offset += len(line)
	}
	closeField()
	return record, true
}
