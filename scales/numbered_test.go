package scales_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/scales"
)

func inferFromLabels(t *testing.T, labels ...string) scales.Guess {
	t.Helper()
	var seen []scales.Seen
	for _, label := range labels {
		seen = append(seen, scales.Seen{Label: label, Count: 1})
	}
	guess, err := scales.Infer(seen)
	if err != nil {
		t.Fatal(err)
	}
	return guess
}

func TestSplitNumberedLabel(t *testing.T) {
	for _, label := range []string{"Good (2)", "Good(2)", "Good [2]", "Good: 2", "Good = 2", "Good - 2", "2 - Good", "2-Good", "2 – Good", "2: Good", "2. Good", "2) Good", "2=Good", "(2) Good", "[2] Good", "2 (Good)", "2.0 - Good"} {
		if value, text, ok := scales.SplitNumberedLabel(label); !ok || value != 2 || text != "Good" {
			t.Errorf("%q: got %v, %q, %v", label, value, text, ok)
		}
	}
	for _, label := range []string{"2", "2.5", "2.e5", "1-2", "COVID-19", "E3S2", "3N", "10 minutes", "2020-01-02", "(2)", "12:30"} {
		if value, text, ok := scales.SplitNumberedLabel(label); ok {
			t.Errorf("%q: got %v, %q, expected no match", label, value, text)
		}
	}
}

func TestNumberedLabelsAreOrdered(t *testing.T) {
	scale := inferFromLabels(t, "Perfect (3)", "Relevant (1)", "1", "Wrong (0)").Scale
	if expected := []string{"Wrong (0)", "Relevant (1)", "2", "Perfect (3)"}; !scale.Ordered() || !slices.Equal(scale.Labels(), expected) {
		t.Errorf("got %q, expected the ordered labels %q", scale.Labels(), expected)
	}
	declared, err := scales.Parse(scale.String())
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []*scales.Scale{scale, declared} {
		for _, label := range []string{"3", "perfect (3)", "3: Perfect"} {
			if g, ok := s.Grade(label); !ok || s.Value(g) != 3 {
				t.Errorf("Grade(%q) = %d, %v", label, g, ok)
			}
		}
	}
	if inferFromLabels(t, "No (0)", "Yes (1)"); scales.Binary.Label(1) != "1" {
		t.Error("Infer modified the binary scale")
	}
	if doubt := inferFromLabels(t, "Skip (-1)", "No (0)", "Yes (1)").Doubt; doubt == nil || doubt.Label != "Skip (-1)" {
		t.Errorf("got the doubt %v, expected one about the negative label", doubt)
	}
}

func TestInconsistentNumbersAreNominal(t *testing.T) {
	for _, labels := range []string{"Red (1)|Green (1)", "Group (1)|Group (2)", "Red (1)|Green"} {
		if scale := inferFromLabels(t, strings.Split(labels, "|")...).Scale; scale.Ordered() {
			t.Errorf("%s: got the ordered scale %s", labels, scale)
		}
	}
}

func FuzzNumberedLabels(f *testing.F) {
	f.Add("Relevant (1)", "-2: Spam")
	f.Add("0.5 - Partly", "1")
	f.Fuzz(func(t *testing.T, first, second string) {
		guess, err := scales.Infer([]scales.Seen{{Label: first, Count: 1}, {Label: second, Count: 1}})
		value, _, isNumbered := scales.SplitNumberedLabel(first)
		if err != nil || !isNumbered || !guess.Scale.Numeric() {
			return
		}
		if g, ok := guess.Scale.Grade(first); !ok || guess.Scale.Value(g) != value {
			t.Errorf("Grade(%q) = %d, %v on %s", first, g, ok, guess.Scale)
		}
	})
}
