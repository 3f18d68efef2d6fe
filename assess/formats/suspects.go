package formats

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// maxTestedColumns is the most columns among which one is tested for being a function of the others.
const maxTestedColumns = 50

// suspectColumns hold values of the grades' scale, but for one reason may not be assessors.
type suspectColumns struct {
	columns []int
	reason  string
}

// findSuspects applies each test to the columns of group that no earlier test has excluded.
func (t *table) findSuspects(group []int) (suspects []suspectColumns) {
	if paired := t.selectPairedColumns(group); len(paired) > 2 && len(paired) < len(group) {
		return []suspectColumns{{subtract(group, paired), "is not one of a pair for exhaustivity and specificity"}}
	} else if len(paired) > 2 {
		return nil
	}
	tests := []struct {
		reason string
		// minColumns is 3 where excluding one of two columns would leave no wide table.
		minColumns int
		fails      func(column int, group []int) bool
	}{
		{"has the header of metadata", 2, func(column int, _ []int) bool { return classifyHeader(t.getHeader(column)) != otherHeader }},
		{"counts the rows", 3, func(column int, group []int) bool {
			return len(t.sample) > 2 && t.isRowCounter(column) && (len(t.sample) >= 20 || !t.isInSeries(column, group))
		}},
		{"is constant", 3, func(column int, group []int) bool { return t.usesFewValues(column, group, 1) }},
		{"is a statistic of the other columns", 3, t.isStatistic},
		{"has only two values, like a flag", 3, func(column int, group []int) bool { return t.usesFewValues(column, group, 2) }},
		{"is a function of the other columns", 3, t.isDetermined},
		{"is sorted and unrelated to the other columns, like a batch number", 3, t.isBatchNumber},
	}
	for i := 0; i < len(tests) && len(suspects) < schema.MaxReadings; i++ {
		if len(group) < tests[i].minColumns {
			continue
		}
		failed := slices.DeleteFunc(slices.Clone(group), func(column int) bool { return !tests[i].fails(column, group) })
		if len(failed) > 0 {
			suspects, group = append(suspects, suspectColumns{failed, tests[i].reason}), subtract(group, failed)
			i = -1 // these columns may have concealed others
		}
	}
	return suspects
}

// getHeaderStem is the same for rater1 and rater2, and for A and B.
func getHeaderStem(header string) string {
	if len(header) == 1 {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, words.Key(header))
}

// isInSeries reports whether another column of group has the column's header stem.
func (t *table) isInSeries(column int, group []int) bool {
	stem := getHeaderStem(t.getHeader(column))
	return t.header != nil && slices.ContainsFunc(group, func(other int) bool { return other != column && getHeaderStem(t.getHeader(other)) == stem })
}

// isBesideSeries reports whether the column's header is a field's, or is outside a series of the others.
func (t *table) isBesideSeries(column int, group []int) bool {
	return !t.isInSeries(column, group) && (judgmentSchema.IsKnownHeader(t.getHeader(column)) ||
		slices.ContainsFunc(group[:min(len(group), maxTestedColumns)], func(other int) bool { return t.isInSeries(other, group) }))
}

// isImprobable reports whether an assessor would rarely produce a pattern that has the given
// probability. A header in a series such as r1, r2 needs more evidence, and a field's name less.
// A header beside a series is no evidence: human, gpt3, gpt4 are all assessors.
func (t *table) isImprobable(probability float64, column int, group []int) bool {
	switch {
	case probability >= 0.2:
		return false
	case t.isInSeries(column, group):
		return probability < 0.001
	}
	return probability < 0.02 || judgmentSchema.IsKnownHeader(t.getHeader(column))
}

// usesFewValues reports whether the column has valueCount values in all rows, where the other
// columns often have different ones.
func (t *table) usesFewValues(column int, group []int, valueCount int) bool {
	p := t.getProfile(column)
	if len(p.counts) != valueCount || p.filled < max(minEvidenceRows, len(t.sample)*9/10) {
		return false
	}
	matching, total := 0, 0
	for _, other := range group[:min(len(group), maxTestedColumns)] {
		if q := t.getProfile(other); len(q.counts) > valueCount {
			matching, total = matching+q.countCells(p.hasValue), total+q.filled
		}
	}
	return total > 0 && t.isImprobable(math.Pow(float64(matching)/float64(total), float64(p.filled)), column, group)
}

// comparedRow is one column's value in a row, with those of the other columns.
type comparedRow struct {
	value  string
	others []string
	// probability estimates how often an assessor would not be among those who differ in this row.
	probability float64
}

// compareRows returns the sample's rows in which the column and another of group have a value.
// It returns nil for a sparse column, since a computed column is filled throughout.
func (t *table) compareRows(column int, group []int) (rows []comparedRow) {
	if len(group) > maxTestedColumns || 2*t.getProfile(column).filled < len(t.sample) {
		return nil
	}
	others := subtract(group, []int{column})
	for _, row := range t.sample[:min(len(t.sample), sampleRows)] {
		compared := comparedRow{value: normalizeValue(row.Cell(column))}
		presentCount, differentCount := 0.0, 0.0
		for _, other := range others {
			value := normalizeValue(row.Cell(other))
			compared.others = append(compared.others, value)
			if value != "" {
				presentCount++
			}
			if value != "" && value != compared.value {
				differentCount++
			}
		}
		if compared.value != "" && presentCount > 0 {
			compared.probability = math.Pow(presentCount/(presentCount+1), min(differentCount, 3))
			rows = append(rows, compared)
		}
	}
	return rows
}

// statistic is a summary of a row that users add to a table.
type statistic struct {
	// weight is greater for a statistic that an assessor is less likely to match by agreeing.
	weight  float64
	matches func(value float64, sorted []float64) bool
}

func listStatistics() []statistic {
	getMean := func(values []float64) float64 { return floats.Sum(values) / float64(len(values)) }
	getRange := func(sorted []float64) float64 { return sorted[len(sorted)-1] - sorted[0] }
	return []statistic{
		{1, func(v float64, s []float64) bool { return s[(len(s)-1)/2] <= v && v <= s[len(s)/2] }},
		{1, func(v float64, s []float64) bool {
			return math.Abs(v-getMean(s)) <= 0.5 && s[0] <= v && v <= s[len(s)-1]
		}},
		{1.5, func(v float64, s []float64) bool { return v == math.Floor(getMean(s)) }},
		{1.5, func(v float64, s []float64) bool { return v == math.Ceil(getMean(s)) }},
		{2, func(v float64, s []float64) bool { return v == s[0] }},
		{2, func(v float64, s []float64) bool { return v == s[len(s)-1] }},
		{4, func(v float64, s []float64) bool { return math.Abs(v-getMean(s)) <= 0.051 }},
		{3, func(v float64, s []float64) bool { return v == floats.Sum(s) }},
		{3, func(v float64, s []float64) bool { return v == float64(len(s)) }},
		{2, func(v float64, s []float64) bool { return v == getRange(s) }},
		{2, func(v float64, s []float64) bool { return v == min(getRange(s), 1) }},
		{2, func(v float64, s []float64) bool { return v == 1-min(getRange(s), 1) }},
	}
}

func (t *table) isStatistic(column int, group []int) bool {
	return len(t.sample) > 5 && t.isImprobable(t.estimateCoincidence(column, group), column, group)
}

// estimateCoincidence returns 1 unless the column is, in every row, the mode of the other columns
// or one of listStatistics. It then returns the probability that an assessor's column would be.
func (t *table) estimateCoincidence(column int, group []int) float64 {
	statistics, isMode, probability := listStatistics(), true, 1.0
	for _, row := range t.compareRows(column, group) {
		counts := map[string]int{}
		var numbers []float64
		for _, other := range row.others {
			if number, ok := scales.Number(other); ok {
				numbers = append(numbers, number)
			}
			counts[other]++
		}
		slices.Sort(numbers)
		value, isNumber := scales.Number(row.value)
		statistics = slices.DeleteFunc(statistics, func(s statistic) bool { return !isNumber || numbers == nil || !s.matches(value, numbers) })
		isMode = isMode && !slices.ContainsFunc(row.others, func(other string) bool { return other != "" && counts[other] > counts[row.value] })
		if !isMode && len(statistics) == 0 {
			return 1
		}
		probability *= row.probability
	}
	weight := 1.0
	for _, s := range statistics {
		weight = max(weight, s.weight)
	}
	return math.Pow(probability, weight)
}

// isDetermined reports whether one other column, or all of them in or out of order, determine the column.
func (t *table) isDetermined(column int, group []int) bool {
	rows := t.compareRows(column, group)
	isDeterminedBy := func(selectKey func(others []string) []string) bool {
		valueByKey, probability := map[string]string{}, 1.0
		for _, row := range rows {
			key := strings.Join(selectKey(row.others), "\x00")
			if value, isSeen := valueByKey[key]; isSeen && value != row.value {
				return false
			} else if isSeen && key != "" {
				probability *= row.probability
			}
			valueByKey[key] = row.value
		}
		return t.isImprobable(probability, column, group)
	}
	if len(rows) == 0 || len(t.getProfile(column).counts) < 2 {
		return false
	}
	for i := range len(group) - 1 {
		if isDeterminedBy(func(others []string) []string { return others[i : i+1] }) {
			return true
		}
	}
	return isDeterminedBy(slices.Clone) || isDeterminedBy(func(others []string) []string { return slices.Sorted(slices.Values(others)) })
}
