package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// exportTable is an export with a row for each submission.
type exportTable struct {
	sheet  *sheet.Sheet
	header []string
	// headerLine is 0 if the header is not a row of the sheet.
	headerLine int
}

// findExportTable returns the table under the header that has all of signature.
func findExportTable(p *probe, tool string, signature ...string) (exportTable, error) {
	header, ok := p.findHeader(signature...)
	if !ok {
		return exportTable{}, input.Errorf(p.name, 0, "the file is not a %s: no header has the columns %s", tool, strings.Join(signature, ", "))
	}
	if len(header.Cells) > maxFields {
		return exportTable{}, input.Errorf(p.name, header.Line, "the table has more than the limit of %s", words.Count(maxFields, "column"))
	}
	return exportTable{p.getSheet(), header.Cells, header.Line}, nil
}

// tabulateRecords returns JSON objects as rows. Unlike [sheet.JSON], it keeps the white space
// around a text, which offsets count.
func tabulateRecords(p *probe) (exportTable, error) {
	var header []string
	indexByKey := map[string]int{}
	for record, err := range p.readRecords() {
		if err != nil {
			return exportTable{}, err
		}
		if !record.IsObject() {
			return exportTable{}, record.Errorf("a record must be a JSON object")
		}
		for key := range record.Members() {
			if _, ok := indexByKey[key]; !ok {
				indexByKey[key], header = len(header), append(header, key)
			}
		}
		if len(header) > maxFields {
			return exportTable{}, record.Errorf("the objects have more than the limit of %s", words.Count(maxFields, "different key"))
		}
	}
	readRows := func(yield func(sheet.Row, error) bool) {
		cells := make([]string, len(header))
		for record := range p.readRecords() { // the pass above has found no error
			clear(cells)
			for key, value := range record.Members() {
				cells[indexByKey[key]] = value.Text()
			}
			if !yield(sheet.Row{Line: record.Line(), Cells: cells}, nil) {
				return
			}
		}
	}
	return exportTable{sheet: &sheet.Sheet{Name: p.name, Rows: readRows}, header: header}, nil
}

// forEachRow calls visit on each row of data. It skips a header that joining files has repeated.
func (table exportTable) forEachRow(visit func(sheet.Row) error) error {
	for row, err := range table.sheet.Rows {
		if err != nil {
			return err
		}
		if row.Line <= table.headerLine || table.headerLine > 0 && len(row.Cells) == len(table.header) && slices.Equal(row.Cells[1:], table.header[1:]) {
			continue
		}
		if len(row.Cells) > len(table.header) && extent(row) > len(table.header) {
			return input.Errorf(table.sheet.Name, row.Line, "the row has %d cells and the header %d: put quotes around a cell that holds the separator", extent(row), len(table.header))
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

func (table exportTable) readSample() ([]sheet.Row, error) {
	var sample []sheet.Row
	err := table.forEachRow(func(row sheet.Row) error {
		if sample = append(sample, sheet.Row{Line: row.Line, Cells: slices.Clone(row.Cells)}); len(sample) == sampleRows {
			return errSampleComplete
		}
		return nil
	})
	if err == errSampleComplete {
		return sample, nil
	}
	return sample, err
}

// readTableExport reads e, whose tasks convertRow fills from the rows of table.
func (rd *reader) readTableExport(table exportTable, e export, convertRow func(*task, sheet.Row) error) error {
	e.hasColumn = func(header string) bool { return findCell(table.header, header) >= 0 }
	e.forEachTask = func(visit func(*task) error) error {
		var t task
		return table.forEachRow(func(row sheet.Row) error {
			t.reset("", row.Line)
			if err := convertRow(&t, row); err != nil {
				return &input.Error{File: table.sheet.Name, Line: row.Line, Err: err}
			}
			return visit(&t)
		})
	}
	return rd.readExport(table.sheet.Name, e)
}
