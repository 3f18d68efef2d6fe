package formats

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

const (
	// sampleRows is how many rows a table's shape is told from.
	sampleRows = 1000
	// maxTitleRows is how many rows may stand above a header.
	maxTitleRows = 30
	// maxColumns is the most columns of a table.
	maxColumns = 20_000
)

// table is a sheet whose shape is known, ready to be read.
type table struct {
	*reader
	sheet  *sheet.Sheet
	kind   string // such as "CSV"
	layout Layout // "" for qrels
	// header is nil for a table without one. first is the line of the first data.
	header     []string
	headerLine int
	first      int
	width      int
	sample     []sheet.Row // the first rows of data
	// topRows are the first rows of the sheet, or nil if its format defines the header.
	topRows  []sheet.Row
	profiles map[int]*profile // of sample, by column
	binding
	// columns are those of the options that apply to this table, and listed are its assessors among them.
	columns []Column
	listed  []int
	// gradeColumns are the assessors of a wide table, or the items of a survey.
	gradeColumns []int
	// questionTexts is the second header row of a Qualtrics export.
	questionTexts sheet.Row
	// checkDepth is the number of suggested readings under which the table is being planned.
	checkDepth int
	// topic is that of all rows, and rowPrefix goes before the numbers of rows without an
	// id, where a workbook's sheets would otherwise run together.
	topic, rowPrefix string
}

// plan works out how to read a sheet.
func (rd *reader) plan(s *sheet.Sheet) (*table, error) {
	rows, err := s.Head(sampleRows)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, noJudgments(s.Name, 0, "it is empty")
	}
	t := &table{reader: rd, sheet: s, kind: kindOf(s), topRows: rows}
	return t, t.planRows()
}

// planRows finds the header among t.topRows, or recognises qrels, and plans the table.
func (t *table) planRows() error {
	rows, opts := t.topRows, t.opts
	t.header, t.width = nil, usualWidth(rows)
	t.binding = bind(nil, 0, nil)
	if opts.Format == Qrels {
		return t.planQrels(rows, true)
	}
	if index := t.findKnownHeader(rows); index >= 0 {
		t.setHeader(rows, index)
		return t.planLayout()
	}
	index := t.findFullRow(rows)
	headed := *t
	headed.setHeader(rows, index)
	if counts := headed.findCountsGrid(); opts.Format == "" && opts.Layout == "" && !counts.isSquare() && !counts.hasExtraColumns() {
		if err := t.planQrels(rows, false); err != errNotQrels {
			return err
		}
	}
	if opts.NoHeader || t.givesPositions() && t.looksLikeData(rows[index:]) {
		t.sample, t.first = rows[index:], rows[index].Line
	} else {
		t.setHeader(rows, index)
	}
	return t.planLayout()
}

func kindOf(s *sheet.Sheet) string {
	switch s.Delimiter {
	case 0:
		return "xlsx"
	case '\t':
		return "TSV"
	case sheet.Spaces:
		return "text"
	}
	return "CSV"
}

// extent is the number of cells up to a row's last filled one.
func extent(row sheet.Row) int {
	n := len(row.Cells)
	for n > 0 && row.Cells[n-1] == "" {
		n--
	}
	return n
}

// usualWidth is the extent that most rows have.
func usualWidth(rows []sheet.Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := extent(row)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// findKnownHeader returns the row that names the columns of a long table or a survey, or -1.
func (t *table) findKnownHeader(rows []sheet.Row) int {
	byName := slices.DeleteFunc(slices.Clone(t.opts.Columns), Column.IsPosition)
	for at, row := range rows[:min(len(rows), maxTitleRows)] {
		// A title cut at its spaces may hold the words, but is not as wide as the data.
		if t.sheet.Delimiter == sheet.Spaces && extent(row) != t.width {
			continue
		}
		isSurvey := hasSurveySignature(row.Cells) || strings.EqualFold(row.Cells[0], "Timestamp") && row.Filled() >= max(3, t.width)
		if b := bind(row.Cells, 0, byName); isSurvey || b.isLong() && t.opts.Layout != Wide && t.opts.Layout != Counts && !t.isDataRow(rows, at) {
			return at
		}
	}
	return -1
}

func (t *table) givesPositions() bool {
	return len(t.opts.Columns) > 0 && !slices.ContainsFunc(t.opts.Columns, func(c Column) bool { return !c.IsPosition() })
}

// findFullRow returns the first row that is no title: one that names an id
// column, or else is about as full as the rows below it.
func (t *table) findFullRow(rows []sheet.Row) int {
	top := rows[:min(len(rows), maxTitleRows)]
	if !t.opts.NoHeader {
		for at, row := range top {
			b := bind(row.Cells, 0, nil)
			if !t.isTitleRow(row) && b.hasAnyField() && row.Filled() >= t.width-1 && !t.looksLikeData(rows[at:]) && !t.isDataRow(rows, at) {
				return at
			}
		}
	}
	for at, row := range top {
		if !t.isTitleRow(row) && (t.opts.NoHeader || row.Filled() >= t.width-1 || t.looksLikeData(rows[at:])) {
			return at
		}
	}
	return 0
}

// looksLikeData reports whether the first of rows is like the others rather
// than their header: most of its cells are grades, or occur again below.
func (t *table) looksLikeData(rows []sheet.Row) bool {
	below := map[string]bool{}
	for _, row := range rows[1:] {
		if !slices.Equal(row.Cells, rows[0].Cells) || isGradeLike(row.Cell(extent(row)-1)) {
			for _, cell := range row.Cells {
				below[strings.ToLower(cell)] = true
			}
		}
	}
	alike := 0
	for _, cell := range rows[0].Cells {
		if cell != "" && (isGradeLike(cell) || below[strings.ToLower(cell)]) {
			alike++
		}
	}
	return 2*alike >= rows[0].Filled()
}

func (t *table) setHeader(rows []sheet.Row, at int) {
	t.header, t.headerLine = rows[at].Cells[:extent(rows[at])], rows[at].Line
	t.width, t.first = len(t.header), rows[at].Line+1
	t.sample = slices.DeleteFunc(slices.Clone(rows[at+1:]), t.repeatsHeader)
}

// repeatsHeader recognises the header again, as in files that were joined.
func (t *table) repeatsHeader(row sheet.Row) bool {
	return len(t.header) > 0 && len(row.Cells) >= len(t.header) && row.Cells[len(t.header)-1] == t.header[len(t.header)-1] &&
		slices.EqualFunc(row.Cells[:len(t.header)], t.header, func(a, b string) bool { return strings.TrimPrefix(a, "\ufeff") == b })
}

func (t *table) getSchemaTable() schema.Table {
	return schema.Table{Header: t.header, Width: t.width, Rows: t.sample}
}

func (t *table) formatHeader() string {
	if t.header == nil {
		return fmt.Sprintf(" (the table has %s)", words.Count(t.width, "column"))
	}
	return " (the header is " + words.List(t.header) + ")"
}

// errorf reports a fault in the table's shape, at its top.
func (t *table) errorf(format string, args ...any) error {
	return t.locateError(fmt.Errorf(format, args...))
}

// locateError gives err the location of the table's first row.
func (t *table) locateError(err error) error {
	line := t.first
	if t.header != nil {
		line = t.headerLine
	}
	return &input.Error{File: t.sheet.Name, Line: line, Err: err}
}

// getHeader returns the header of a column, or "".
func (t *table) getHeader(column int) string { return sheet.Row{Cells: t.header}.Cell(column) }

// getName returns the header of a column, or "column N".
func (t *table) getName(column int) string { return t.getSchemaTable().GetName(column) }

func (t *table) listNames(columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = t.getName(column)
	}
	return names
}

// startSource starts the table's judgments, and records its columns. gradeRole is the role of t.gradeColumns.
func (t *table) startSource(format, gradeRole string) {
	t.b.Source(t.sheet.Name, format)
	t.b.SetLayout(string(t.layout))
	columns := make([]assess.SourceColumn, t.width)
	for i := range columns {
		columns[i] = assess.SourceColumn{Number: i + 1, Name: t.getHeader(i), Role: assess.ColumnUnused}
	}
	for _, field := range judgmentSchema.Fields {
		if t.Has(field) {
			columns[t.Index[field]].Role = field.String()
		}
	}
	for _, column := range t.gradeColumns {
		columns[column].Role = gradeRole
	}
	t.b.AddColumns(columns...)
}

func (t *table) listUnusedColumns() []int {
	return subtract(t.ListUnbound(t.width), slices.Sorted(slices.Values(t.gradeColumns)))
}

// selectExtraColumns returns the unused columns if the options keep them, and otherwise warns of them.
func (t *table) selectExtraColumns() []int {
	if t.opts.KeepExtras {
		return t.listUnusedColumns()
	}
	t.warnUnusedColumns(t.listUnusedColumns())
	return nil
}

func (t *table) warnUnusedColumns(columns []int) {
	columns = slices.DeleteFunc(columns, func(column int) bool { return t.getProfile(column).filled == 0 })
	if len(columns) > 0 && t.header != nil {
		t.b.Warn(WarnUnusedColumns, "Columns not used: %s.", words.List(t.listNames(columns)))
	}
}

// read adds the table's judgments, as those of fallback if it names no assessor.
func (t *table) read(fallback string) error {
	switch t.layout {
	case Long:
		return t.readLong(fallback)
	case Wide:
		return t.readWide()
	case Survey:
		return t.readSurvey()
	case Counts:
		return t.readCounts()
	case passageLayout:
		return t.readPassageQrels(fallback)
	}
	return t.readQrels(fallback)
}

// each calls visit on every row of data.
func (t *table) each(visit func(sheet.Row) error) error { return t.visitRows(t.sheet.Rows, visit) }

// visitRows calls visit on those of rows that are data. Only the rows of a workbook can give a warning.
func (t *table) visitRows(rows iter.Seq2[sheet.Row, error], visit func(sheet.Row) error) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		if row.Line < t.first || t.mayBeHeaderOrComment(row.Cells) && (t.repeatsHeader(row) || t.isCommentRow(row)) {
			continue
		}
		if len(row.Cells) > t.width && extent(row) > t.width && t.sheet.Delimiter == 0 {
			t.b.Warn(diag.Excluded, "Cells of %s to the right of the header were not read.", t.sheet.Name)
		} else if len(row.Cells) > t.width && extent(row) > t.width {
			return input.Errorf(t.sheet.Name, row.Line, "the row has %d cells and the table %s: put quotes around a cell that holds the separator", extent(row), words.Count(t.width, "column"))
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

// mayBeHeaderOrComment is an inlined test that excludes nearly all rows of data.
func (t *table) mayBeHeaderOrComment(cells []string) bool {
	last := len(t.header) - 1
	return cells[0] != "" && (cells[0][0] == '#' || cells[0][0] == '`') || uint(last) < uint(len(cells)) && cells[last] == t.header[last]
}

// isCommentRow reports whether a row of a text file is a comment, and not a row of full width.
func (t *table) isCommentRow(row sheet.Row) bool {
	return t.sheet.Delimiter != 0 && isComment(row) && (len(row.Cells) < t.width || t.sheet.Delimiter == sheet.Spaces)
}

// isComment tells "# checked twice", or the fence of a pasted block, from a row
// about the document "#3".
func isComment(row sheet.Row) bool {
	first := row.Cells[0]
	return first != "" && first[0] == '#' && (row.Filled() == 1 || first == "#" || first[1] == ' ') || strings.HasPrefix(first, "```")
}
