package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/sheet"
)

// isTitleRow reports whether a row is a title or a comment, and so neither a header nor data.
func (t *table) isTitleRow(row sheet.Row) bool {
	return row.Filled() < 2 && t.width > 1 || strings.HasPrefix(row.Cells[0], "# ") ||
		t.sheet.Delimiter == sheet.Spaces && extent(row) != t.width
}

// isDataRow reports whether rows[index], which contains a header synonym such as "relevant", is
// data under an earlier header. Otherwise the full rows above it are metadata or group headings.
func (t *table) isDataRow(rows []sheet.Row, index int) bool {
	headerIndex := slices.IndexFunc(rows[:index], func(row sheet.Row) bool { return !t.isTitleRow(row) && row.Filled() >= t.width-1 })
	if headerIndex < 0 {
		return false
	}
	row, previous, below := rows[index], rows[index-1], rows[index+1:]
	if countRecurringCells(row, below) > 0 {
		return true
	}
	followsData := index-1 > headerIndex && previous.Line+1 == row.Line && 2*countRecurringCells(previous, below) > previous.Filled()
	if followsData {
		return true
	}
	if extent(rows[headerIndex]) < extent(row) {
		return false
	}
	// Below a full row, a header must name an id column.
	b := bind(row.Cells, 0, slices.DeleteFunc(slices.Clone(t.opts.Columns), Column.IsPosition))
	isUniform := row.Filled() > 1 && !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" && cell != row.Cells[0] })
	return isUniform || !b.hasItem() && !b.Has(Topic) && !b.Has(Assessor) || hasOnlyDataValues(row, rows[headerIndex+1:])
}

// hasOnlyDataValues reports whether every cell of row is a number, or occurs in a different row of dataRows.
func hasOnlyDataValues(row sheet.Row, dataRows []sheet.Row) bool {
	others := slices.DeleteFunc(slices.Clone(dataRows), func(other sheet.Row) bool { return isSameRow(other, row) })
	isNewValue := func(cell string) bool {
		return cell != "" && !isGradeLike(cell) && !slices.ContainsFunc(others, func(other sheet.Row) bool { return slices.Contains(other.Cells, cell) })
	}
	return !slices.ContainsFunc(row.Cells, isNewValue)
}

func isSameCell(a, b string) bool {
	return strings.EqualFold(strings.TrimPrefix(a, "\ufeff"), strings.TrimPrefix(b, "\ufeff"))
}

func isSameRow(a, b sheet.Row) bool {
	return slices.EqualFunc(a.Cells[:extent(a)], b.Cells[:extent(b)], isSameCell)
}

// countRecurringCells returns the number of cells of row that occur in the same column of others.
// Copies of the whole row do not count, since concatenated files repeat their header.
func countRecurringCells(row sheet.Row, others []sheet.Row) (count int) {
	others = slices.DeleteFunc(slices.Clone(others), func(other sheet.Row) bool { return isSameRow(other, row) })
	for column, cell := range row.Cells {
		if cell != "" && slices.ContainsFunc(others, func(other sheet.Row) bool { return isSameCell(other.Cell(column), cell) }) {
			count++
		}
	}
	return count
}

// isHeaderData reports whether t.header is the first row of a table without a header: it resembles
// the sample, and each header synonym in it is also a value of the sample.
func (t *table) isHeaderData() bool {
	for _, column := range t.Index {
		if column < 0 {
			continue
		}
		isHeaderValue := func(cell string) bool { return isSameCell(cell, t.getHeader(column)) }
		if !slices.ContainsFunc(t.sample, func(row sheet.Row) bool { return slices.ContainsFunc(row.Cells, isHeaderValue) }) {
			return false
		}
	}
	return t.looksLikeData(append([]sheet.Row{{Cells: t.header}}, t.sample...))
}
