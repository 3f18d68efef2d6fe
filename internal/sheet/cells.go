package sheet

import (
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/input"
)

// maxColumns is Excel's limit.
const maxColumns = 1 << 14

var errDamaged = errors.New("the sheet is damaged: open the workbook in a spreadsheet program, and save it")

func (b *Workbook) sheet(name, tab, part string) *Sheet {
	getMergedAreas := sync.OnceValue(func() []area { return b.mergedAreas(part) })
	s := &Sheet{Name: name, Tab: tab, readRows: func(handle InvalidCellHandler, yield func(Row, error) bool) {
		file, err := b.open(part)
		if err != nil {
			yield(Row{}, input.Wrap(name, err))
			return
		}
		defer file.Close()
		r := rowReader{book: b, tags: newTags(file), handle: handle, pendingAreas: getMergedAreas()}
		if err := r.readRows(yield); err != nil {
			yield(Row{}, &input.Error{File: name, Line: r.row.Line, Err: err})
		}
	}}
	return s.WithInvalidCellHandler(RejectInvalidCell)
}

// rowReader holds the state of one pass over a sheet.
type rowReader struct {
	book   *Workbook
	tags   *tags
	handle InvalidCellHandler
	row    Row
	// invalidCells are those of row, in which they are empty.
	invalidCells []CellError
	// pendingAreas start below the previous row, and openAreas may cover the current one.
	pendingAreas, openAreas []area
}

func (r *rowReader) readRows(yield func(Row, error) bool) (err error) {
	t := r.tags
	for column := 0; err == nil && t.next(); {
		switch {
		case t.opens("c"):
			column, err = r.readCell(column)
		case t.opens("row"):
			r.row.Line, r.row.Cells, r.invalidCells, column = r.row.Line+1, r.row.Cells[:0], r.invalidCells[:0], 0
			t.attributes(func(name, value []byte) {
				if string(name) == "r" {
					_, r.row.Line = place(value)
				}
			})
		case string(t.name) == "row" && len(r.row.Cells)+len(r.invalidCells) > 0:
			err = r.finishRow()
			if err == nil && len(r.row.Cells) > 0 && !yield(r.row, nil) {
				return nil
			}
		}
	}
	if t.Err() != nil {
		return errDamaged
	}
	return err
}

// finishRow fills the merged cells of the row, and passes its invalid cells to the handler.
func (r *rowReader) finishRow() error {
	if err := r.fillAreas(); err != nil {
		return err
	}
	for _, cell := range r.invalidCells {
		text, err := r.handle(r.row, cell)
		if err != nil {
			return err
		}
		if text != "" {
			r.row.set(cell.Column+1, text)
		}
	}
	return nil
}

// readCell adds to the row the cell that has just opened, and returns its column, from 1.
func (r *rowReader) readCell(previous int) (column int, err error) {
	isNumber, isShared, isText, isError := true, false, false, false
	column = previous + 1
	_, isEmpty := r.tags.attributes(func(name, value []byte) {
		switch string(name) {
		case "r":
			column, _ = place(value)
		case "t":
			isNumber, isShared, isError = string(value) == "n", string(value) == "s", string(value) == "e"
			isText = string(value) == "str" || string(value) == "inlineStr"
		}
	})
	if column < 1 || column > maxColumns {
		return 0, errDamaged
	}
	if isEmpty {
		return column, nil
	}
	content := r.tags.readContent("c")
	value := content.text
	// Only a formula of the type text can have the empty string as its result.
	hasResult := value != "" || isText && content.hasValue
	switch {
	case content.hasFormula && (r.book.needsCalculation || !hasResult):
		r.addUncalculatedCell(column, content.formulaRange)
		return column, nil
	case isError:
		r.invalidCells = append(r.invalidCells, CellError{r.row.Line, column - 1, value})
		return column, nil
	case value != "" && isShared:
		at, err := strconv.Atoi(value)
		if err != nil || uint(at) >= uint(len(r.book.shared)) {
			return 0, errDamaged
		}
		value = r.book.shared[at]
	case isNumber && len(value) > 16 && strings.Contains(value, "."):
		// Excel stores the 1.1 that was typed as 1.1000000000000001.
		if number, err := strconv.ParseFloat(value, 64); err == nil && number > -1e15 && number < 1e15 {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	if value != "" {
		r.row.set(column, value)
	}
	return column, nil
}

// addUncalculatedCell records a formula in a column from 1, and the range that it fills.
func (r *rowReader) addUncalculatedCell(column int, formulaRange string) {
	r.invalidCells = append(r.invalidCells, CellError{r.row.Line, column - 1, uncalculated})
	if a, ok := parseArea([]byte(formulaRange)); ok {
		a.errorCode = uncalculated
		r.openAreas = append(r.openAreas, a)
	}
}

// set puts a value in a column, from 1.
func (r *Row) set(column int, value string) {
	for len(r.Cells) < column {
		r.Cells = append(r.Cells, "")
	}
	r.Cells[column-1] = value
}

// place reads a name such as B7, either half of which may be missing.
func place(name []byte) (column, row int) {
	for _, c := range name {
		if letter := c | ' '; 'a' <= letter && letter <= 'z' {
			column = min(26*column+int(letter-'a')+1, maxColumns+1)
		} else if '0' <= c && c <= '9' {
			row = 10*min(row, 1e8) + int(c-'0')
		}
	}
	return column, row
}
