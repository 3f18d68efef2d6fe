package sheet

import (
	"bytes"
	"cmp"
	"slices"
)

// area is a range whose cells share one value: a merged cell, or an uncalculated array formula.
type area struct {
	left, top, right, bottom int // from 1
	value                    string
	// errorCode is set in place of value if the cells hold no data; see [CellError].
	errorCode string
}

// parseArea parses a range such as A2:B7.
func parseArea(reference []byte) (a area, ok bool) {
	first, last, _ := bytes.Cut(reference, []byte(":"))
	a.left, a.top = place(first)
	a.right, a.bottom = place(last)
	return a, a.left > 0 && a.left <= a.right && a.right <= maxColumns
}

// mergedAreas returns a sheet's merged cells from the top. The sheet lists them after its rows.
func (b *Workbook) mergedAreas(part string) (areas []area) {
	r, err := b.open(part)
	if err != nil {
		return nil
	}
	defer r.Close()
	t := newTags(r)
	// A damaged sheet fails when its rows are read.
	for t.skipTo = []byte("mergeCells"); t.next(); {
		if !t.opens("mergeCell") {
			continue
		}
		t.attributes(func(name, value []byte) {
			if a, ok := parseArea(value); ok && string(name) == "ref" {
				areas = append(areas, a)
			}
		})
	}
	slices.SortStableFunc(areas, func(a, b area) int { return a.top - b.top })
	return areas
}

// openMergedAreas takes the value of each merged cell that starts in the current row.
func (r *rowReader) openMergedAreas() {
	for ; len(r.pendingAreas) > 0 && r.pendingAreas[0].top <= r.row.Line; r.pendingAreas = r.pendingAreas[1:] {
		a := r.pendingAreas[0]
		if a.top != r.row.Line {
			continue
		}
		a.value = r.row.Cell(a.left - 1)
		index, isInvalid := slices.BinarySearchFunc(r.invalidCells, a.left-1, func(cell CellError, column int) int { return cmp.Compare(cell.Column, column) })
		if isInvalid {
			a.errorCode = r.invalidCells[index].Code
		}
		if a.value != "" || isInvalid {
			r.openAreas = append(r.openAreas, a)
		}
	}
}

// fillAreas gives each cell of the current row the value of the area that covers it.
func (r *rowReader) fillAreas() error {
	r.openMergedAreas()
	r.openAreas = slices.DeleteFunc(r.openAreas, func(a area) bool { return a.bottom < r.row.Line })
	coveredCount := 0
	for _, a := range r.openAreas {
		if coveredCount += a.right - a.left + 1; coveredCount > maxColumns {
			return errDamaged // the areas overlap
		}
		if a.errorCode != "" {
			r.invalidateArea(a)
			continue
		}
		// A cell across a row that holds nothing else is a title.
		if a.left == a.right || r.row.Filled() > 1 {
			for column := a.left; column <= a.right; column++ {
				r.row.set(column, a.value)
			}
		}
	}
	return nil
}

// invalidateArea replaces the cells of the current row in a by invalid cells.
func (r *rowReader) invalidateArea(a area) {
	for column := a.left - 1; column < a.right; column++ {
		r.invalidCells = append(r.invalidCells, CellError{r.row.Line, column, a.errorCode})
		if column < len(r.row.Cells) {
			r.row.Cells[column] = ""
		}
	}
	for n := len(r.row.Cells); n > 0 && r.row.Cells[n-1] == ""; n-- {
		r.row.Cells = r.row.Cells[:n-1]
	}
}
