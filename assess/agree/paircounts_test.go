package agree_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/scales"
)

func countConfusion(r ratings, a, b int) (confusion agree.Confusion, itemCount int) {
	var counts [4][4]int
	for _, row := range r {
		if row[a] >= 0 && row[b] >= 0 {
			counts[row[a]][row[b]]++
			itemCount++
		}
	}
	for gradeA, row := range counts {
		for gradeB, count := range row {
			if count > 0 {
				confusion = append(confusion, agree.ConfusionCell{A: scales.Grade(gradeA), B: scales.Grade(gradeB), Count: count})
			}
		}
	}
	return confusion, itemCount
}

// A large study counts all pairs in one pass. A study of only two of its assessors is too small for that.
func TestPairsOfLargeStudyEqualSeparateStudies(t *testing.T) {
	r := simulate(1, 9000, 300, 0.2)
	for _, topicSize := range []int{300, 8500, 9000} {
		study := r.study(t, zeroToThree, topicSize, agree.Options{})
		pairs := slices.Collect(study.Pairs())
		if selected := slices.Collect(study.ListPairs(study.SelectPairs(3))); len(pairs) != 6 || len(selected) != 3 {
			t.Fatalf("got %d pairs and %d selected ones, expected 6 and 3", len(pairs), len(selected))
		}
		for _, pair := range pairs {
			a, _ := strconv.Atoi(pair.A.Name)
			b, _ := strconv.Atoi(pair.B.Name)
			if expected, itemCount := countConfusion(r, a, b); pair.Items != itemCount || !slices.Equal(pair.Confusion(), expected) {
				t.Errorf("pair %d, %d: got %v, expected %v", a, b, pair.Confusion(), expected)
			}
			var twoColumns ratings
			for _, row := range r {
				twoColumns = append(twoColumns, []int{row[a], row[b]})
			}
			separate := slices.Collect(twoColumns.study(t, zeroToThree, topicSize, agree.Options{}).Pairs())[0]
			actual, expected := pair.Coefficients().Quadratic, separate.Coefficients().Quadratic
			if !(math.Abs(actual.Value-expected.Value)+math.Abs(actual.Low-expected.Low) < 1e-12) || actual.Method != expected.Method {
				t.Errorf("pair %d, %d with topics of %d: got %v, expected %v", a, b, topicSize, actual, expected)
			}
		}
	}
}
