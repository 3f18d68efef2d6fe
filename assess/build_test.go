package assess_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/scales"
)

// buildSet reads records written as "TOPIC DOCUMENT ASSESSOR GRADE", numbered from line 1 of j.csv.
func buildSet(opts assess.Options, lines ...string) (*assess.Set, error) {
	var builder assess.Builder
	builder.Source("j.csv", "test")
	for i, line := range lines {
		fields := strings.Fields(line)
		if err := builder.Add(&assess.Record{Topic: fields[0], Document: fields[1], Assessor: fields[2], Grade: fields[3], Line: i + 1}); err != nil {
			return nil, err
		}
	}
	return builder.Build(opts)
}

// collectGrades returns each grade's label by "TOPIC DOCUMENT ASSESSOR".
func collectGrades(set *assess.Set) map[string]string {
	grades := map[string]string{}
	for _, j := range set.All() {
		grades[j.Topic+" "+j.Item.Document+" "+j.Assessor.Name] = set.Label(j.Grade)
	}
	return grades
}

func TestDuplicateRulesEqualAMap(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[12] [abc] [xy] [01]`), 1, 20).Draw(t, "lines")
		first, last, hasConflict := map[string]string{}, map[string]string{}, false
		for _, line := range lines {
			key, grade := line[:5], line[6:]
			if first[key] == "" {
				first[key] = grade
			}
			last[key], hasConflict = grade, hasConflict || first[key] != grade
		}
		for rule, expected := range map[assess.Duplicates]map[string]string{assess.KeepFirst: first, assess.KeepLast: last} {
			set, err := buildSet(assess.Options{Duplicates: rule}, lines...)
			if err != nil || set.Len() != len(expected) || !maps.Equal(collectGrades(set), expected) {
				t.Fatalf("rule %d: error %v, expected the grades %v", rule, err, expected)
			}
		}
		if _, err := buildSet(assess.Options{}, lines...); errors.Is(err, assess.ErrDuplicateGrades) != hasConflict {
			t.Fatalf("error %v, but hasConflict is %v", err, hasConflict)
		}
	})
}

func TestSubsetEqualsAFilter(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[12] [abc] [xy] [01]`), 0, 20).Draw(t, "lines")
		set, err := buildSet(assess.Options{Duplicates: assess.KeepLast}, append(lines, "1 a x 1")...)
		if err != nil {
			t.Fatal(err)
		}
		expected := collectGrades(set)
		maps.DeleteFunc(expected, func(key, _ string) bool { return key[0] != '1' || key[4] != 'x' })
		chosen, err := set.Select("x")
		if err != nil {
			t.Fatal(err)
		}
		subset, err := set.Subset(chosen).OnTopics([]string{"1"})
		if err != nil || !maps.Equal(collectGrades(subset), expected) || !slices.Equal(subset.Topics(), []string{"1"}) || len(subset.Assessors()) != 1 {
			t.Fatalf("error %v, expected the grades %v", err, expected)
		}
	})
}

func TestOutOfScaleRules(t *testing.T) {
	lines := []string{"1 a x 0", "1 b x 5"}
	if _, err := buildSet(assess.Options{Scale: scales.Binary}, lines...); !errors.Is(err, assess.ErrGradeBeyondScale) || !strings.HasPrefix(err.Error(), "j.csv:2: ") {
		t.Errorf("error %v, expected ErrGradeBeyondScale at j.csv:2", err)
	}
	for rule, expected := range map[assess.OutOfScale]map[string]string{
		assess.SkipOutOfScale:  {"1 a x": "0"},
		assess.ClampOutOfScale: {"1 a x": "0", "1 b x": "1"},
	} {
		set, err := buildSet(assess.Options{Scale: scales.Binary, OutOfScale: rule}, lines...)
		if err != nil || !maps.Equal(collectGrades(set), expected) || len(set.Warnings) != 1 {
			t.Errorf("rule %d: error %v, expected the grades %v and one warning", rule, err, expected)
		}
	}
}

func TestCheckScaleFollowsSubsetsAndEndsWithAMapping(t *testing.T) {
	set, err := buildSet(assess.Options{}, "1 a x 0", "1 b x 10", "1 c x 100")
	if err != nil {
		t.Fatal(err)
	}
	ambiguous, ok := errors.AsType[*scales.AmbiguousScaleError](set.Subset([]bool{true}).CheckScale())
	if !ok || !slices.Equal(ambiguous.Candidates, []string{"0,10,100", "0-100", "continuous"}) {
		t.Fatalf("CheckScale returned %v", ambiguous)
	}
	toBinary, err := set.Scale().To("binary", scales.PickNone)
	if err != nil {
		t.Fatal(err)
	}
	if mapped, err := set.Map(toBinary); err != nil || mapped.CheckScale() != nil {
		t.Errorf("error %v, or the binary scale is ambiguous", err)
	}
}

// The half-width is 4.303 standard errors: Student's t for two degrees of freedom.
func ExampleEstimateMean() {
	fmt.Printf("%.3f %v\n", assess.EstimateMean([]float64{1, 2, 3}), assess.EstimateMean([]float64{1}).HasBounds())
	// Output: {2.000 0.577 -0.484 4.484} false
}
