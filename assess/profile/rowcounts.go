package profile

import "github.com/xrel/xrel/assess"

// AssessorCounts is the number of an assessor's rows, of any origin.
type AssessorCounts struct {
	assess.Assessor
	// Graded counts the rows with a grade of the scale, and Ungraded the others.
	Graded, Ungraded int
}

// CountByAssessor returns the counts for each of [assess.Set.Assessors].
func CountByAssessor(set *assess.Set) []AssessorCounts {
	counts := make([]AssessorCounts, len(set.Assessors()))
	for index, assessor := range set.Assessors() {
		counts[index].Assessor = assessor
	}
	for row := range assess.Row(set.Len()) {
		if set.Grade(row) >= 0 {
			counts[set.Assessor(row)].Graded++
		} else {
			counts[set.Assessor(row)].Ungraded++
		}
	}
	return counts
}

// CountByGrade returns the number of rows, of any origin, with each grade of the set's scale.
func CountByGrade(set *assess.Set) []int {
	counts := make([]int, set.Scale().Len())
	for row := range assess.Row(set.Len()) {
		if grade := set.Grade(row); grade >= 0 {
			counts[grade]++
		}
	}
	return counts
}
