package experiment

import (
	"fmt"
	"testing"
)

func TestFindSharedTopicsIgnoresUnicodeFormAndUngradedTopics(t *testing.T) {
	shared, unshared := FindSharedTopics([]NamedSet{
		{"x", buildSet("first caf\u00e9 a=1", "first 10 a=1", "first 9 a=1", "first 3 a=1")},
		{"y", buildSet("second cafe\u0301 a=1", "second 10 a=1", "second 9 a=1", "second 3 a=")},
	})
	assertEqual(t, "shared topics", shared, []string{"9", "10", "caf\u00e9"})
	assertEqual(t, "unshared topics", unshared, []string{"3"})
}

func TestSelectJudgmentsKeepsAdjudications(t *testing.T) {
	set := buildSet("first 1 a=1", "u1:user 1 a=0", "u2:user 1 a=0", "adjudicator 1 a=0")
	for pattern, expected := range map[string][]string{
		"":      {"adjudicator", "first", "u1", "u2"},
		"first": {"adjudicator", "first"},
		"user":  {"adjudicator", "u1", "u2"},
		"*2":    {"adjudicator", "u2"},
	} {
		assertEqual(t, "selection "+pattern, listAssessorNames(must(SelectJudgments(set, pattern))), expected)
	}
	if _, err := SelectJudgments(set, "absent"); err == nil {
		t.Error("no error for a pattern that matches no assessor")
	}
}

func TestSplitSets(t *testing.T) {
	study := NamedSet{"study", buildSet("first 1 a=1", "u1:user 1 a=0", "u2:user 1 a=0", "adjudicator 1 a=0")}
	single := NamedSet{"single", buildSet("second 1 a=1")}
	warningCount := len(study.Set.Warnings)
	for _, test := range []struct {
		sets     []NamedSet
		unit     SplitUnit
		expected []string
	}{
		{[]NamedSet{study}, NoSplit, []string{"study [adjudicator first u1 u2]"}},
		{[]NamedSet{study}, ByAssessor, []string{"first [first]", "u1 [u1]", "u2 [u2]"}},
		{[]NamedSet{study, single}, ByRole, []string{"study/assessor [first]", "study/user [u1 u2]", "single [second]"}},
	} {
		var actual []string
		for _, set := range SplitSets(test.sets, test.unit) {
			actual = append(actual, fmt.Sprint(set.Name, " ", listAssessorNames(set.Set)))
		}
		assertEqual(t, "sets", actual, test.expected)
	}
	assertEqual(t, "warning count of a new set", len(SplitSets([]NamedSet{study}, ByRole)[0].Set.Warnings), warningCount+1)
	assertEqual(t, "warning count of the argument", len(study.Set.Warnings), warningCount)
}

func TestBuildSetsOmitsPanelsWithoutGrades(t *testing.T) {
	panels := []Panel{{"x", []string{"first"}}, {"y", []string{"second"}}, {"z", []string{"absent"}}}
	assertEqual(t, "names", ListNames(BuildSets(buildSet("first 1 a=1", "second 1 a="), panels)), []string{"x"})
}

// The expected panels follow the rules in docs/reports.md.
func TestChoosePanels(t *testing.T) {
	commonPool := []string{"p 1 a=1 b=0", "q 1 a=0 b=0", "r 1 a=1 b=1"}
	var crowd []string
	for i := range 21 {
		crowd = append(crowd, fmt.Sprintf("%c 1 a=1", 'a'+i))
	}
	for _, test := range []struct {
		name     string
		lines    []string
		opts     PanelOptions
		expected string
	}{
		{"one assessor", commonPool[:1], PanelOptions{}, "[{p [p]}]"},
		{"roles", append([]string{"u:user 1 a=1"}, commonPool...), PanelOptions{}, "[{assessor [p q r]} {user [u]}]"},
		{"roles without a shared topic", []string{"p 1 a=1", "u:user 2 a=1"}, PanelOptions{}, "[{all judgments [p u]}]"},
		{"common pool", commonPool, PanelOptions{}, "[{p [p]} {q [q]} {r [r]}]"},
		{"reference first", commonPool, PanelOptions{Reference: "r"}, "[{r [r]} {p [p]} {q [q]}]"},
		{"divided pool", []string{"p 1 a=1 b=0", "q 1 b=0 c=1"}, PanelOptions{}, "[{all judgments [p q]}]"},
		{"over 20 assessors", crowd, PanelOptions{}, "[{all judgments [a b c d e f g h i j k l m n o p q r s t u]}]"},
		{"consensus method", commonPool, PanelOptions{Consensus: "majority"}, "[{all judgments [p q r]}]"},
		{"reference and others", commonPool, PanelOptions{Consensus: "majority", Reference: "q"}, "[{q [q]} {others [p r]}]"},
		{"adjudication", append([]string{"adjudicator 1 a=1"}, commonPool...), PanelOptions{}, "[{all judgments [adjudicator p q r]}]"},
		{"stored consensus", append([]string{"consensus 1 a=1 b=0"}, commonPool...), PanelOptions{}, "[{p [p]} {q [q]} {r [r]}]"},
		{"selections", append([]string{"adjudicator 1 a=1"}, commonPool...), PanelOptions{Selections: []Selection{{"x", []string{"r", "p"}}, {"y", []string{"q"}}}}, "[{x [adjudicator p r]} {y [q]}]"},
	} {
		assertEqual(t, test.name, fmt.Sprint(must(ChoosePanels(buildSet(test.lines...), test.opts))), test.expected)
	}
	for _, opts := range []PanelOptions{{Reference: "absent"}, {Selections: []Selection{{"x", []string{"absent"}}}}, {Selections: []Selection{{Name: "x"}}}} {
		if _, err := ChoosePanels(buildSet(commonPool...), opts); err == nil {
			t.Errorf("no error for %+v", opts)
		}
	}
}
