package consensus_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/scales"
)

// buildSet returns one item for each list of grades. A grade that starts with ! is adjudicated.
func buildSet(t *testing.T, scaleSpec string, items ...string) *assess.Set {
	t.Helper()
	var b assess.Builder
	for item, grades := range items {
		for index, grade := range strings.Fields(grades) {
			record := assess.Record{Document: fmt.Sprint("d", item), Assessor: fmt.Sprint("assessor", index), Grade: grade}
			if label, ok := strings.CutPrefix(grade, "!"); ok {
				record.Assessor, record.Grade, record.Origin = fmt.Sprint("adjudicator", index), label, assess.Adjudicated
			}
			if err := b.Add(&record); err != nil {
				t.Fatal(err)
			}
		}
	}
	scale, err := scales.Parse(scaleSpec)
	if err != nil {
		t.Fatal(err)
	}
	set, err := b.Build(assess.Options{Scale: scale})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func mergeSet(t *testing.T, set *assess.Set, method consensus.Method) *consensus.Result {
	t.Helper()
	result, err := consensus.Merge(t.Context(), set, method)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMergeOneItem(t *testing.T) {
	for _, test := range []struct {
		name, scale, grades string
		method              consensus.Method
		expected, tied      string
	}{
		{"the default is the majority", "0-3", "0 0 1 2 3", "", "0", ""},
		{"median of an odd count", "0-3", "3 0 2 0 1", consensus.Median, "1", ""},
		{"median of an even count is the lower", "0-3", "3 0 3 1", consensus.Median, "1", "3 1"},
		{"equal middle grades are no tie", "0-3", "0 2 2 3", consensus.Median, "2", ""},
		{"median follows the declared order", "low,mid,high", "high low mid", consensus.Median, "mid", ""},
		{"a tie goes to the less relevant grade", "0-3", "3 1 3 1 0", consensus.Majority, "1", "3 1"},
		{"three-way tie", "0-3", "2 3 1", consensus.Majority, "1", "3 2 1"},
		{"adjudication overrides the majority", "0-3", "0 0 0 !3", consensus.Majority, "3", ""},
		{"adjudication overrides the median", "0-3", "0 1 1 !3", consensus.Median, "3", ""},
		{"adjudication overrides the model", "0-3", "0 0 0 !3", consensus.DawidSkene, "3", ""},
		{"adjudication resolves a tie", "0-3", "1 2 !2", consensus.Majority, "2", ""},
		{"adjudicators vote by majority", "0-3", "1 !0 !0 !2 !3 !1", consensus.Median, "0", ""},
		{"adjudicators can tie", "0-3", "3 3 !3 !2", consensus.Majority, "2", "3 2"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := mergeSet(t, buildSet(t, test.scale, test.grades), test.method)
			if grade := result.Set.Label(result.Set.Grade(0)); grade != test.expected || result.Set.Origin(0) != assess.Consensus {
				t.Errorf("grade %s of origin %s, expected the consensus %s", grade, result.Set.Origin(0), test.expected)
			}
			var tied []string
			for _, tie := range result.Ties {
				for _, grade := range tie.Grades {
					tied = append(tied, result.Set.Label(grade))
				}
			}
			if actual := strings.Join(tied, " "); actual != test.tied {
				t.Errorf("tied grades %q, expected %q", actual, test.tied)
			}
		})
	}
}

func TestMergeMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	items := make([]string, 500)
	for item := range items {
		for range 1 + random.IntN(6) {
			items[item] += fmt.Sprint(random.IntN(4), " ")
		}
	}
	set := buildSet(t, "0-3", items...)
	for method, selectGrade := range map[consensus.Method]func(sorted []string) string{
		consensus.Median: func(sorted []string) string { return sorted[(len(sorted)-1)/2] },
		consensus.Majority: func(sorted []string) string {
			joined := strings.Join(sorted, "")
			return slices.MaxFunc(sorted, func(a, b string) int { return strings.Count(joined, a) - strings.Count(joined, b) })
		},
	} {
		merged := mergeSet(t, set, method).Set
		if merged.Len() != len(items) {
			t.Fatalf("%s: %d items, expected %d", method, merged.Len(), len(items))
		}
		for _, j := range merged.All() {
			item, _ := strconv.Atoi(j.Item.Document[1:])
			if expected := selectGrade(slices.Sorted(strings.FieldsSeq(items[item]))); merged.Label(j.Grade) != expected {
				t.Errorf("%s of %s is %s, expected %s", method, items[item], merged.Label(j.Grade), expected)
			}
		}
	}
}

func TestNominalScaleHasNoTieBreakOrMedian(t *testing.T) {
	set := buildSet(t, "nominal", "cat dog", "cat dog !dog")
	result := mergeSet(t, set, consensus.Majority)
	if len(result.Ties) != 1 || result.Set.Grade(result.Ties[0].Row) != assess.Unjudged || result.Set.Label(result.Set.Grade(1)) != "dog" {
		t.Errorf("ties %v, expected only the first item to be tied and without a grade", result.Ties)
	}
	if !slices.ContainsFunc(result.Set.Warnings, func(w diag.Warning) bool { return w.Code == consensus.WarnUnresolvedTies }) {
		t.Errorf("warnings %v lack WarnUnresolvedTies", result.Set.Warnings)
	}
	if _, err := consensus.Merge(t.Context(), set, consensus.Median); !errors.Is(err, consensus.ErrUnorderedScale) {
		t.Errorf("median: error %v, expected ErrUnorderedScale", err)
	}
}

func TestReliabilityCountsMatchesWithAdjudications(t *testing.T) {
	result := mergeSet(t, buildSet(t, "0-3", "1 2 !2", "3 3", "0"), consensus.Majority)
	actual := map[string][3]int{}
	for _, a := range result.Assessors {
		actual[a.Name] = [3]int{a.Judgments, a.Shared, a.Matches}
	}
	for name, expected := range map[string][3]int{"assessor0": {3, 2, 1}, "assessor1": {2, 2, 2}, "adjudicator2": {}} {
		if actual[name] != expected {
			t.Errorf("%s has judgments, shared and matches %v, expected %v", name, actual[name], expected)
		}
	}
}
