package clicks

import (
	"slices"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// SchemaName identifies click logs in the errors of the column resolver.
const SchemaName = "click log"

// maxTitleRows is the number of rows in which the header is looked for.
const maxTitleRows = 30

// Column states which column of a log holds a field.
type Column = schema.Column

var logSchema = schema.Schema{Name: SchemaName, Fields: []schema.Field{
	schema.Query, schema.Document, schema.Clicks, schema.Path, schema.Search, schema.Rank, schema.User, schema.Session, schema.OpenedFrom, schema.Grade,
}}

// ParseColumns parses a list such as "query=Terms,clicks=4": fields with headers or positions from 1.
func ParseColumns(list string) ([]Column, error) { return logSchema.ParseColumns(list) }

// resolveColumns binds the columns of s. If header is nil, it is the first row that names the
// query and the document, and headerLine is its line.
func resolveColumns(s *sheet.Sheet, header []string, columns []Column) (binding schema.Binding, headerLine int, err error) {
	rows, readErr := s.Head(maxTitleRows + schema.SampleRowCount)
	if header == nil {
		if readErr != nil {
			return binding, 0, readErr
		}
		if index := findHeader(rows, columns); index >= 0 {
			binding = logSchema.Propose(schema.Table{Width: len(rows[index].Cells)}, columns)
			if binding.Unmatched == nil && binding.Has(schema.Query, schema.Document, schema.Clicks) && isClickValue(rows[index].Cell(binding.Index[schema.Clicks])) {
				return binding, rows[index].Line - 1, nil // The columns are positions, and the row is a result.
			}
			header, headerLine, rows = rows[index].Cells, rows[index].Line, rows[index+1:]
		}
	}
	table := schema.Table{Header: header, Rows: rows}
	binding, err = logSchema.Resolve(table, slices.Concat(columns, listIgnoredColumns(table, columns)))
	if err == nil && (!binding.Has(schema.Query, schema.Document) || !binding.Has(schema.Clicks) && !binding.Has(schema.Grade)) {
		err = ErrMissingColumns.Errorf("a log of clicks needs a header with the columns query, document and clicks, and a row for each result that was shown")
	}
	if err != nil {
		return binding, 0, &input.Error{File: s.Name, Line: headerLine, Err: err}
	}
	return binding, headerLine, nil
}

func isClickValue(cell string) bool {
	_, err := readClicked(cell)
	return err == nil
}

// findHeader returns the index of the header, or else of the first row that is wide enough to be one, or -1.
func findHeader(rows []sheet.Row, columns []Column) int {
	rows = rows[:min(len(rows), maxTitleRows)]
	index := slices.IndexFunc(rows, func(row sheet.Row) bool {
		binding := logSchema.Propose(schema.Table{Header: row.Cells}, columns)
		return row.Filled() > 1 && binding.Has(schema.Query, schema.Document)
	})
	if index < 0 {
		return slices.IndexFunc(rows, func(row sheet.Row) bool { return row.Filled() > 2 })
	}
	return index
}

// listIgnoredColumns ignores the general synonyms that mean something else in a log: a score is
// the engine's and not a grade, and an id or a task beside a URL is not the document.
func listIgnoredColumns(table schema.Table, columns []Column) (ignored []Column) {
	const firstGeneralTier = 2
	isURL := func(name string) bool { return words.Key(name) == "url" }
	hasURL := slices.ContainsFunc(table.Header, isURL)
	for index, name := range table.Header {
		match, ok := logSchema.MatchHeader(name)
		isExplicit := slices.ContainsFunc(columns, func(column Column) bool { return table.FindIndex(column.Header) == index })
		if ok && !isExplicit && match.Tier >= firstGeneralTier && (match.Field == schema.Grade || match.Field == schema.Document && hasURL && !isURL(name)) {
			ignored = append(ignored, table.NameColumn(schema.Ignore, index))
		}
	}
	return ignored
}
