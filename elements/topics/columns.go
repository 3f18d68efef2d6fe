package topics

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// Column says which column of a table, or which key of JSON, holds a topic's id or query.
type Column = schema.Column

// SchemaName identifies topics in the errors of the column resolver.
const SchemaName = "topics"

var topicSchema = schema.Schema{Name: SchemaName, Fields: []schema.Field{schema.Topic, schema.Query}, HasUniqueKey: true}

// ParseColumns parses a list such as "topic=uid,query=3". The fields are topic (or id), query
// and ignore.
func ParseColumns(list string) ([]Column, error) { return topicSchema.ParseColumns(list) }

// idNames are the names of ids of which the leftmost takes precedence. Studies store those ids.
var idNames = []string{"id", "qid", "topicid", "queryid", "topic", "number", "num"}

func isQueryHeader(header string) bool {
	return schema.Schema{Fields: []schema.Field{schema.Query}}.IsKnownHeader(header)
}

func isTextHeader(header string) bool {
	_, isField := ParseField(header)
	return isField || isQueryHeader(header)
}

func isIDHeader(header string) bool {
	return topicSchema.IsKnownHeader(header) && !isTextHeader(header)
}

// tableLayout says how the rows of a table become topics.
type tableLayout struct {
	// idIndex is -1 for a table without ids.
	idIndex int
	// fields has the field of each column, or "".
	fields  []Field
	isProse bool
}

func (r *reader) resolveTable(table schema.Table) (layout tableLayout, err error) {
	table.Width = max(table.Width, len(table.Header))
	table.Rows = table.Rows[:min(len(table.Rows), schema.SampleRowCount)]
	// Without a header to match, the resolver binds only the user's columns.
	binding := topicSchema.Propose(schema.Table{Width: table.Width}, nil)
	for _, column := range r.Columns {
		index := table.FindIndex(column.Header)
		switch {
		case index < 0:
			return layout, &schema.UnknownColumnError{Schema: SchemaName, Column: column, Header: table.Header, Width: table.Width}
		case column.Field == schema.Ignore:
			binding.Ignored = append(binding.Ignored, index)
		default:
			binding.Index[column.Field] = index
		}
	}
	if layout.fields, err = r.resolveFields(table, &binding); err != nil {
		return layout, err
	}
	if layout.idIndex = binding.Index[schema.Topic]; layout.idIndex < 0 && r.IDs != PositionIDs {
		layout.idIndex, err = r.resolveID(table, binding, layout.fields)
	}
	isBEIR := slices.Contains(table.Header, "_id") && slices.Contains(table.Header, "text")
	layout.isProse = isBEIR || binding.Has(schema.Query) && isQuestionHeader(table.GetName(binding.Index[schema.Query]))
	return layout, err
}

func isQuestionHeader(header string) bool { return strings.Contains(words.Key(header), "question") }

// resolveFields returns the field of each column. A mapped query is the whole title.
func (r *reader) resolveFields(table schema.Table, binding *schema.Binding) ([]Field, error) {
	fields := make([]Field, table.Width)
	hasKey := func(key string) bool {
		return slices.ContainsFunc(table.Header, func(header string) bool { return words.Key(header) == key })
	}
	// In reading comprehension, as in SQuAD, a title and a text are those of the context.
	hasContext := hasKey("question") && (hasKey("context") || hasKey("passage") || hasKey("answers") || hasKey("answer"))
	for index, header := range table.Header {
		field, isField := ParseField(header)
		isReplaced := field == Title && (binding.Has(schema.Query) || hasContext && words.Key(header) != "query")
		if isField && !isReplaced && !binding.IsBound(index) {
			fields[index] = field
		}
	}
	if index := binding.Index[schema.Query]; index >= 0 {
		fields[index] = Title
	}
	if slices.ContainsFunc(fields, func(field Field) bool { return field != "" }) {
		return fields, nil
	}
	querySchema := schema.Schema{Name: SchemaName, Fields: []schema.Field{schema.Query}}
	resolved, err := querySchema.Resolve(table, r.Columns)
	if err != nil {
		return nil, err
	}
	if index := resolved.Index[schema.Query]; index >= 0 {
		binding.Index[schema.Query], fields[index] = index, Title
		return fields, nil
	}
	candidates := slices.DeleteFunc(binding.ListUnbound(table.Width), func(index int) bool { return !hasSpaces(table, index) })
	reason := "no column or key names the query"
	if table.Header != nil {
		reason += " (the names are " + words.List(table.Header) + ")"
	}
	return nil, r.newAmbiguityError(table, reason, schema.Query, candidates)
}

// resolveID returns the column of the ids, or -1 if no column can hold them.
func (r *reader) resolveID(table schema.Table, binding schema.Binding, fields []Field) (int, error) {
	idTable := schema.Table{Header: make([]string, table.Width), Rows: table.Rows}
	firstNamedIndex := -1
	var candidates []int
	for _, index := range binding.ListUnbound(table.Width) {
		header := sheet.Row{Cells: table.Header}.Cell(index)
		if fields[index] != "" || isTextHeader(header) {
			continue
		}
		isValid := hasValidIDs(table, index)
		if isValid && slices.Contains(idNames, words.Key(header)) {
			return index, nil
		}
		if isIDHeader(header) && firstNamedIndex < 0 {
			firstNamedIndex = index
		}
		if !isValid {
			continue
		}
		if idTable.Header[index] = header; suggestsID(table, index) {
			candidates = append(candidates, index)
		}
	}
	idSchema := schema.Schema{Name: SchemaName, Fields: []schema.Field{schema.Topic}, HasUniqueKey: true}
	resolved, err := idSchema.Resolve(idTable, nil)
	switch {
	case err != nil || resolved.Has(schema.Topic):
		return resolved.Index[schema.Topic], err
	case firstNamedIndex >= 0:
		return firstNamedIndex, nil // Load reports the invalid id with its line.
	case len(candidates) > 1:
		return -1, r.newAmbiguityError(table, "several columns or keys could hold the topic's id", schema.Topic, candidates)
	case len(candidates) == 1:
		return candidates[0], nil
	}
	return -1, nil
}

// suggestsID reports whether a column that no synonym names is an id, by its name or as a first
// column of numbers. The id of a document is not a topic's.
func suggestsID(table schema.Table, index int) bool {
	header := sheet.Row{Cells: table.Header}.Cell(index)
	if (schema.Schema{Fields: []schema.Field{schema.Document}}).IsKnownHeader(header) || strings.HasPrefix(words.Key(header), "answer") {
		return false
	}
	if parts := schema.SplitHeader(header); len(parts) > 0 && slices.Contains([]string{"id", "uid", "uuid", "key", "no", "idx", "index"}, parts[len(parts)-1]) {
		return true
	}
	return index == 0 && !slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { return !hasDigit(row.Cell(0)) })
}

func hasSpaces(table schema.Table, index int) bool {
	return slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { return strings.ContainsFunc(row.Cell(index), unicode.IsSpace) })
}

// hasValidIDs reports whether a column's values are distinct words.
func hasValidIDs(table schema.Table, index int) bool {
	isSeen := map[string]bool{"": true}
	for _, row := range table.Rows {
		id := row.Cell(index)
		if isSeen[id] || id[0] == '[' || id[0] == '{' {
			return false
		}
		isSeen[id] = true
	}
	return !hasSpaces(table, index)
}

func (r *reader) newAmbiguityError(table schema.Table, reason string, field schema.Field, candidates []int) error {
	err := &schema.AmbiguityError{Schema: SchemaName, Reason: reason}
	for _, index := range candidates[:min(len(candidates), schema.MaxReadings)] {
		err.Readings = append(err.Readings, schema.Reading{
			Description: fmt.Sprintf("%s is the %s", words.Quote(table.GetName(index)), field),
			Columns:     append(slices.Clip(r.Columns), table.NameColumn(field, index)),
		})
	}
	return err
}
