package formats

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// findConstantSum returns the sum of columns if it is positive and equal in all rows.
func findConstantSum(rows []sheet.Row, columns []int) (sum float64, ok bool) {
	for i, row := range rows {
		rowSum := 0.0
		for _, column := range columns {
			value, _ := scales.Number(row.Cell(column))
			rowSum += value
		}
		if i > 0 && rowSum != sum {
			return 0, false
		}
		sum = rowSum
	}
	return sum, sum > 0
}

// checkNotItemCounts rejects a table whose cells count the assessors who chose each category for
// each item, as in Fleiss (1971). Its rows have a constant sum.
func (t *table) checkNotItemCounts() error {
	const minRowCount = 5
	candidates := slices.DeleteFunc(t.listCandidates(), t.isRowCounter)
	for _, columns := range append([][]int{candidates}, t.listGradeGroups(candidates)...) {
		columns = slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !t.getProfile(column).isNumeric() })
		sum, isConstant := findConstantSum(t.sample, columns)
		if !isConstant {
			continue
		}
		hasVariedColumn := slices.ContainsFunc(columns, func(column int) bool { return len(t.getProfile(column).counts) > 2 })
		if hasVariedColumn && len(t.sample) >= minRowCount || t.hasGradeHeaders(columns) && len(t.sample) > 1 && len(newProfile(t.sample, columns...).counts) > 2 {
			return t.locateError(ErrItemCounts.Errorf("the cells are counts by item and category, and this layout is not supported (the columns %s have the sum %g in every row)", words.List(t.listNames(columns)), sum))
		}
	}
	return nil
}

// planLongUnlessItemCounts plans a long table. A category such as "relevant" is also a header of
// grades, so an ambiguous table is tested for counts by item and category that include that column.
func (t *table) planLongUnlessItemCounts() error {
	err := t.planLong()
	if _, isAmbiguous := errors.AsType[*AmbiguityError](err); !isAmbiguous || t.opts.Layout != "" || t.Has(Assessor) || !t.Has(Grade) {
		return err
	}
	if _, isConstant := findConstantSum(t.sample, subtract(t.listAllGradeColumns(), []int{t.Index[Grade]})); isConstant {
		return err
	}
	return cmp.Or(t.checkNotItemCounts(), err)
}

// hasGradeHeaders reports whether the header of each of columns is a grade.
func (t *table) hasGradeHeaders(columns []int) bool {
	return !slices.ContainsFunc(columns, func(column int) bool { return !isGradeLike(t.getName(column)) })
}

// hasGradeHeadersFromZero reports whether the headers of columns are grades, and not numbers of assessors.
func (t *table) hasGradeHeadersFromZero(columns []int) bool {
	return t.hasGradeHeaders(columns) && slices.ContainsFunc(columns, func(column int) bool {
		value, _ := scales.Number(t.getName(column))
		return value <= 0
	})
}

// hasItemRows reports whether the rows of g are items rather than one assessor's grades. Up to
// two rows may be grades that the other assessor did not use.
func (t *table) hasItemRows(g grid) bool {
	corner := t.getHeader(g.corner)
	if strings.Contains(corner, strings.TrimSpace(CountsCorner)) && !itemIDSchema.IsKnownHeader(strings.TrimSpace(strings.Split(corner, `\`)[0])) {
		return false
	}
	_, hasConstantSum := findConstantSum(g.rows, g.columns)
	if itemIDSchema.IsKnownHeader(corner) {
		return hasConstantSum || !g.isSquare()
	}
	unmatchedRowCount := len(g.rows) - g.matched
	return unmatchedRowCount > 2 || unmatchedRowCount == 2 && hasConstantSum
}
