package formats

import (
	"errors"
	"math"
	"slices"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/scales"
)

// ErrRunTable is the code for a table whose scores look like those of a run. The error also wraps
// [ErrRun]. Naming the grade column in [Options.Columns] reads it as judgments.
const ErrRunTable diag.Code = "run-table"

// checkNotRun returns an error that wraps [ErrRun] if the table is a run, and otherwise layoutErr,
// the result of selecting its layout.
func (t *table) checkNotRun(layoutErr error) error {
	if len(t.opts.Columns) > 0 || t.opts.Layout != "" || t.opts.NoHeader || t.Has(Assessor) {
		return layoutErr
	}
	if errors.Is(layoutErr, ErrNoHeader) {
		if (t.width == 3 || t.width == 4) && t.holdsRanks(0, 2) {
			return t.errorf("%w (its fields are topic, document and rank)", ErrRun)
		}
		return layoutErr
	}
	runSchema := schema.Schema{Fields: []schema.Field{schema.Topic, schema.Document, schema.Rank, schema.Score}}
	run := runSchema.Propose(t.getSchemaTable(), nil)
	topic, score := run.Index[schema.Topic], run.Index[schema.Score]
	if !run.Has(schema.Topic, schema.Document, schema.Score) || t.Index[Grade] != score || !run.Has(schema.Rank) && !isBEIRHeader(t.header) {
		return layoutErr
	}
	increaseCount, decreaseCount, pairCount := t.countSteps(topic, score)
	if increaseCount > 0 || 2*decreaseCount <= pairCount || !t.hasNumber(score, func(value float64) bool { return value != math.Trunc(value) }) {
		return layoutErr
	}
	return t.locateError(ErrRunTable.Errorf("%w: its scores are fractions that decrease down each topic", ErrRun).Suggest(t.getName(score)))
}

// holdsRanks reports whether a column increases down each topic, beyond the usual grades.
func (t *table) holdsRanks(topic, column int) bool {
	const maxGrade = 5
	increaseCount, _, pairCount := t.countSteps(topic, column)
	return pairCount > 0 && increaseCount == pairCount && t.hasNumber(column, func(value float64) bool { return value > maxGrade })
}

func (t *table) hasNumber(column int, isMatch func(float64) bool) bool {
	return slices.ContainsFunc(t.sample, func(row sheet.Row) bool {
		value, isNumber := scales.Number(row.Cell(column))
		return isNumber && isMatch(value)
	})
}

// countSteps compares the numbers of a column in consecutive rows of one topic.
func (t *table) countSteps(topic, column int) (increaseCount, decreaseCount, pairCount int) {
	for i := 1; i < len(t.sample); i++ {
		if t.sample[i-1].Cell(topic) != t.sample[i].Cell(topic) {
			continue
		}
		previous, _ := scales.Number(t.sample[i-1].Cell(column))
		value, _ := scales.Number(t.sample[i].Cell(column))
		pairCount++
		if value > previous {
			increaseCount++
		} else if value < previous {
			decreaseCount++
		}
	}
	return increaseCount, decreaseCount, pairCount
}
