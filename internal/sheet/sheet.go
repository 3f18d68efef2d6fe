// Package sheet reads rows of text from delimited files and workbooks, and
// keeps text from turning into formulas on the way out.
package sheet

import (
	"iter"
	"slices"
	"strings"
)

// Row is a row that is not blank. Its cells have no space around them.
type Row struct {
	Line  int // from 1
	Cells []string
}

// Cell returns the cell at a column, or "" where the row has none.
func (r Row) Cell(column int) string {
	if uint(column) < uint(len(r.Cells)) {
		return r.Cells[column]
	}
	return ""
}

// Filled returns the number of cells that are not empty.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// Sheet is a table of text.
type Sheet struct {
	// Name is what messages call the sheet.
	Name string
	// Tab is the sheet's name in its workbook, if it has one.
	Tab string
	// Delimiter is what separates cells in a text file; 0 in a workbook.
	Delimiter Delimiter
	// Rows yields the rows from the top each time it is called, and stops
	// after an error. A row's Cells are valid until the next row.
	// In a workbook, a cell that holds no data is an error; see [CellError].
	Rows iter.Seq2[Row, error]
	// RowCount is a capacity hint: the rows that a Parquet file declares, up to a limit, and otherwise 0.
	RowCount int

	// chunks is nil unless the sheet is a text that is large enough for [ReadChunks].
	chunks *chunkSource
	// readRows is nil unless the sheet is in a workbook.
	readRows func(handle InvalidCellHandler, yield func(Row, error) bool)
}

// Head returns copies of the first n rows (all, if n is negative), or of those before an error.
func (s *Sheet) Head(n int) ([]Row, error) {
	var rows []Row
	for row, err := range s.Rows {
		if err != nil {
			return rows, err
		}
		if rows = append(rows, Row{row.Line, slices.Clone(row.Cells)}); len(rows) == n {
			break
		}
	}
	return rows, nil
}

// Guard returns text for a CSV cell that no spreadsheet will run as a formula:
// it puts an apostrophe in front where one is needed. Reading a delimited file
// takes that apostrophe off again.
func Guard(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

// isFormula looks past apostrophes, so that text which merely looks guarded is
// guarded too and reads back whole.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	if text == "" || !strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return false
	}
	digits := strings.Replace(text[1:], ".", "", 1)
	isNegativeNumber := text[0] == '-' && digits != "" && strings.Trim(digits, "0123456789") == ""
	return !isNegativeNumber
}

// unguard undoes [Guard], and the ="007" by which people keep leading zeros.
func unguard(cell string) string {
	switch {
	case cell[0] == '\'' && isFormula(cell):
		return cell[1:]
	case cell[0] == '=' && len(cell) > 2 && cell[1] == '"' && strings.IndexByte(cell[2:], '"') == len(cell)-3:
		return cell[2 : len(cell)-1]
	}
	return cell
}
