package sheet

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/words"
)

// maxKeys is the most distinct keys that a file's objects may have.
const maxKeys = 2000

// JSON returns objects as rows, and their keys as the header. The objects may
// stand one after another, in an array, or as the named table of one of xrel's
// reports. Numbers are kept as they are written, so that long ids stay whole.
func JSON(name, text, table string) (s *Sheet, header []string, err error) {
	if s, header, ok := parseJSONLines(name, text); ok {
		return s, header, nil
	}
	p := newObjects(name, text, 1)
	if err := p.all(table); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return nil, nil, input.Errorf(name, p.lineAt(int(syntax.ByteOffset)), "malformed JSON: %w", syntax.Err)
		}
		return nil, nil, err
	}
	return &Sheet{Name: name, Rows: func(yield func(Row, error) bool) { p.yieldRows(p.header, yield) }}, p.header, nil
}

func newObjects(name, text string, firstLine int) *objects {
	// Given a bytes.Buffer, the decoder works in place.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bulk.Bytes(text)), jsontext.AllowDuplicateNames(true))
	return &objects{name: name, text: text, decoder: decoder, line: firstLine}
}

type objects struct {
	name, text    string
	decoder       *jsontext.Decoder
	line, counted int // the line that the text's first counted bytes end on

	spellings intern.Table
	columns   []int32 // by spelling of a key
	header    []string
	values    []value
	ends      []rowEnd
}

// value places a value other than null in the text.
type value struct{ column, start, end int32 }

type rowEnd struct{ line, values int32 }

// IsReport reports whether text starts like one of xrel's JSON reports.
func IsReport(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "{")), `"tables"`)
}

func (p *objects) all(table string) error {
	if IsReport(p.text) {
		return p.report(table)
	}
	return p.parseSequence()
}

// parseSequence reads objects, and arrays of them, up to the end of the text.
func (p *objects) parseSequence() error {
	for {
		var err error
		if p.decoder.PeekKind() == '[' {
			err = p.array()
		} else {
			err = p.object()
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// report reads one table of {"tables": {"NAME": [...]}}.
func (p *objects) report(table string) error {
	for range 3 {
		if _, err := p.decoder.ReadToken(); err != nil {
			return err
		}
	}
	for p.decoder.PeekKind() == '"' {
		name, err := p.decoder.ReadToken()
		if err != nil {
			return err
		} else if name.String() == table && p.decoder.PeekKind() == '[' {
			return p.array()
		} else if err := p.decoder.SkipValue(); err != nil {
			return err
		}
	}
	return nil
}

func (p *objects) array() error {
	_, err := p.decoder.ReadToken()
	for err == nil && p.decoder.PeekKind() != ']' {
		err = p.object()
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	return err
}

func (p *objects) object() error {
	open, err := p.decoder.ReadToken()
	if err != nil {
		return err
	}
	line := p.lineAt(int(p.decoder.InputOffset()))
	if open.Kind() != '{' {
		return input.Errorf(p.name, line, "a record must be a JSON object")
	}
	for p.decoder.PeekKind() != '}' {
		key, err := p.next()
		if err != nil {
			return err
		}
		v, err := p.next()
		if err != nil {
			return err
		}
		if v.column = p.column(p.text[key.start:key.end]); len(p.header) > maxKeys {
			return input.Errorf(p.name, line, "the objects have more than %s", words.Count(maxKeys, "different key"))
		}
		if p.text[v.start] != 'n' {
			p.values = append(bulk.Room(p.values, 1), v)
		}
	}
	p.ends = append(bulk.Room(p.ends, 1), rowEnd{int32(line), int32(len(p.values))})
	_, err = p.decoder.ReadToken()
	return err
}

func (p *objects) next() (value, error) {
	raw, err := p.decoder.ReadValue()
	end := int32(p.decoder.InputOffset())
	return value{start: end - int32(len(raw)), end: end}, err
}

// column returns the place of a key in the header, whatever its letter case.
func (p *objects) column(raw string) int32 {
	spelling, isNew := p.spellings.ID(raw)
	if isNew {
		key, column := unquote(raw), 0
		for column < len(p.header) && !strings.EqualFold(p.header[column], key) {
			column++
		}
		if p.columns = append(p.columns, int32(column)); column == len(p.header) {
			p.header = append(p.header, key)
		}
	}
	return p.columns[spelling]
}

func unquote(raw string) string {
	if raw[0] != '"' {
		return raw
	} else if !strings.Contains(raw, `\`) {
		return trim(raw[1 : len(raw)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return trim(string(text))
}

// yieldRows returns false if it has stopped early.
func (p *objects) yieldRows(header []string, yield func(Row, error) bool) bool {
	cells, start := make([]string, len(header)), int32(0)
	for _, end := range p.ends {
		clear(cells)
		for _, v := range p.values[start:end.values] {
			if cells[v.column] != "" {
				yield(Row{}, input.Errorf(p.name, int(end.line), "the object has the key %s twice", words.Quote(header[v.column])))
				return false
			}
			cells[v.column] = unquote(p.text[v.start:v.end])
		}
		start = end.values
		if row := (Row{int(end.line), cells}); row.Filled() > 0 && !yield(row, nil) {
			return false
		}
	}
	return true
}

func (p *objects) lineAt(offset int) int {
	if offset = min(offset, len(p.text)); offset > p.counted {
		p.line, p.counted = p.line+strings.Count(p.text[p.counted:offset], "\n"), offset
	}
	return p.line
}
