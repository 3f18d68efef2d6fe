package formats

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

// fixedColumns describes a test collection's format that has no header.
type fixedColumns struct {
	title string
	// roles has the role of each column, as in [assess.SourceColumn].
	roles []string
	// syntax describes a valid line, for errors.
	syntax string
	// headerLine is the line of a header that the file has nevertheless, or 0.
	headerLine int
	// isValid is called with as many cells as roles has.
	isValid func(cells []string) bool
}

func (f fixedColumns) matchesRow(row sheet.Row) bool {
	return extent(row) == len(f.roles) && f.isValid(row.Cells)
}

// splitMixedRow returns the row with its cells split at spaces, if only that makes it valid.
// These files mix tabs and spaces freely.
func (f fixedColumns) splitMixedRow(row sheet.Row) sheet.Row {
	if extent(row) >= len(f.roles) {
		return row
	}
	if split := (sheet.Row{Line: row.Line, Cells: strings.Fields(strings.Join(row.Cells, " "))}); f.matchesRow(split) {
		return split
	}
	return row
}

// skipTitles removes comments, and the leading rows that have no number and another column count.
func (f fixedColumns) skipTitles(rows []sheet.Row) []sheet.Row {
	rows = slices.DeleteFunc(rows, isComment)
	for count := 0; len(rows) > 0 && count < maxTitleRows && f.isTitle(rows[0]); count++ {
		rows = rows[1:]
	}
	return rows
}

func (f fixedColumns) isTitle(row sheet.Row) bool {
	return extent(row) != len(f.roles) && (row.Filled() == 1 || !strings.ContainsAny(row.Cells[0], "0123456789"))
}

// matchRows returns the valid rows among rows, or nil unless the first row is valid and
// at most a tenth of the others, or one, is not. Reading then reports the invalid ones.
func (f fixedColumns) matchRows(rows []sheet.Row) []sheet.Row {
	rows = slices.Clone(rows)
	for i, row := range rows {
		rows[i] = f.splitMixedRow(row)
	}
	rows = f.skipTitles(rows)
	if len(rows) == 0 || !f.matchesRow(rows[0]) {
		return nil
	}
	rowCount := len(rows)
	rows = slices.DeleteFunc(rows, func(row sheet.Row) bool { return !f.matchesRow(row) })
	if invalidCount := rowCount - len(rows); invalidCount > max(1, rowCount/10) || invalidCount >= len(rows) {
		return nil
	}
	return rows
}

// isDescribedByOptions reports whether the options describe a table of columnCount columns,
// and so take precedence over a detected format.
func (rd *reader) isDescribedByOptions(columnCount int) bool {
	if rd.opts.Format != "" {
		return false
	}
	isOutside := func(column Column) bool {
		position, err := strconv.Atoi(column.Header)
		return err != nil || position > columnCount
	}
	return rd.opts.Layout != "" || len(rd.opts.Columns) > 0 && !slices.ContainsFunc(rd.opts.Columns, isOutside)
}

// startTestCollection starts a source in which every grade above 0 is relevant.
func (rd *reader) startTestCollection(name, title string) {
	rd.b.Source(name, title)
	rd.b.SetRelevanceRule(assess.RelevantAboveZero)
}

// readFixedColumns starts a source, and calls visit with each valid row and a record that has
// its line and assessor.
func (rd *reader) readFixedColumns(p *probe, f fixedColumns, visit func(*assess.Record, []string) error) error {
	rd.startTestCollection(p.name, f.title)
	for index, role := range f.roles {
		rd.b.AddColumns(assess.SourceColumn{Number: index + 1, Role: role})
	}
	rd.b.Grow(rd.lines)
	record := assess.Record{Assessor: rd.owner.Name}
	for row, err := range p.getSheet().Rows {
		if err != nil {
			return err
		}
		row = f.splitMixedRow(row)
		if row.Line <= f.headerLine || isComment(row) || record.Line == 0 && row.Line <= maxTitleRows && f.isTitle(row) {
			continue
		}
		if !f.matchesRow(row) {
			return input.Errorf(p.name, row.Line, "a line of %s has %s", f.title, f.syntax)
		}
		record.Line = row.Line
		if err := visit(&record, row.Cells); err != nil {
			return err
		}
	}
	return nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// hasDocumentIDs reports whether the second cells of rows can be the ids of documents: unlike
// assessors or grades, they are not all small numbers, and most are unique within a topic.
func hasDocumentIDs(rows []sheet.Row) bool {
	documents, pairs := map[string]bool{}, map[[2]string]bool{}
	for _, row := range rows {
		documents[row.Cells[1]] = true
		pairs[[2]string{row.Cells[0], row.Cells[1]}] = true
	}
	return !isSmallNumbers(documents) && 10*len(pairs) >= 9*len(rows)
}
