package runs

import (
	"slices"
	"strconv"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// SchemaName identifies runs in the errors about columns.
const SchemaName = "run"

// Column states which column of a table, or which key of JSON records, holds a field.
type Column = schema.Column

var runSchema = schema.Schema{Name: SchemaName, Fields: []schema.Field{
	schema.Topic, schema.Document, schema.Rank, schema.Score, schema.Run, schema.Path, schema.Offset, schema.Length, schema.End,
}}

// ParseColumns parses a list such as "topic=question,score=4": fields with headers or positions from 1.
func ParseColumns(list string) ([]Column, error) { return runSchema.ParseColumns(list) }

// NewColumn returns the Column for a field's name and a header, or a position from 1.
func NewColumn(fieldName, header string) (Column, error) {
	return runSchema.NewColumn(fieldName, header)
}

func init() {
	register(declaration{name: "table", stage: headerStage, detect: detectTable, read: (*scanner).readTable})
}

// detectTable accepts a header above any result in TREC's layout, or columns given by position.
func detectTable(p *probe) bool {
	rows := p.findRows(func(row sheet.Row) bool {
		return p.startsTable(row) || hasIterationField(row.Cells) || p.columns == nil && isResult(row.Cells)
	})
	return rows != nil && p.startsTable(rows[0])
}

func (p *probe) startsTable(row sheet.Row) bool {
	return bindPositions(row, p.columns) != nil || isHeader(row.Cells, p.columns)
}

func isHeader(cells []string, columns []Column) bool {
	binding := runSchema.Propose(schema.Table{Header: cells}, columns)
	if !hasRequiredFields(&binding) {
		return false
	}
	// Positions bind the cells of any row, but a header has no number as its score.
	_, err := parseScore(cells[getOrderIndex(&binding)])
	return err != nil
}

func hasRequiredFields(binding *schema.Binding) bool {
	return binding.Has(schema.Topic, schema.Document) && getOrderIndex(binding) >= 0
}

// getOrderIndex returns the column of the score, or else of the rank, or -1.
func getOrderIndex(binding *schema.Binding) int {
	if binding.Has(schema.Score) {
		return binding.Index[schema.Score]
	}
	return binding.Index[schema.Rank]
}

// bindPositions returns the binding of a table without a header whose first result is row, or nil.
// The topic and the document default to the first two columns.
func bindPositions(row sheet.Row, columns []Column) *schema.Binding {
	if columns == nil {
		return nil
	}
	binding := runSchema.Propose(schema.Table{Width: len(row.Cells)}, columns)
	for index, field := range [...]schema.Field{schema.Topic, schema.Document} {
		if !binding.Has(field) && !binding.IsBound(index) && !hasIterationField(row.Cells) {
			binding.Index[field] = index
		}
	}
	if _, err := parseScore(row.Cell(getOrderIndex(&binding))); err != nil || binding.Unmatched != nil || !hasRequiredFields(&binding) {
		return nil
	}
	return &binding
}

func (s *scanner) readTable(p *probe) error {
	rows := p.findRows(p.startsTable)
	if binding := bindPositions(rows[0], p.columns); binding != nil {
		if row, ok := p.findDamagedResult(rows[0]); ok && row.Cell(0) == rows[0].Cell(0) {
			return input.Errorf(s.File, row.Line, "the line lacks a field, or its rank or score is not a number")
		}
		return s.visitRecords(convertRows(p.getSheet(), rows[0].Line, binding))
	}
	if len(rows) > 1 {
		// A row with the next row's topic is a result with an invalid score, and not a header.
		binding := bindPositions(rows[1], p.columns)
		if binding != nil && rows[0].Cell(binding.Index[schema.Topic]) == rows[1].Cell(binding.Index[schema.Topic]) {
			return s.visitRecords(convertRows(p.getSheet(), rows[0].Line, binding))
		}
	}
	table := schema.Table{Header: rows[0].Cells, Rows: rows[1:]}
	binding, err := resolveColumns(table, p.columns)
	if err == nil && isBEIRHeader(table.Header) {
		err = s.checkScoresAreNotGrades(table.Rows, &binding)
	}
	if err != nil {
		return &input.Error{File: s.File, Line: rows[0].Line, Err: err}
	}
	return s.visitRecords(convertRows(p.getSheet(), rows[0].Line+1, &binding))
}

// isBEIRHeader reports whether header is the one that BEIR's runs share with its qrels.
func isBEIRHeader(header []string) bool {
	return slices.ContainsFunc(header, func(name string) bool { return words.Key(name) == "corpusid" })
}

// readNamedColumns reads a sheet whose column names are not one of its rows.
func (s *scanner) readNamedColumns(data *sheet.Sheet, header []string) error {
	rows, err := data.Head(schema.SampleRowCount)
	if err != nil || len(rows) == 0 {
		return err
	}
	binding, err := resolveColumns(schema.Table{Header: header, Rows: rows}, s.Columns)
	if err == nil {
		err = s.checkScoresAreNotGrades(rows, &binding)
	}
	if err != nil {
		return &input.Error{File: s.File, Err: err}
	}
	return s.visitRecords(convertRows(data, 0, &binding))
}

// resolveColumns binds the columns of table, and fails unless it has the required fields.
func resolveColumns(table schema.Table, columns []Column) (schema.Binding, error) {
	binding, err := runSchema.Resolve(table, slices.Concat(columns, listIgnoredPartIDs(table, columns)))
	if err != nil || hasRequiredFields(&binding) {
		return binding, err
	}
	grades := schema.Schema{Fields: []schema.Field{schema.Grade, schema.Exhaustivity, schema.Assessor}}
	if index := slices.IndexFunc(table.Header, grades.IsKnownHeader); index >= 0 && binding.Has(schema.Document) && getOrderIndex(&binding) < 0 {
		return binding, ErrJudgments.Errorf("%w: it looks like judgments, with the column %s and no rank or score", ErrNotARun, words.Quote(table.Header[index]))
	}
	missing := schema.Score
	for _, field := range [...]schema.Field{schema.Document, schema.Topic} {
		if !binding.Has(field) {
			missing = field
		}
	}
	description := missing.String()
	if missing == schema.Score {
		description = "rank or score"
	}
	return binding, ErrMissingColumns.Errorf("%w: none of the columns (%s) is named as the %s", ErrNotARun, words.List(table.Header), description)
}

// listIgnoredPartIDs ignores the id of a chunk or passage where another column has the id of the
// document, and a path or offset locates the part in it.
func listIgnoredPartIDs(table schema.Table, columns []Column) []Column {
	binding := runSchema.Propose(table, columns)
	if !binding.Has(schema.Document) || !binding.Has(schema.Offset) && !binding.Has(schema.Path) {
		return nil
	}
	index := binding.Index[schema.Document]
	parts := append(schema.SplitHeader(table.GetName(index)), "")
	if !slices.Contains([]string{"chunk", "passage", "segment", "pid"}, parts[0]) {
		return nil
	}
	ignored := []Column{table.NameColumn(schema.Ignore, index)}
	other := runSchema.Propose(table, slices.Concat(columns, ignored))
	if !other.Has(schema.Document) {
		return nil
	}
	if match, _ := runSchema.MatchHeader(table.GetName(other.Index[schema.Document])); match.Tier > 1 {
		return nil
	}
	return ignored
}

// convertRows returns the rows of data, from firstLine on, as records.
func convertRows(data *sheet.Sheet, firstLine int, binding *schema.Binding) recordSource {
	return func(yield func(*record, error) bool) {
		var r record
		index := &binding.Index
		for row, err := range data.Rows {
			if err == nil && row.Line < firstLine {
				continue
			}
			r = record{
				line: row.Line, topic: row.Cell(index[schema.Topic]), document: row.Cell(index[schema.Document]),
				rank: row.Cell(index[schema.Rank]), score: row.Cell(index[schema.Score]), runName: row.Cell(index[schema.Run]),
				path: row.Cell(index[schema.Path]), offset: row.Cell(index[schema.Offset]),
				length: row.Cell(index[schema.Length]), endOffset: row.Cell(index[schema.End]),
			}
			if !yield(&r, err) {
				return
			}
		}
	}
}

// checkScoresAreNotGrades is for the formats in which runs and judgments have the same fields.
func (s *scanner) checkScoresAreNotGrades(rows []sheet.Row, binding *schema.Binding) error {
	if s.Order == ByScore || binding.Has(schema.Rank) || !holdsGrades(rows, binding.Index[schema.Topic], binding.Index[schema.Score]) {
		return nil
	}
	return newGradesError()
}

func newGradesError() error {
	return ErrGradesAsScores.Errorf("%w: it looks like judgments, as its values are a few small integers", ErrNotARun)
}

// holdsGrades reports whether a column has only small integers, which are binary or repeat in a topic.
func holdsGrades(rows []sheet.Row, topicIndex, valueIndex int) bool {
	const minGrade, maxGrade = -2, 5
	type topicGrade struct {
		topic string
		grade int
	}
	isSeen, isBinary := map[topicGrade]bool{}, true
	for _, row := range rows {
		grade, err := strconv.Atoi(row.Cell(valueIndex))
		if err != nil || grade < minGrade || grade > maxGrade {
			return false
		}
		isSeen[topicGrade{row.Cell(topicIndex), grade}], isBinary = true, isBinary && (grade == 0 || grade == 1)
	}
	return len(rows) > 1 && (isBinary || len(isSeen) < len(rows))
}
