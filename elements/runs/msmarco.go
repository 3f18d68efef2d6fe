package runs

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

// MS MARCO's runs have no header, and the columns topic, document and rank. ColBERT adds the
// score, and Tevatron writes the score in place of the rank.
func init() {
	register(declaration{name: "msmarco", stage: positionStage, detect: detectMSMARCO, read: (*scanner).readMSMARCO})
}

func detectMSMARCO(p *probe) bool {
	rows := findShortRows(p)
	return rows != nil && (rows[0].Filled() == 3 || !hasIterationColumn(rows))
}

// findShortRows returns the first rows of a table of two ids and one or two numbers, or nil.
func findShortRows(p *probe) []sheet.Row {
	var above, current sheet.Row
	rows := p.findRows(func(row sheet.Row) bool {
		above, current = current, row
		return isShortRow(row) || startsTRECRows(row)
	})
	if rows == nil || !isShortRow(rows[0]) {
		return nil
	}
	// A header with unknown names, such as distance, is not a title.
	if above.Filled() == rows[0].Filled() && !isComment(above) && above.Cell(0) != rows[0].Cell(0) {
		return nil
	}
	// A title may end in a number.
	if len(rows) > 2 && rows[1].Filled() != rows[0].Filled() && rows[2].Filled() != rows[0].Filled() {
		return nil
	}
	return rows
}

func isShortRow(row sheet.Row) bool {
	width := row.Filled()
	if width != 3 && width != 4 || slices.Contains(row.Cells[:width], "") || row.Cells[0][0] == '#' {
		return false
	}
	return !slices.ContainsFunc(row.Cells[2:width], func(cell string) bool { _, err := parseScore(cell); return err != nil })
}

// hasIterationColumn reports whether the second column is that of qrels, and not of documents:
// it is 0 or Q0 throughout, or mostly repeats within a topic.
func hasIterationColumn(rows []sheet.Row) bool {
	isSeen := map[[2]string]bool{}
	for _, row := range rows {
		isSeen[[2]string{row.Cell(0), row.Cell(1)}] = true
	}
	return 2*len(isSeen) <= len(rows) || !slices.ContainsFunc(rows, func(row sheet.Row) bool { return !hasIterationField(row.Cells) })
}

func (s *scanner) readMSMARCO(p *probe) error {
	rows := findShortRows(p)
	firstLine, width := rows[0].Line, rows[0].Filled()
	if row, ok := p.findDamagedResult(rows[0]); ok {
		return input.Errorf(s.File, row.Line, "the line lacks a field, or its rank or score is not a number")
	}
	if s.RejectShortLines {
		return input.Errorf(s.File, firstLine, "%w", ErrShortLines.Errorf("a line of a run has 6 fields (topic, Q0, document, rank, score, name), and this has %d", width))
	}
	fields, err := s.inferValueFields(slices.DeleteFunc(slices.Clone(rows), func(row sheet.Row) bool { return !isShortRow(row) }), width)
	if err != nil {
		return &input.Error{File: s.File, Line: firstLine, Err: err}
	}
	binding := runSchema.Propose(schema.Table{Width: width}, listPositions(fields))
	checked := &sheet.Sheet{Rows: func(yield func(sheet.Row, error) bool) {
		for row, err := range p.getSheet().Rows {
			if err == nil && (row.Line < firstLine || isComment(row)) {
				continue
			}
			if err == nil && len(row.Cells) != width && row.Filled() != width {
				err = input.Errorf(s.File, row.Line, "the line has %d fields, and line %d has %d", row.Filled(), firstLine, width)
			}
			if !yield(row, err) {
				return
			}
		}
	}}
	return s.visitRecords(convertRows(checked, firstLine, &binding))
}

// findDamagedResult returns a row above first that is not a title: it has the same topic, or
// the same columns with an empty cell.
func (p *probe) findDamagedResult(first sheet.Row) (sheet.Row, bool) {
	rows := p.findRows(func(row sheet.Row) bool {
		hasEmptyCell := len(row.Cells) == len(first.Cells) && row.Filled() == first.Filled()-1
		return !isComment(row) && row.Filled() > 1 && (row.Cell(0) == first.Cell(0) || hasEmptyCell)
	})
	if rows == nil || rows[0].Line >= first.Line {
		return sheet.Row{}, false
	}
	return rows[0], true
}

// listPositions returns the columns of a table with the topic, the document and then valueFields.
func listPositions(valueFields []schema.Field) (columns []Column) {
	for index, field := range append([]schema.Field{schema.Topic, schema.Document}, valueFields...) {
		columns = append(columns, Column{Field: field, Header: strconv.Itoa(index + 1)})
	}
	return columns
}

// inferValueFields returns the fields of the columns after the document.
func (s *scanner) inferValueFields(rows []sheet.Row, width int) ([]schema.Field, error) {
	third := classifyValues(rows, 2)
	readings := [2][]schema.Field{{schema.Rank}, {schema.Score}}
	if width == 4 {
		readings = [2][]schema.Field{{schema.Rank, schema.Score}, {schema.Score, schema.Rank}}
		fourth := classifyValues(rows, 3)
		switch {
		case third == rankValues || third != scoreValues && fourth == scoreValues:
			return readings[0], nil
		case fourth == rankValues || fourth != scoreValues && third == scoreValues:
			return readings[1], nil
		}
	} else if third == rankValues {
		return readings[0], nil
	} else if third == scoreValues && !increasesThroughout(rows, 2) {
		return readings[1], nil
	}
	if hasRepeats := len(rows) > countTopics(rows); hasRepeats && holdsGrades(rows, 0, 2) {
		if s.Order == ByScore && width == 3 {
			return readings[1], nil
		}
		return nil, newGradesError()
	}
	err := &schema.AmbiguityError{Schema: SchemaName, Reason: "the table has no header, and column 3 could be the rank or the score"}
	for _, fields := range readings {
		err.Readings = append(err.Readings, schema.Reading{Description: fmt.Sprintf("column 3 is the %s", fields[0]), Columns: listPositions(fields)})
	}
	return nil, err
}

// increasesThroughout reports whether a column increases down each topic, as distances do.
func increasesThroughout(rows []sheet.Row, index int) bool {
	const minIncreaseCount = 3
	steps := countSteps(rows, index)
	return steps.decreases == 0 && steps.increases >= minIncreaseCount
}

func countTopics(rows []sheet.Row) int {
	isSeen := map[string]bool{}
	for _, row := range rows {
		isSeen[row.Cell(0)] = true
	}
	return len(isSeen)
}

// valueClass is what the values of a column show it to be.
type valueClass uint8

const (
	unknownValues valueClass = iota
	// rankValues are whole numbers that increase down each topic, and start at 0 or 1 in one.
	rankValues
	// scoreValues are not all whole numbers, or decrease down each topic, from too high for a rank.
	scoreValues
)

func classifyValues(rows []sheet.Row, index int) valueClass {
	lowest := math.Inf(1)
	for _, row := range rows {
		value, _ := parseScore(row.Cell(index))
		if value != math.Trunc(value) {
			return scoreValues
		}
		lowest = min(lowest, value)
	}
	steps := countSteps(rows, index)
	if steps.increases > 0 && steps.decreases+steps.ties == 0 && (lowest == 0 || lowest == 1) {
		return rankValues
	}
	// Ranks in reverse order also decrease, but by 1.
	if steps.increases == 0 && 2*steps.unitDecreases < steps.decreases && !holdsGrades(rows, 0, index) {
		return scoreValues
	}
	return unknownValues
}

// stepCounts counts how a column changes from one row of a topic to the next.
type stepCounts struct{ increases, decreases, unitDecreases, ties int }

func countSteps(rows []sheet.Row, index int) (steps stepCounts) {
	previousByTopic := map[string]float64{}
	for _, row := range rows {
		value, _ := parseScore(row.Cell(index))
		previous, hasPrevious := previousByTopic[row.Cell(0)]
		previousByTopic[row.Cell(0)] = value
		switch {
		case !hasPrevious:
		case value > previous:
			steps.increases++
		case value == previous:
			steps.ties++
		case value == previous-1:
			steps.unitDecreases++
			fallthrough
		default:
			steps.decreases++
		}
	}
	return steps
}
