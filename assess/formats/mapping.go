package formats

import (
	"errors"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/scales"
)

// ReadMapping reads the user's own mapping from a file of two columns: a grade of
// from, and what it becomes. A header is optional. to may be nil; see
// [scales.Scale.Table].
func ReadMapping(path, encoding string, from, to *scales.Scale) (scales.Mapping, error) {
	rows, err := sheet.ReadFile(path, encoding)
	if err != nil {
		return scales.Mapping{}, err
	}
	var rules []scales.Rule
	var lines []int
	for _, row := range rows {
		if _, isGrade := from.Grade(row.Cell(0)); isComment(row) || !isGrade && len(rules) == 0 && !isGradeLike(row.Cell(0)) {
			continue // a title or a header
		}
		if extent(row) < 2 {
			return scales.Mapping{}, input.Errorf(path, row.Line, "a row of a mapping has two cells: a grade, and what it becomes")
		}
		rules, lines = append(rules, scales.Rule{From: row.Cells[0], To: row.Cells[1]}), append(lines, row.Line)
	}
	m, err := from.Table(rules, to)
	if bad, ok := errors.AsType[*scales.RuleError](err); ok {
		return m, &input.Error{File: path, Line: lines[bad.Index], Err: err}
	} else if err != nil {
		return m, &input.Error{File: path, Err: err}
	}
	m.Name = input.Stem(path)
	return m, nil
}
