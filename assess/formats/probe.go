package formats

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// probeCount is the number of rows or JSON records that detection sees.
const probeCount = 50

// probe is a file being detected and read. Each view of it is computed on first use, once.
type probe struct {
	// file is unread until getText is called. Formats of binaryStage use nothing else.
	file *input.File
	name string
	// getText returns the decoded content. [Read] reports its error before it calls the
	// reader of a text format.
	getText func() string
	textErr error
	// getSheet returns the text as a table with the detected delimiter.
	getSheet func() *sheet.Sheet
	// getFirstRows returns the first rows of getSheet, or nil for JSON and XML.
	getFirstRows func() []sheet.Row
	// getFirstRecords returns the first JSON records, or nil for other text and xrel's own JSON.
	getFirstRecords func() []jsontree.Value
	// hasAllRecords is set once getFirstRecords has parsed the whole file.
	hasAllRecords bool
}

func newProbe(file *input.File, encoding string) *probe {
	p := &probe{file: file, name: file.Name}
	p.getText = sync.OnceValue(func() (text string) {
		text, p.textErr = file.Text(encoding)
		return text
	})
	p.getSheet = sync.OnceValue(func() *sheet.Sheet { return sheet.Delimited(p.name, p.getText(), 0) })
	p.getFirstRows = sync.OnceValue(func() []sheet.Row {
		if p.isJSON() || p.isXML() {
			return nil
		}
		rows, _ := p.getSheet().Head(probeCount) // the reader reports the error
		return rows
	})
	p.getFirstRecords = sync.OnceValue(func() []jsontree.Value {
		if !p.isJSON() || sheet.IsReport(p.getText()) {
			return nil
		}
		records, err := jsontree.ReadHead(p.name, p.getText(), probeCount) // the reader reports the error
		p.hasAllRecords = err == nil && len(records) < probeCount
		return records
	})
	return p
}

// isJSON reports whether the text starts like an object or an array of objects.
func (p *probe) isJSON() bool {
	text := strings.TrimSpace(p.getText())
	if text == "" {
		return false
	}
	switch text[0] {
	case '#', '/', '`': // JSON under a comment gets JSON's syntax error
		_, rest, _ := strings.Cut(text, "\n")
		return strings.HasPrefix(rest, `{"`)
	case '[':
		return strings.HasPrefix(strings.TrimSpace(text[1:]), "{")
	}
	return text[0] == '{'
}

func (p *probe) isXML() bool {
	text := strings.TrimSpace(p.getText())
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") || strings.HasPrefix(text, "<?xml") || strings.HasPrefix(text, "<assessments")
}

// getFirstRecord returns the first JSON record, or the zero Value.
func (p *probe) getFirstRecord() jsontree.Value {
	if records := p.getFirstRecords(); len(records) > 0 {
		return records[0]
	}
	return jsontree.Value{}
}

// hasKeys reports whether one of the first JSON records is an object with all of keys.
func (p *probe) hasKeys(keys ...string) bool {
	return slices.ContainsFunc(p.getFirstRecords(), func(record jsontree.Value) bool { return record.Has(keys...) })
}

// findHeader returns the first row that has all of names, in any letter case. Titles may precede it.
func (p *probe) findHeader(names ...string) (sheet.Row, bool) {
	rows := p.getFirstRows()
	for _, row := range rows[:min(len(rows), maxTitleRows)] {
		if !slices.ContainsFunc(names, func(name string) bool { return findCell(row.Cells, name) < 0 }) {
			return row, true
		}
	}
	return sheet.Row{}, false
}

// findCell returns the index of name in cells, in any letter case and with any separators, or -1.
func findCell(cells []string, name string) int {
	if index := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) }); index >= 0 {
		return index
	}
	key := words.Key(name)
	return slices.IndexFunc(cells, func(cell string) bool {
		return key != "" && len(cell) >= len(key) && len(cell) <= 2*len(name) && words.Key(cell) == key
	})
}

// readRecords yields every JSON record; see [jsontree.Records].
func (p *probe) readRecords() iter.Seq2[jsontree.Value, error] {
	records := p.getFirstRecords()
	if !p.hasAllRecords {
		return jsontree.Records(p.name, p.getText())
	}
	return func(yield func(jsontree.Value, error) bool) {
		for _, record := range records {
			if !yield(record, nil) {
				return
			}
		}
	}
}
