package formats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

// listCandidates returns the columns that could hold grades, whatever field a header other than
// an item's proposes.
func (t *table) listCandidates() (candidates []int) {
	itemColumns := t.listItemColumns()
	for column := range t.width {
		_, namesItem := itemIDSchema.MatchHeader(t.getHeader(column))
		isRowName := column == 0 && t.header != nil && t.header[0] == "" // as R and pandas write
		if namesItem || isRowName || slices.Contains(itemColumns, column) || slices.Contains(t.Ignored, column) {
			continue
		}
		if classifyHeader(t.getHeader(column)) != metadataHeader && t.getProfile(column).filled > 0 && !t.getProfile(column).isProse() {
			candidates = append(candidates, column)
		}
	}
	return t.excludeRowNumbers(candidates)
}

// excludeRowNumbers removes the columns that count the rows far beyond the range of the other numbers.
func (t *table) excludeRowNumbers(candidates []int) []int {
	maximum := 4.0
	for _, column := range candidates {
		if p := t.getProfile(column); p.isNumeric() && !p.isTimestamp() && !t.isRowCounter(column) {
			maximum = max(maximum, p.getMaximum())
		}
	}
	return slices.DeleteFunc(candidates, func(column int) bool {
		return t.isRowCounter(column) && t.getProfile(column).getMaximum() > 2*maximum+2
	})
}

func (t *table) isRowCounter(column int) bool { return t.getSchemaTable().IsRowCounter(column) }

// groupByScale partitions columns into groups whose values could be grades of one scale, largest first.
func (t *table) groupByScale(columns []int) [][]int {
	var numeric, textual []int
	for _, column := range columns {
		if t.getProfile(column).isNumeric() {
			numeric = append(numeric, column)
		} else {
			textual = append(textual, column)
		}
	}
	groups := append(t.groupNumericColumns(numeric), t.groupTextColumns(textual)...)
	for _, group := range groups {
		slices.Sort(group)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}

func (t *table) groupNumericColumns(columns []int) (groups [][]int) {
	const maxComparisons = 8
	getEvidence := func(column int) int {
		p := t.getProfile(column)
		return min(len(p.counts)-1, 1) * min(p.filled, minEvidenceRows)
	}
	slices.SortStableFunc(columns, func(a, b int) int { return getEvidence(b) - getEvidence(a) })
	for _, column := range columns {
		isSameScale := func(member int) bool { return t.getProfile(column).isSameNumericScale(t.getProfile(member)) }
		best := -1
		for i, group := range groups[:min(len(groups), maxComparisons*maxComparisons)] {
			if (best < 0 || len(group) > len(groups[best])) && slices.ContainsFunc(group[:min(len(group), maxComparisons)], isSameScale) {
				best = i
			}
		}
		if best < 0 {
			best, groups = len(groups), append(groups, nil)
		}
		groups[best] = append(groups[best], column)
	}
	return groups
}

// groupTextColumns groups columns by vocabulary: INEX's grades, truth values, or shared words.
func (t *table) groupTextColumns(columns []int) (groups [][]int) {
	columnCounts := map[string]int{}
	for _, column := range columns {
		for value := range t.getProfile(column).counts {
			columnCounts[value]++
		}
	}
	groupIndexByValue := map[string]int{}
	for _, column := range columns {
		p := t.getProfile(column)
		var values []string
		if 2*p.countCells(func(value string) bool { return columnCounts[value] > 1 }) >= p.filled {
			values = slices.Collect(maps.Keys(p.counts))
		}
		if p.isGradeLike() {
			values = append(values, "\x00INEX")
		} else if p.isBoolean() {
			values = append(values, "\x00boolean")
		}
		index := len(groups)
		for _, value := range values {
			if other, ok := groupIndexByValue[value]; ok {
				index = min(index, other)
			}
		}
		if index == len(groups) {
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], column)
		for _, value := range values {
			// The column joins every group with which it shares a value.
			if other, ok := groupIndexByValue[value]; ok && other != index {
				groups[index], groups[other] = append(groups[index], groups[other]...), nil
			}
			groupIndexByValue[value] = index
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// listGradeGroups returns the groups of columns whose values could be grades, largest first.
func (t *table) listGradeGroups(columns []int) [][]int {
	var groups, weakGroups [][]int
	for _, group := range t.groupByScale(columns) {
		p, isAlone := newProfile(t.sample, group...), len(group) == 1
		isText := !p.isNumeric() && !p.isGradeLike() && !p.isBoolean()
		isLeadingID := isAlone && group[0] == columns[0] && p.isUnique() && p.filled >= len(t.sample)-1 && p.fractionCount == 0
		switch {
		case isAlone && t.endsWithGradeWord(group[0]):
			groups = append(groups, group)
		case p.isTimestamp(), isAlone && isText, isLeadingID:
		case !slices.ContainsFunc(group, func(column int) bool { return classifyHeader(t.getHeader(column)) == otherHeader }):
		case isText && (len(p.counts) == 1 || t.getProfile(group[0]).isVaried()):
			weakGroups = append(weakGroups, group)
		default:
			groups = append(groups, group)
		}
	}
	if groups == nil {
		return weakGroups
	}
	return groups
}

// endsWithGradeWord reports whether the column has a header such as esci_label, and varied labels.
func (t *table) endsWithGradeWord(column int) bool {
	parts, p := schema.SplitHeader(t.getHeader(column)), t.getProfile(column)
	if len(parts) == 0 || len(p.counts) < 2 || p.isVaried() {
		return false
	}
	match, ok := judgmentSchema.MatchHeader(parts[len(parts)-1])
	return ok && match.Field == Grade && match.Tier <= 1
}

// listAssessorSets returns the sets of columns that could be the assessors of a wide table, and
// why none of them is certain. doubt is "" if the first set is the only consistent one.
func (t *table) listAssessorSets() (sets [][]int, doubt string) {
	candidates := t.listCandidates()
	groups := t.listGradeGroups(candidates)
	if len(groups) == 0 || len(groups) == 1 && len(groups[0]) == 1 {
		doubt = "no column is called grade, label or the like, and no two columns hold grades of one scale"
		return append(append(groups, t.groupByScale(candidates)...), t.selectSameType(candidates)), doubt
	}
	for _, group := range groups {
		suspects := t.findSuspects(group)
		if len(suspects) > 0 {
			doubt = cmp.Or(doubt, fmt.Sprintf("the column %s %s, so it may not be an assessor's", words.Quote(t.getName(suspects[0].columns[0])), suspects[0].reason))
		}
		sets = append(sets, t.listSubsets(group, suspects)...)
	}
	if disjoint := t.listDisjointColumns(candidates, groups); len(disjoint) > 0 {
		doubt = cmp.Or(doubt, fmt.Sprintf("the column %s has other labels than %s, so it may not be an assessor's", words.Quote(t.getName(disjoint[0])), words.Quote(t.getName(groups[0][0]))))
		extended := [][]int{slices.Concat(sets[0], disjoint), slices.Concat(groups[0], disjoint)}
		for _, column := range disjoint[:min(len(disjoint), schema.MaxReadings)] {
			extended = append(extended, slices.Concat(sets[0], []int{column}))
		}
		for _, set := range extended {
			slices.Sort(set)
		}
		sets = slices.Insert(sets, 1, extended...)
	}
	if len(groups) > 1 {
		doubt = fmt.Sprintf("the column %s holds values of another kind than %s", words.Quote(t.getName(groups[1][0])), words.Quote(t.getName(groups[0][0])))
		sets = append(sets, t.selectSameType(slices.Concat(groups...)))
	}
	return sets, doubt
}

// selectSameType returns the columns that are numeric, or not numeric, as the first one is.
func (t *table) selectSameType(columns []int) []int {
	return slices.DeleteFunc(slices.Sorted(slices.Values(columns)), func(column int) bool {
		return t.getProfile(column).isNumeric() != t.getProfile(columns[0]).isNumeric()
	})
}

// listSubsets returns group without some of its suspects, the likeliest subsets first.
func (t *table) listSubsets(group []int, suspects []suspectColumns) [][]int {
	trusted := group
	for _, suspect := range suspects {
		trusted = subtract(trusted, suspect.columns)
	}
	subsets, unlikely := [][]int{trusted, group}, [][]int{}
	for _, suspect := range slices.Backward(suspects) {
		withSuspects := slices.Sorted(slices.Values(slices.Concat(trusted, suspect.columns)))
		subsets = append(subsets, withSuspects)
		if len(suspect.columns) < 2 {
			continue
		}
		subsets = append(subsets, suspect.columns)
		for _, column := range suspect.columns[:min(len(suspect.columns), schema.MaxReadings)] {
			unlikely = append(unlikely, subtract(withSuspects, []int{column}))
		}
	}
	// Evidence that is too weak to stop at a column still gives a reading without it.
	for _, column := range trusted {
		if len(trusted) > 2 && len(trusted) <= maxListedAssessors && (t.isBesideSeries(column, trusted) || t.estimateCoincidence(column, trusted) < 1) {
			unlikely = append(unlikely, subtract(trusted, []int{column}))
		}
	}
	// A function can be inverted, so the test may have named one of its arguments.
	if len(suspects) == 1 && len(group) == 3 && len(trusted) > 0 {
		unlikely = append(unlikely, group[:2], group[1:], []int{group[0], group[2]})
	}
	return append(subsets, unlikely...)
}

// subtract returns the columns that are not in excluded, which is sorted.
func subtract(columns, excluded []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		_, isExcluded := slices.BinarySearch(excluded, column)
		return isExcluded
	})
}
