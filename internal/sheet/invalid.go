package sheet

import (
	"fmt"
	"slices"
)

// uncalculated is the [CellError.Code] of a formula without a calculated value.
const uncalculated = "uncalculated"

// CellError is a cell of a workbook that holds no data: an error value such as #REF!, or
// a formula that was not calculated when the workbook was saved.
type CellError struct {
	Line   int // from 1
	Column int // from 0
	// Code is the error value, or "uncalculated".
	Code string
}

// Reference returns the cell's name, such as B7.
func (e *CellError) Reference() string {
	letters := ""
	for n := e.Column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return fmt.Sprint(letters, e.Line)
}

func (e *CellError) Error() string {
	if e.Code == uncalculated {
		return fmt.Sprintf("cell %s has a formula that was not calculated: open the workbook in a spreadsheet program, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it", e.Reference())
	}
	return fmt.Sprintf("cell %s holds the error value %.20q: correct the cell, or clear it", e.Reference(), e.Code)
}

// InvalidCellHandler returns the text to read in place of a cell that holds no data, or an
// error that stops the reading. row has the valid cells of the same row, and may have none.
type InvalidCellHandler func(row Row, cell CellError) (string, error)

// RejectInvalidCell is the handler of a sheet that was given no other.
func RejectInvalidCell(_ Row, cell CellError) (string, error) { return "", &cell }

// SkipInvalidCell reads the cell as empty.
func SkipInvalidCell(Row, CellError) (string, error) { return "", nil }

// WithInvalidCellHandler returns a view of s that passes each invalid cell to handle.
// Only the sheets of workbooks have such cells.
func (s *Sheet) WithInvalidCellHandler(handle InvalidCellHandler) *Sheet {
	if s.readRows == nil {
		return s
	}
	view := *s
	view.Rows = func(yield func(Row, error) bool) { s.readRows(handle, yield) }
	return &view
}

// maxHeaderRows is the number of rows in which [Sheet.SkipUnusedColumns] looks for a header.
const maxHeaderRows = 30

// SkipUnusedColumns returns a view of s that accepts invalid cells above the header, and in
// columns for whose header isUsed is false. The header is the row with the most used
// names. If no row has two, every cell counts as used.
func (s *Sheet) SkipUnusedColumns(isUsed func(header string) bool) *Sheet {
	if s.readRows == nil {
		return s
	}
	// An error recurs when the view is read.
	rows, _ := s.WithInvalidCellHandler(SkipInvalidCell).Head(maxHeaderRows)
	headerLine, usedColumns := 0, []int(nil)
	for _, row := range rows {
		var columns []int
		for column, name := range row.Cells {
			if name != "" && isUsed(name) {
				columns = append(columns, column)
			}
		}
		if len(columns) > len(usedColumns) {
			headerLine, usedColumns = row.Line, columns
		}
	}
	if len(usedColumns) < 2 {
		return s
	}
	return s.WithInvalidCellHandler(func(_ Row, cell CellError) (string, error) {
		if cell.Line == headerLine || cell.Line > headerLine && slices.Contains(usedColumns, cell.Column) {
			return "", &cell
		}
		return "", nil
	})
}
