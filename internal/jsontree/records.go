// Package jsontree streams the records of JSON text as trees whose values know their line.
// Strings and numbers are slices of the text, so a number keeps its spelling.
package jsontree

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
)

// MaxDepth is the deepest nesting of arrays and objects in a record.
const MaxDepth = 200

// Records yields the top-level values of text, with the elements of a top-level array in
// place of the array. It stops after an error. A record is valid until the next one is
// yielded; the strings taken from it stay valid. name is for messages, and text has at most
// [input.MaxBytes].
func Records(name, text string) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		p := newParser(name, text)
		record := &tree{source: p.source}
		for {
			err := p.parseRecord(record)
			if err == io.EOF {
				return
			}
			if err != nil {
				yield(Value{}, err)
				return
			}
			if !yield(Value{tree: record}, nil) {
				return
			}
		}
	}
}

// ReadHead returns the first count [Records], which stay valid, or those before an error.
func ReadHead(name, text string, count int) ([]Value, error) {
	p := newParser(name, text)
	var records []Value
	for len(records) < count {
		record := &tree{source: p.source}
		err := p.parseRecord(record)
		if err == io.EOF {
			break
		}
		if err != nil {
			return records, err
		}
		records = append(records, Value{tree: record})
	}
	return records, nil
}

// source is the text of a file, with a cursor that converts offsets to lines.
type source struct {
	name, text   string
	line, offset int
}

// getLine returns the line of offset, in time proportional to the distance from the last call.
func (s *source) getLine(offset int) int {
	offset = min(offset, len(s.text))
	if offset >= s.offset {
		s.line += strings.Count(s.text[s.offset:offset], "\n")
	} else {
		s.line -= strings.Count(s.text[offset:s.offset], "\n")
	}
	s.offset = offset
	return s.line
}

// tree holds the values of one record in document order.
type tree struct {
	*source
	nodes []node
}

// node locates a value, and its key without the quotes, in the text.
type node struct {
	keyStart, keyEnd, start, end int32
	// next is the index of the first node after the value's descendants.
	next         int32
	isKeyEscaped bool
}

type parser struct {
	*source
	decoder *jsontext.Decoder
}

func newParser(name, text string) *parser {
	// Given a bytes.Buffer, the decoder does not copy its input.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bulk.Bytes(text)), jsontext.AllowDuplicateNames(true))
	return &parser{&source{name: name, text: text, line: 1}, decoder}
}

// parseRecord replaces the content of record. It returns io.EOF after the last one.
func (p *parser) parseRecord(record *tree) error {
	record.nodes = record.nodes[:0]
	err := p.skipOuterBrackets()
	if err == nil {
		err = p.parseValue(record, node{}, 0)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return input.Errorf(p.name, p.getLine(int(syntax.ByteOffset)), "malformed JSON: %w", syntax.Err)
	}
	return err
}

// skipOuterBrackets consumes the brackets of top-level arrays.
func (p *parser) skipOuterBrackets() error {
	for {
		_, first := p.peek()
		if first != ']' && (first != '[' || p.decoder.StackDepth() > 0) {
			return nil
		}
		if _, err := p.decoder.ReadToken(); err != nil {
			return err
		}
	}
}

// peek returns the offset and the first byte of the next token, or 0 at the end of the text.
// The decoder validates the separators when it reads the token.
func (p *parser) peek() (int32, byte) {
	text := p.text
	for offset := int(p.decoder.InputOffset()); offset < len(text); offset++ {
		if c := text[offset]; c > ' ' && c != ',' && c != ':' {
			return int32(offset), c
		}
	}
	return int32(len(text)), 0
}

// parseValue appends the next value and its descendants to record. value has the key.
func (p *parser) parseValue(record *tree, value node, depth int) error {
	var first byte
	value.start, first = p.peek()
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	index := len(record.nodes)
	record.nodes = append(record.nodes, value)
	if first == '{' || first == '[' {
		if depth == MaxDepth {
			return input.Errorf(p.name, p.getLine(int(value.start)), "the JSON is nested deeper than the limit of %d levels", MaxDepth)
		}
		if err := p.parseChildren(record, first == '{', depth+1); err != nil {
			return err
		}
	}
	record.nodes[index].end, record.nodes[index].next = int32(p.decoder.InputOffset()), int32(len(record.nodes))
	return nil
}

// parseChildren parses the content of an array or object, and its closing bracket.
func (p *parser) parseChildren(record *tree, isObject bool, depth int) error {
	for {
		start, first := p.peek()
		if first == '}' || first == ']' {
			_, err := p.decoder.ReadToken()
			return err
		}
		var child node
		if isObject {
			if _, err := p.decoder.ReadToken(); err != nil {
				return err
			}
			child.keyStart, child.keyEnd = start+1, int32(p.decoder.InputOffset())-1
			child.isKeyEscaped = strings.IndexByte(p.text[child.keyStart:child.keyEnd], '\\') >= 0
		}
		if err := p.parseValue(record, child, depth); err != nil {
			return err
		}
	}
}
