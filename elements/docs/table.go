package docs

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

const (
	// The dialect and the columns of a table are detected in its first sampleSize bytes, and
	// its signature in the first signatureSize.
	sampleSize    = 1 << 20
	signatureSize = 32 << 10
	// maxColumnCount is the limit for the columns of a table.
	maxColumnCount = 2000
	// maxTitleRowCount is the number of rows that may precede a header.
	maxTitleRowCount = 10
)

func (p *probe) peekSample() sample {
	return sample{p.peekText(signatureSize), len(p.Head(signatureSize)) < signatureSize}
}

// detectTable accepts a named table by its extension. A table in a directory also needs text.
func (w *walker) detectTable(p *probe) bool {
	if hasTextExtension(p.extension) {
		return w.Format == Table && hasIDAndTextLines(p)
	}
	hasTableExtension := p.extension == ".tsv" || p.extension == ".csv" || p.extension == ".tab"
	if p.named && hasTableExtension {
		return true
	}
	if !p.named && !hasTableExtension {
		return false
	}
	s := p.peekSample()
	rows, _ := detectDialect(s, p.extension, w.Columns).splitSample(s)
	if index := findHeader(rows, w.Columns); index >= 0 {
		binding, _ := resolveColumns(schema.Table{Header: trimCells(rows[index]), Rows: rows[index+1:]}, w.Columns)
		return binding.Has(schema.Text) && (binding.Has(schema.Document) || p.named)
	}
	if !hasTableExtension {
		return hasIDAndTextLines(p)
	}
	if len(rows) == 0 {
		return !s.isComplete // The first row is longer than the sample.
	}
	table, _ := buildTable(rows, w.Columns)
	return (table.Header == nil || table.Width == 2) && table.Width > 1 && hasProse(table, table.Width-1)
}

// hasIDAndTextLines reports whether a file starts with two or more lines, each of a distinct
// word, a tab and prose.
func hasIDAndTextLines(p *probe) bool {
	if firstLine, _, _ := strings.Cut(p.head, "\n"); !strings.Contains(firstLine, "\t") {
		return false
	}
	rows, _ := dialect{'\t', '\n', noQuoting}.splitSample(p.peekSample())
	table := schema.Table{Rows: rows}
	isOtherLine := func(row sheet.Row) bool { return len(row.Cells) < 2 || strings.Contains(row.Cells[0], " ") }
	return len(rows) > 1 && !slices.ContainsFunc(rows, isOtherLine) && hasUniqueValues(table, 0) && hasProse(table, len(rows[0].Cells)-1)
}

func trimCells(row sheet.Row) []string {
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// findHeader returns the index of the row that names a field or one of columns, or -1. Only
// rows with one filled cell may precede it.
func findHeader(rows []sheet.Row, columns []Column) int {
	for index, row := range rows[:min(len(rows), maxTitleRowCount+1)] {
		cells := trimCells(row)
		filledCount := sheet.Row{Cells: cells}.Filled()
		isHeader := slices.ContainsFunc(cells, func(cell string) bool {
			isNamed := func(c Column) bool { return !c.IsPosition() && strings.EqualFold(c.Header, cell) }
			return collectionSchema.IsKnownHeader(cell) || slices.ContainsFunc(columns, isNamed)
		})
		// In the row "1, Body", the second cell is a document's text.
		isData := len(cells) == 2 && hasDigit(cells[0]) && !collectionSchema.IsKnownHeader(cells[0]) && len(columns) == 0
		isTitle := filledCount < 2 && (len(cells) < 2 || cells[0] != "")
		if isHeader && !isData && !isTitle {
			return index
		}
		if filledCount > 1 {
			break
		}
	}
	return -1
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// hasUnknownHeader reports whether the first row has single words above a column of prose, or
// names without digits above ids that all have digits.
func hasUnknownHeader(rows []sheet.Row) bool {
	if len(rows) < 2 {
		return false
	}
	const maxNameLength = 30
	names, body := trimCells(rows[0]), schema.Table{Rows: rows[1:]}
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameLength || strings.HasSuffix(name, ".") }) || hasDigit(names[0]) {
		return false
	}
	for index, name := range names {
		if name != "" && !strings.Contains(name, " ") && hasProse(body, index) {
			return true
		}
	}
	return !slices.ContainsFunc(body.Rows, func(row sheet.Row) bool { return !hasDigit(row.Cells[0]) })
}

// buildTable separates the header from the data. headerIndex is -1 if there is none.
func buildTable(rows []sheet.Row, columns []Column) (table schema.Table, headerIndex int) {
	if headerIndex = findHeader(rows, columns); headerIndex < 0 && hasUnknownHeader(rows) {
		headerIndex = 0
	}
	table.Rows = rows[headerIndex+1:]
	if headerIndex >= 0 {
		table.Header = trimCells(rows[headerIndex])
		table.Width = len(table.Header)
		return table, headerIndex
	}
	countByWidth := map[int]int{}
	for _, row := range rows {
		countByWidth[len(row.Cells)]++
	}
	table.Width = 1
	for width, count := range countByWidth {
		if width > 1 && (table.Width == 1 || count > countByWidth[table.Width] || count == countByWidth[table.Width] && width < table.Width) {
			table.Width = width
		}
	}
	// A separator at the end of each row adds no column.
	for table.Width > 2 && !slices.ContainsFunc(rows, func(row sheet.Row) bool { return !isBlank(row.Cell(table.Width - 1)) }) {
		table.Width--
	}
	return table, -1
}

// readSample returns the start of decoded, with at least two lines, and a reader of all of decoded.
func readSample(decoded io.Reader) (sample, io.Reader) {
	var buffer bytes.Buffer
	for {
		// The decoder returns an error again to the caller's next read.
		_, err := io.CopyN(&buffer, decoded, int64(max(sampleSize, buffer.Len())))
		lineCount := bytes.Count(buffer.Bytes(), []byte("\n")) + bytes.Count(buffer.Bytes(), []byte("\r"))/2
		if err != nil || lineCount > 2 || buffer.Len() >= MaxBytes {
			return sample{bulk.String(buffer.Bytes()), err != nil}, io.MultiReader(bytes.NewReader(buffer.Bytes()), decoded)
		}
	}
}

// readTable visits each row of a TSV or CSV file. It holds a sample and one row in memory.
func (w *walker) readTable(p *probe) error {
	decoded, err := p.Decoded(w.Encoding)
	if err != nil {
		return err
	}
	s, decoded := readSample(decoded)
	if strings.Contains(s.text[:min(len(s.text), 4)], "\x00") {
		return &input.Error{File: p.Name, Err: input.ErrNULBytes.Errorf("the file starts with NUL bytes, so it is not text")}
	}
	d := detectDialect(s, p.extension, w.Columns)
	sampleRows, _ := d.splitSample(s)
	table, headerIndex := buildTable(sampleRows, w.Columns)
	if table.Width > maxColumnCount {
		return input.Errorf(p.Name, 0, "the table has more than the limit of %s", words.Count(maxColumnCount, "column"))
	}
	if headerIndex >= 0 && findHeader(sampleRows, w.Columns) < 0 {
		w.assumedHeaders = append(w.assumedHeaders, p.Name)
	}
	// The layout is resolved at the first row of data, so that errors of reading take precedence.
	var layout *tableLayout
	var cells []string
	var rowErr error
	split := func(data []byte, atEOF bool) (length int, row []byte, _ error) {
		if cells, length, rowErr = d.splitRow(cells[:0], bulk.String(data), atEOF); length == 0 {
			return 0, nil, nil
		}
		return length, data[:length], nil
	}
	rowIndex := -1
	return w.scanDecoded(p.entry, decoded, split, func(_ []byte, line int) (err error) {
		if rowIndex++; d.terminator == '\r' {
			line = rowIndex + 1
		}
		if rowErr != nil {
			return w.visitMalformed(p.source, line, rowErr)
		}
		if isBlankRow(cells) {
			return nil
		}
		if headerIndex >= 0 && rowIndex <= sampleRows[headerIndex].Line {
			if rowIndex < sampleRows[headerIndex].Line {
				w.titleRows = append(w.titleRows, input.Place(p.Name, line))
			}
			return nil
		}
		if table.Width < 2 {
			return input.Errorf(p.Name, line, "the row has one cell: a document needs an id and a text, separated by a tab or a comma")
		}
		if layout == nil {
			if layout, err = w.resolveTable(p, table); err != nil {
				return err
			}
		}
		if table.Width == 2 && d.quoting == noQuoting && len(cells) > 2 && !isBlankRow(cells[2:]) && layout.idIndex == 0 {
			cells = append(cells[:1], strings.Join(cells[1:], "\t")) // The text holds a tab.
		}
		if len(cells) < table.Width || !isBlankRow(cells[table.Width:]) {
			return w.visitMalformed(p.source, line, fmt.Errorf("the row has %s, and the table has %d columns", words.Count(len(cells), "cell"), table.Width))
		}
		return w.visitRow(layout, sheet.Row{Line: line, Cells: cells})
	})
}
