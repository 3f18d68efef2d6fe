package runs

import (
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

// maxTitleRows is the number of rows in which the header or the first result is looked for.
const maxTitleRows = 30

// probe is a file being detected and read. Each view of it is computed on first use, once.
type probe struct {
	file    *input.File
	columns []Column
	// canStream is true if the file can be opened again.
	canStream bool
	// isStreamed is set by a detection that has left the file unread.
	isStreamed bool
	// err is the error of getText.
	err error
	// getText returns the decoded content. The formats of binaryStage do not call it.
	getText  func() string
	getSheet func() *sheet.Sheet
	// getFirstRows returns the first rows of getSheet, or those before an error.
	getFirstRows func() ([]sheet.Row, error)
	// getFirstRecords returns the first JSON records, or those before an error.
	getFirstRecords func() ([]jsontree.Value, error)
}

func newProbe(file *input.File, opts Options) *probe {
	p := &probe{file: file, columns: opts.Columns}
	p.getText = sync.OnceValue(func() (text string) {
		text, p.err = file.Text(opts.Encoding)
		return text
	})
	p.setSheet(func() *sheet.Sheet { return sheet.Delimited(file.Name, p.getText(), 0) })
	p.getFirstRecords = sync.OnceValues(func() ([]jsontree.Value, error) {
		return jsontree.ReadHead(file.Name, p.getText(), schema.SampleRowCount)
	})
	return p
}

func (p *probe) setSheet(open func() *sheet.Sheet) {
	p.getSheet = sync.OnceValue(func() *sheet.Sheet { return dropDefaultLabels(open()) })
	p.getFirstRows = sync.OnceValues(func() ([]sheet.Row, error) {
		return p.getSheet().Head(maxTitleRows + schema.SampleRowCount)
	})
}

// findRows returns the first rows, starting at the first one that isFirst accepts, or nil.
func (p *probe) findRows(isFirst func(sheet.Row) bool) []sheet.Row {
	rows, _ := p.getFirstRows() // the error recurs when the sheet is read
	for index, row := range rows[:min(len(rows), maxTitleRows)] {
		if isFirst(row) {
			return rows[index:]
		}
	}
	return nil
}

// startsAsJSON reports whether text starts like an object or an array of objects.
func startsAsJSON(text string) bool {
	const space = " \t\r\n"
	text = strings.TrimLeft(strings.TrimPrefix(text, "\ufeff"), space)
	if strings.IndexAny(text[:min(1, len(text))], "#/`") == 0 { // JSON under a comment gets JSON's syntax error
		_, text, _ = strings.Cut(text, "\n")
	}
	text = strings.TrimLeft(text, space+"[")
	rest, isObject := strings.CutPrefix(text, "{")
	rest = strings.TrimLeft(rest, space)
	return isObject && (rest == "" || strings.ContainsRune(`"'}`, rune(rest[0])))
}

// dropDefaultLabels removes the header ",0,1,2" and the index column that pandas writes for a
// data frame without column names.
func dropDefaultLabels(s *sheet.Sheet) *sheet.Sheet {
	first, _ := s.Head(1)
	if len(first) == 0 || len(first[0].Cells) < 4 || first[0].Cells[0] != "" {
		return s
	}
	for index, label := range first[0].Cells[1:] {
		if label != strconv.Itoa(index) {
			return s
		}
	}
	return &sheet.Sheet{Name: s.Name, Rows: func(yield func(sheet.Row, error) bool) {
		for row, err := range s.Rows {
			if err != nil {
				yield(row, err)
				return
			}
			if row.Line != first[0].Line && !yield(sheet.Row{Line: row.Line, Cells: row.Cells[1:]}, nil) {
				return
			}
		}
	}}
}

// explainUnknownFormat returns the error for a text or workbook that has no format's signature.
func (p *probe) explainUnknownFormat() error {
	if _, err := p.getFirstRows(); err != nil {
		return err
	}
	rows := p.findRows(func(row sheet.Row) bool { return row.Filled() > 2 })
	if rows == nil {
		return input.Errorf(p.file.Name, 0, "%w: a line has topic, Q0, document, rank, score and name, or a table has such a header", ErrNotARun)
	}
	_, err := resolveColumns(schema.Table{Header: rows[0].Cells}, p.columns)
	if err == nil {
		err = ErrNotARun
	}
	return &input.Error{File: p.file.Name, Line: rows[0].Line, Err: err}
}
