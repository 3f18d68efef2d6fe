package formats

import (
	"errors"
	"slices"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// planSheet plans a sheet of a workbook from its valid cells. If that fails and the invalid
// cells may be the cause, the error names the first of them.
func (rd *reader) planSheet(s *sheet.Sheet) (*table, error) {
	var cellErr error
	t, err := rd.plan(s.WithInvalidCellHandler(func(_ sheet.Row, cell sheet.CellError) (string, error) {
		if cellErr == nil {
			cellErr = &input.Error{File: s.Name, Line: cell.Line, Err: new(cell)}
		}
		return "", nil
	}))
	if err == nil {
		return t, t.checkUnnamedColumns()
	}
	if cellErr == nil {
		return nil, err
	}
	// If the sheet fails in the same way with a grade in each invalid cell, they may not be the
	// cause. A sheet of statistics then remains one without judgments.
	_, filledErr := rd.plan(s.WithInvalidCellHandler(func(sheet.Row, sheet.CellError) (string, error) { return "1", nil }))
	if filledErr != nil && errors.Is(err, ErrNoJudgments) == errors.Is(filledErr, ErrNoJudgments) {
		return nil, errors.Join(err, cellErr)
	}
	return nil, cellErr
}

// checkUnnamedColumns rejects a wide table with a column of grades to the right of its header.
func (t *table) checkUnnamedColumns() error {
	if t.layout != Wide || t.header == nil || len(t.listed) > 0 {
		return nil
	}
	for column := t.width; column < usualWidth(t.sample); column++ {
		values := t.getProfile(column)
		resemblesAssessor := func(assessor int) bool { return values.usesValuesOf(t.getProfile(assessor)) }
		if 2*values.filled > len(t.sample) && slices.ContainsFunc(t.gradeColumns, resemblesAssessor) {
			return t.locateError(ErrUnnamedColumn.Errorf("column %d holds grades and has no header", column+1))
		}
	}
	return nil
}

// readSheet is read for a sheet of a workbook. An invalid cell is an error if it is in the
// header or is part of a judgment, and otherwise reads as empty.
func (t *table) readSheet(defaultAssessor string) error {
	isUsedByColumn := map[int]bool{}
	var skippedCells []string // the first of each column
	isReported := map[int]bool{}
	t.sheet = t.sheet.WithInvalidCellHandler(func(row sheet.Row, cell sheet.CellError) (string, error) {
		isUsed, isCached := isUsedByColumn[cell.Column]
		if !isCached {
			isUsed = t.usesColumn(cell.Column)
			isUsedByColumn[cell.Column] = isUsed
		}
		if t.header != nil && cell.Line == t.headerLine && cell.Column < max(t.width, usualWidth(t.sample)) {
			return sheet.RejectInvalidCell(row, cell)
		}
		isAboveTable := t.header != nil && cell.Line < t.headerLine
		if isUsed && !isAboveTable && !t.isTrailingSummary(row) {
			return sheet.RejectInvalidCell(row, cell)
		}
		if !isReported[cell.Column] {
			isReported[cell.Column], skippedCells = true, append(skippedCells, cell.Reference())
		}
		return "", nil
	})
	// The sample has lost its invalid cells, and a table of counts is read from the sample.
	if t.layout == Counts {
		if _, err := t.sheet.Head(-1); err != nil {
			return err
		}
	}
	if err := t.read(defaultAssessor); err != nil {
		return err
	}
	if skippedCells != nil {
		t.b.Warn(diag.Assumed, "Error values and uncalculated formulas of %s outside the judgments were read as empty, starting at %s.", t.sheet.Name, words.List(skippedCells))
	}
	return nil
}

// usesColumn reports whether the column is part of the judgments, or could be if its cells were valid.
func (t *table) usesColumn(column int) bool {
	switch {
	case t.layout == "":
		return column < 4 // qrels
	case t.layout != Long && t.layout != Wide && t.layout != Survey:
		return true
	case slices.Contains(t.Index[:Ignore], column), slices.Contains(t.gradeColumns, column):
		return true
	case t.layout == Long, len(t.listed) > 0, slices.Contains(t.Ignored, column), t.header != nil && column >= t.width:
		return false
	}
	return classifyHeader(t.getHeader(column)) != metadataHeader && t.getProfile(column).filled == 0
}

// isTrailingSummary reports whether row is one of the last rows of a wide table, such as Total.
func (t *table) isTrailingSummary(row sheet.Row) bool {
	return (t.layout == Wide || t.layout == Survey) && row.Filled() > 0 && row.Line > t.sample[len(t.sample)-1].Line && t.isSummaryRow(row)
}
