package docs

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// Column says which column of a table, or which key of JSON Lines, holds a field.
type Column = schema.Column

// SchemaName identifies collections in the errors of the column resolver.
const SchemaName = "collection"

var collectionSchema = schema.Schema{Name: SchemaName, Fields: []schema.Field{schema.Document, schema.Text, schema.Title}, HasUniqueKey: true}

// ParseColumns parses a list such as "document=pid,text=3". The fields are document (or id),
// text, title and ignore.
func ParseColumns(list string) ([]Column, error) { return collectionSchema.ParseColumns(list) }

func hasColumn(columns []Column, field schema.Field) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Field == field })
}

// hasProse reports whether most of a column's values have several words.
func hasProse(table schema.Table, index int) bool {
	balance := 0
	for _, row := range table.Rows {
		if cell := strings.TrimSpace(row.Cell(index)); strings.ContainsAny(cell, " \n\u3001\u3002\uff0c") {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}

// hasNestedValues reports whether a column holds JSON arrays or objects, such as embeddings.
func hasNestedValues(table schema.Table, index int) (isNested bool) {
	for _, row := range table.Rows {
		cell := row.Cell(index)
		if cell == "" {
			continue
		}
		if cell[0] != '[' && cell[0] != '{' || !jsontext.Value(cell).IsValid() {
			return false
		}
		isNested = true
	}
	return isNested
}

// resolveColumns is [schema.Schema.Resolve], but a general header such as "passage" or
// "subject" does not name the id if its column holds prose.
func resolveColumns(table schema.Table, columns []Column) (schema.Binding, error) {
	binding, err := collectionSchema.Resolve(table, columns)
	index := binding.Index[schema.Document]
	if index < 0 || hasColumn(columns, schema.Document) || !hasProse(table, index) {
		return binding, err
	}
	key := words.Key(table.Header[index])
	if strings.HasSuffix(key, "id") || strings.HasPrefix(key, "file") || key == "docno" {
		return binding, err
	}
	table.Header = slices.Clone(table.Header)
	textOnly := schema.Schema{Fields: []schema.Field{schema.Text}}
	if table.Header[index] = ""; textOnly.IsKnownHeader(key) && !binding.Has(schema.Text) {
		table.Header[index] = "text"
	}
	return resolveColumns(table, columns)
}

// tableLayout says how the rows of one table become documents.
type tableLayout struct {
	source  Source
	idIndex int
	// indices has the column of each of fields, whose texts are those of the current row.
	indices []int
	fields  []field
}

// resolveTable returns the one consistent layout of a table, or an error that lists the readings.
func (w *walker) resolveTable(p *probe, table schema.Table) (*tableLayout, error) {
	table.Width = max(table.Width, len(table.Header))
	layout, columns := &tableLayout{source: p.source}, w.Columns
	if isName(w.ID) && slices.Contains(table.Header, w.ID) {
		columns = append(slices.Clip(columns), Column{Field: schema.Document, Header: w.ID})
		layout.source.idPath, layout.source.Inside = nil, false
	}
	binding, err := resolveColumns(table, columns)
	if err == nil {
		err = completeBinding(table, &binding, columns, layout.source.idPath == nil)
	}
	if err != nil {
		return nil, &input.Error{File: p.Name, Err: err}
	}
	w.recordUnmatchedColumns(p.Name, binding)
	layout.idIndex = binding.Index[schema.Document]
	tags := make([]string, table.Width)
	for _, index := range binding.ListUnbound(table.Width) {
		switch {
		case hasNestedValues(table, index):
			w.recordExcludedField("the column " + words.Quote(table.GetName(index)))
		case table.Header != nil && table.Header[index] == "" && table.IsRowCounter(index):
			w.recordExcludedField("the row numbers")
		default:
			tags[index] = formatColumnTag(table, index)
			layout.indices = append(layout.indices, index)
		}
	}
	if index := binding.Index[schema.Title]; index >= 0 {
		tags[index], layout.indices = "title", append(layout.indices, index)
	}
	slices.SortStableFunc(layout.indices, func(a, b int) int { return cmp.Compare(tags[a], tags[b]) })
	if index := binding.Index[schema.Text]; index >= 0 {
		tags[index], layout.indices = "text", slices.Insert(layout.indices, 0, index)
	}
	for _, index := range layout.indices {
		layout.fields = append(layout.fields, field{tag: tags[index]})
	}
	return layout, nil
}

func formatColumnTag(table schema.Table, index int) string {
	if tag := strings.ReplaceAll(table.GetName(index), " ", "_"); isName(tag) {
		return tag
	}
	return fmt.Sprintf("column_%d", index+1)
}

// completeBinding binds the id and the text by their values, where no header names them.
func completeBinding(table schema.Table, binding *schema.Binding, columns []Column, needsID bool) error {
	if table.Header == nil && len(columns) == 0 && hasMSMARCODocumentColumns(table) {
		binding.Index[schema.Document], binding.Index[schema.Title], binding.Index[schema.Text] = 0, 2, 3
		return nil
	}
	var idCandidates, textCandidates []int
	for _, index := range binding.ListUnbound(table.Width) {
		switch {
		case hasNestedValues(table, index):
		case hasProse(table, index):
			textCandidates = append(textCandidates, index)
		default:
			idCandidates = append(idCandidates, index)
		}
	}
	// Of two columns, the first is the id and the second the text, unless the values contradict that.
	isIDFirst := binding.Index[schema.Document] == 0 || !binding.Has(schema.Document) && slices.Contains(idCandidates, 0)
	if table.Width == 2 && isIDFirst && (table.Header == nil || !binding.IsBound(1)) {
		if binding.Index[schema.Document] = 0; !binding.IsBound(1) {
			binding.Index[schema.Text] = 1
		}
	}
	if unbound := binding.ListUnbound(table.Width); table.Width == 2 && binding.Has(schema.Document) && len(unbound) == 1 {
		textCandidates = unbound
	}
	if !binding.Has(schema.Text) && len(textCandidates) == 1 {
		binding.Index[schema.Text] = textCandidates[0]
	}
	if table.Header == nil && !binding.Has(schema.Document) && slices.Equal(idCandidates, []int{0}) {
		binding.Index[schema.Document] = 0
	}
	lacksID := needsID && !binding.Has(schema.Document)
	lacksText := !binding.Has(schema.Text) && (!binding.Has(schema.Title) || len(textCandidates) > 0)
	if !lacksID && !lacksText {
		return nil
	}
	readings := []schema.Reading{{Columns: columns}}
	var missing []string
	if lacksID {
		idCandidates = slices.DeleteFunc(idCandidates, func(index int) bool { return !hasUniqueValues(table, index) })
		readings, missing = extendReadings(readings, table, schema.Document, idCandidates), append(missing, "id")
	}
	if lacksText {
		readings, missing = extendReadings(readings, table, schema.Text, textCandidates), append(missing, "text")
	}
	reason := fmt.Sprintf("the table has %d columns, and no header names the document's %s", table.Width, strings.Join(missing, " and "))
	return &schema.AmbiguityError{Schema: SchemaName, Reason: reason, Readings: readings}
}

// hasMSMARCODocumentColumns reports whether the columns are id, URL, title and body.
func hasMSMARCODocumentColumns(table schema.Table) bool {
	urlCount := 0
	for _, row := range table.Rows {
		if strings.HasPrefix(row.Cell(1), "http") {
			urlCount++
		}
	}
	return table.Width == 4 && 2*urlCount > len(table.Rows) && hasProse(table, 3)
}

func hasUniqueValues(table schema.Table, index int) bool {
	isSeen := map[string]bool{"": true}
	for _, row := range table.Rows {
		if isSeen[row.Cell(index)] {
			return false
		}
		isSeen[row.Cell(index)] = true
	}
	return true
}

// extendReadings returns each of readings with each of candidates as the column of a field.
func extendReadings(readings []schema.Reading, table schema.Table, field schema.Field, candidates []int) (extended []schema.Reading) {
	for _, reading := range readings {
		if reading.Description != "" {
			reading.Description += " and "
		}
		for _, index := range candidates[:min(len(candidates), schema.MaxReadings-len(extended))] {
			extended = append(extended, schema.Reading{
				Description: fmt.Sprintf("%s%s is the %s", reading.Description, words.Quote(table.GetName(index)), field),
				Columns:     append(slices.Clip(reading.Columns), table.NameColumn(field, index)),
			})
		}
	}
	return extended
}

var errEmptyID = errors.New("the row has no id")

func (w *walker) visitRow(layout *tableLayout, row sheet.Row) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	id := row.Cell(layout.idIndex)
	if layout.source.idPath == nil && strings.TrimSpace(id) == "" {
		return w.visitMalformed(layout.source, row.Line, errEmptyID)
	}
	for i, index := range layout.indices {
		layout.fields[i].text = row.Cell(index)
	}
	return w.visitRecord(layout.source, row.Line, id, layout.fields)
}
