package topics

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// maxHeaderIndex is the number of rows that may precede a header.
const maxHeaderIndex = 9

// readDelimited reads a delimited table or, if the text has no header, numbered lines.
func (r *reader) readDelimited(text string) ([]Topic, error) {
	var delimiter sheet.Delimiter
	if firstLine, _, _ := strings.Cut(text, "\n"); isQueryHeader(firstLine) && !strings.ContainsAny(firstLine, ",;|\t") {
		delimiter = '\t' // The table has one column.
	}
	s := sheet.Delimited(r.name, text, delimiter)
	rows, err := s.Head(maxHeaderIndex + 1)
	if len(r.Columns) == 0 && (s.Delimiter == sheet.Spaces || r.findHeader(rows) < 0) {
		return fromLines(r.name, text)
	}
	if err == nil {
		rows, err = s.Head(-1)
	}
	if err != nil {
		return nil, err
	}
	return r.readRows(rows)
}

func (r *reader) readWorkbook(file *input.File) ([]Topic, error) {
	rows, err := sheet.ReadUsedColumns(file, func(header string) bool {
		return isTextHeader(header) || topicSchema.IsKnownHeader(header) || r.isMappedHeader(header)
	})
	if err != nil {
		return nil, err
	}
	if len(r.Columns) == 0 && r.findHeader(rows) < 0 {
		return nil, input.Errorf(file.Name, 0, "the first sheet needs a header such as id, query")
	}
	return r.readRows(rows)
}

func (r *reader) isMappedHeader(header string) bool {
	return slices.ContainsFunc(r.Columns, func(c Column) bool { return !c.IsPosition() && words.Key(c.Header) == words.Key(header) })
}

// findHeader returns the index of the first row that names an id and a text or, failing that, of a
// first row that names only a text. It returns -1 if there is neither.
func (r *reader) findHeader(rows []sheet.Row) int {
	for index, row := range rows[:min(len(rows), maxHeaderIndex+1)] {
		hasID := slices.ContainsFunc(row.Cells, isIDHeader)
		if slices.ContainsFunc(row.Cells, r.isMappedHeader) || hasID && slices.ContainsFunc(row.Cells, isTextHeader) {
			return index
		}
	}
	if len(rows) > 1 && !hasDigit(rows[0].Cell(0)) && slices.ContainsFunc(rows[0].Cells, isTextHeader) {
		return 0
	}
	return -1
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// readRows reads rows that may include a header.
func (r *reader) readRows(rows []sheet.Row) ([]Topic, error) {
	headerIndex := r.findHeader(rows)
	hasNoDigit := func(row sheet.Row) bool { return !slices.ContainsFunc(row.Cells, hasDigit) }
	if headerIndex < 0 && len(rows) > 1 && hasNoDigit(rows[0]) && !slices.ContainsFunc(rows[1:], hasNoDigit) {
		headerIndex = 0
	}
	table := schema.Table{Rows: rows[headerIndex+1:]}
	if headerIndex >= 0 {
		table.Header = rows[headerIndex].Cells
	} else if len(rows) > 0 {
		table.Width = len(rows[0].Cells)
	}
	return r.readTable(table)
}

// readTable returns a topic for each row of table.
func (r *reader) readTable(table schema.Table) ([]Topic, error) {
	if len(table.Rows) == 0 {
		return nil, nil
	}
	layout, err := r.resolveTable(table)
	if err != nil {
		return nil, &input.Error{File: r.name, Err: err}
	}
	topics := make([]Topic, len(table.Rows))
	lastIndex := len(layout.fields) - 1
	for i, row := range table.Rows {
		t := Topic{ID: row.Cell(layout.idIndex), Line: row.Line, isProse: layout.isProse}
		for index, field := range layout.fields[:min(len(row.Cells), len(layout.fields))] {
			text := row.Cells[index]
			if index == lastIndex {
				text = strings.Join(row.Cells[index:], " ") // A comma in the last field need not be quoted.
			}
			if field != "" {
				t.set(string(field), text)
			}
		}
		t.deriveTitle()
		topics[i] = t
	}
	if layout.idIndex < 0 && r.IDs == "" {
		r.numberTopics(topics)
		r.warnings = append(r.warnings, diag.Assumed.Warnf("%s has no topic ids, so its topics were numbered by position, from %s.", r.name, topics[0].ID))
	}
	return topics, nil
}
