package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/schema"
)

// attributeWords occur in the headers of columns that describe an item with a few repeated labels.
const attributeWords = " source system run dataset collection corpus language lang genre type kind class domain section" +
	" status condition author name journal venue site country brand tag tags feedback summary abstract content sentence "

// listDisjointColumns returns the text columns outside groups that may be assessors', although
// they share too few values with groups[0] to be on its scale. groups must not be empty.
func (t *table) listDisjointColumns(candidates []int, groups [][]int) []int {
	remaining := subtract(candidates, slices.Sorted(slices.Values(slices.Concat(groups...))))
	if len(remaining) == 0 {
		return nil
	}
	grades, gradeWords, maxGradeLength := newProfile(t.sample, groups[0]...), map[string]bool{}, 0
	hasWordGrades := !grades.isNumeric()
	for value := range grades.counts {
		maxGradeLength = max(maxGradeLength, len(value))
		for _, word := range schema.SplitHeader(value) {
			gradeWords[word] = true
		}
	}
	hasGradeWord := func(value string) bool {
		return slices.ContainsFunc(schema.SplitHeader(value), func(word string) bool { return gradeWords[word] })
	}
	mayHoldGrades := func(column int) bool {
		p := t.getProfile(column)
		if p.isNumeric() || p.isTimestamp() || p.isEmail() || p.isVaried() || classifyHeader(t.getHeader(column)) != otherHeader {
			return false
		}
		if t.isInSeries(column, groups[0]) && !p.isUnique() {
			return true
		}
		const lengthMargin = 16
		if !hasWordGrades || p.byteCount > (maxGradeLength+lengthMargin)*p.filled {
			return false
		}
		if 2*p.countCells(hasGradeWord) > p.filled && !hasAttributeWord(t.getHeader(column)) {
			return true
		}
		return 2*len(p.counts) <= p.filled && 2*p.filled >= len(t.sample) && !t.describesItems(column)
	}
	return slices.DeleteFunc(remaining, func(column int) bool { return !mayHoldGrades(column) })
}

// describesItems reports whether the column has the header of an attribute, or varies only by topic.
func (t *table) describesItems(column int) bool {
	return hasAttributeWord(t.getHeader(column)) ||
		t.Has(Topic) && t.hasItem() && len(t.getProfile(column).counts) > 1 && t.getSchemaTable().Determines([]int{t.Index[Topic]}, column)
}

func hasAttributeWord(header string) bool {
	return slices.ContainsFunc(schema.SplitHeader(header), func(word string) bool { return strings.Contains(attributeWords, " "+word+" ") })
}

// listWideGradeColumns returns the assessors under [Wide], including the doubtful columns.
func (t *table) listWideGradeColumns() []int {
	candidates := t.listCandidates()
	groups := t.listGradeGroups(candidates)
	if len(groups) == 0 {
		return candidates
	}
	return slices.Sorted(slices.Values(append(slices.Concat(groups...), t.listDisjointColumns(candidates, groups)...)))
}
