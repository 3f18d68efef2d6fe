package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

// Label Studio's JSON-MIN and CSV exports have a row for each annotation, in which the task's
// data and the answers are columns alike.

var (
	labelStudioSignature = []string{"id", "annotator", "annotation_id", "lead_time"}
	// labelStudioMetadata are the columns that are neither data nor answers.
	labelStudioMetadata = []string{"id", "annotator", "annotation_id", "lead_time", "created_at", "updated_at", "agreement", "history"}
)

func isLabelStudioMin(p *probe) bool { return p.hasKeys(labelStudioSignature...) }

func isLabelStudioTable(p *probe) bool {
	_, ok := p.findHeader(labelStudioSignature...)
	return ok
}

func (rd *reader) readLabelStudioMin(p *probe, e export) error {
	table, err := tabulateRecords(p)
	if err != nil {
		return err
	}
	// The export writes the data, then the id, then the answers.
	keys := p.getFirstRecord().Keys()
	e.readPlain = func() error { return rd.readJSON(p) }
	return rd.readLabelStudioRows(table, e, keys[:max(0, slices.Index(keys, "id"))])
}

func (rd *reader) readLabelStudioTable(p *probe, e export) error {
	table, err := findExportTable(p, e.tool, labelStudioSignature...)
	if err != nil {
		return err
	}
	e.readPlain = func() error { return rd.readSheet(p.getSheet()) }
	return rd.readLabelStudioRows(table, e, nil)
}

// readLabelStudioRows reads table, in which dataColumns are known not to be answers.
func (rd *reader) readLabelStudioRows(table exportTable, e export, dataColumns []string) error {
	sample, err := table.readSample()
	if err != nil {
		return err
	}
	idIndex, assessorIndex, annotationIndex := findCell(table.header, "id"), findCell(table.header, "annotator"), findCell(table.header, "annotation_id")
	fields, questions := rd.classifyLabelStudioColumns(schema.Table{Header: table.header, Rows: sample}, dataColumns)
	return rd.readTableExport(table, e, func(t *task, row sheet.Row) error {
		t.id = row.Cell(idIndex)
		for _, index := range fields {
			t.fields = append(t.fields, assess.Field{Name: strings.TrimPrefix(table.header[index], "_data_"), Value: row.Cell(index)})
		}
		if row.Cell(annotationIndex) == "" && !slices.ContainsFunc(questions, func(index int) bool { return row.Cell(index) != "" }) {
			return nil
		}
		t.addSubmission(submission{assessor: row.Cell(assessorIndex), isComplete: true})
		for _, index := range questions {
			addLabelStudioCell(t, table.header[index], row.Cell(index))
		}
		return nil
	})
}

// classifyLabelStudioColumns returns the columns that hold data and those that may hold answers.
// A column of repeated labels is data if it never varies within a task while another column does.
func (rd *reader) classifyLabelStudioColumns(table schema.Table, dataColumns []string) (fields, questions []int) {
	idIndex := []int{findCell(table.Header, "id")}
	gradeHeader := rd.getColumnHeader(Grade)
	var undecided []int
	hasVaryingColumn := false
	for index, name := range table.Header {
		var values valueProfile
		isStructured := false
		for _, row := range table.Rows {
			if cell := row.Cell(index); cell != "" {
				values.add(cell)
				isStructured = isStructured || isLabelStudioResult(cell)
			}
		}
		isMappedToData := slices.ContainsFunc(rd.opts.Columns, func(c Column) bool { return c.Field != Grade && strings.EqualFold(c.Header, name) })
		match, isKnown := gradeSchema.MatchHeader(name)
		switch {
		case findCell(labelStudioMetadata, name) >= 0 || name == "":
		case isStructured || strings.EqualFold(gradeHeader, name) || strings.HasPrefix(gradeHeader, name+"."):
			questions = append(questions, index)
			hasVaryingColumn = hasVaryingColumn || !table.Determines(idIndex, index)
		case slices.Contains(dataColumns, name):
			fields = append(fields, index)
		case !table.Determines(idIndex, index):
			questions = append(questions, index)
			hasVaryingColumn = hasVaryingColumn || !values.isFreeText() && !isCommentName(name)
		case values.count == 0 && len(table.Rows) == sampleRows:
			questions = append(questions, index) // it may be filled further down
		case isMappedToData:
			fields = append(fields, index)
		case isKnown && match == schema.Match{Field: schema.Topic, Tier: 1} && gradeHeader == "":
			undecided = append(undecided, index) // a topic may be the label of a classification
		case isKnown && match.Field != schema.Grade:
			fields = append(fields, index)
		case isCommentName(name) || values.isFreeText() && values.count < len(table.Rows):
			questions = append(questions, index) // one assessor's text must not identify the task
		case values.isFreeText() || len(values.distinct) > maxChoiceCount:
			fields = append(fields, index)
		default:
			undecided = append(undecided, index)
		}
	}
	if hasVaryingColumn {
		return append(fields, undecided...), questions
	}
	return fields, append(questions, undecided...)
}

// gradeSchema tells the headers of grades from those of a task's data.
var gradeSchema = schema.Schema{Fields: []schema.Field{schema.Grade, schema.Topic, schema.Document, schema.Text, schema.Title}}

// parseCell returns the JSON objects in a cell, or nil if it holds anything else.
func parseCell(cell string) []jsontree.Value {
	if cell == "" || cell[0] != '{' && cell[0] != '[' {
		return nil
	}
	values, err := jsontree.ReadHead("", cell, len(cell))
	if err != nil || slices.ContainsFunc(values, func(value jsontree.Value) bool { return !value.IsObject() }) {
		return nil
	}
	return values
}

func isLabelStudioResult(cell string) bool {
	values := parseCell(cell)
	return len(values) > 0 && slices.ContainsFunc([]string{"choices", "rating", "number", "taxonomy", "selected", "labels", "original_width"}, func(key string) bool {
		return values[0].Has(key)
	})
}

func addLabelStudioCell(t *task, question, cell string) {
	values := parseCell(cell)
	if values == nil && cell != "[]" {
		t.addAnswer(answer{question: question, kind: untypedAnswer}, cell)
	}
	for _, value := range values {
		addLabelStudioValue(t, question, value, "text")
	}
}
