package agree_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/scales"
)

// buildSet takes each assessor's grades, one for each item. The assessor "chair" adjudicates.
func buildSet(t *testing.T, scale *scales.Scale, gradesByAssessor map[string]string) *assess.Set {
	t.Helper()
	var b assess.Builder
	for assessor, grades := range gradesByAssessor {
		for item, grade := range strings.Fields(grades) {
			record := assess.Record{Document: fmt.Sprint("d", item), Assessor: assessor, Grade: grade}
			if assessor == "chair" {
				record.Origin = assess.Adjudicated
			}
			if err := b.Add(&record); err != nil {
				t.Fatal(err)
			}
		}
	}
	set, err := b.Build(assess.Options{Scale: scale})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func newStudy(t *testing.T, set *assess.Set, opts agree.Options) *agree.Study {
	t.Helper()
	study, err := agree.New(set, opts)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func TestNewRejectsAmbiguousScale(t *testing.T) {
	grades := map[string]string{"a": "0 10 100 10", "b": "0 10 100 0"}
	_, err := agree.New(buildSet(t, nil, grades), agree.Options{})
	if _, ok := errors.AsType[*scales.AmbiguousScaleError](err); !ok {
		t.Errorf("error %v, expected an AmbiguousScaleError", err)
	}
	declared, err := scales.Parse("0,10,100")
	if err != nil {
		t.Fatal(err)
	}
	newStudy(t, buildSet(t, declared, grades), agree.Options{})
}

func TestAdjudicatorIsNotAnAssessor(t *testing.T) {
	set := buildSet(t, scales.Binary, map[string]string{"a": "1 1 0 0", "b": "0 1 0 0", "chair": "1"})
	study := newStudy(t, set, agree.Options{})
	// Raw agreement is 3/4 and chance 1/2, so kappa is 1/2.
	if headline, ok := study.ComputeHeadline(); !ok || len(study.Assessors()) != 2 || headline.Kappa.Value != 0.5 {
		t.Errorf("assessors %v and headline %+v, expected two assessors with kappa 0.5", study.Assessors(), headline)
	}
	if included := newStudy(t, set, agree.Options{Adjudicated: true}); len(included.Assessors()) != 3 {
		t.Errorf("with Adjudicated the assessors are %v, expected three", included.Assessors())
	}
}

func TestUnmarkedConsensusNeedsAnOption(t *testing.T) {
	set := buildSet(t, scales.Binary, map[string]string{"a": "1 1 0", "b": "1 0 0", "final": "1 0 0"})
	unmarked := &assess.UnmarkedConsensusError{Path: "final.qrels", Assessor: "final", Method: "majority"}
	set = set.WithUnmarkedConsensus(unmarked)
	if _, err := agree.New(set, agree.Options{}); !errors.Is(err, unmarked) {
		t.Errorf("error %v, expected %v", err, unmarked)
	}
	if !newStudy(t, set, agree.Options{Reference: "final"}).HasDerivedReference() {
		t.Error("as the reference, the consensus counts as an assessor")
	}
	if count := newStudy(t, set, agree.Options{Consensus: true}).Coefficients(false)[0].Judgments; count != 9 {
		t.Errorf("with Consensus there are %d judgments, expected 9", count)
	}
}

func TestSeedDefaultsToOne(t *testing.T) {
	set := buildSet(t, scales.Binary, map[string]string{"a": "1 1 0 0 1 0 1 1", "b": "0 1 0 0 1 1 1 0"})
	computeError := func(seed *uint64) float64 {
		return newStudy(t, set, agree.Options{Bootstrap: 100, Seed: seed}).Coefficients(false)[0].SE
	}
	byDefault, withOne, withZero := computeError(nil), computeError(new(uint64(1))), computeError(new(uint64(0)))
	if byDefault != withOne || byDefault == withZero {
		t.Errorf("standard error %v by default, %v with seed 1 and %v with seed 0", byDefault, withOne, withZero)
	}
}

// The expected names are those of the table of coefficients in docs/agreement.md.
func TestDefinitionsGiveTheRowsOfResults(t *testing.T) {
	study := newStudy(t, buildSet(t, scales.ES, map[string]string{"a": "E3S3 E1S1", "b": "E3S3 E2S2"}), agree.Options{Reference: "a"})
	for expected, coefficients := range map[string][]agree.Coefficient{
		"raw fleiss conger ac1 ac2 brennan_prediger alpha_nominal alpha_es":                      study.Coefficients(false),
		"raw kappa kappa_linear kappa_quadratic ac1 ac2 brennan_prediger alpha_nominal alpha_es": study.AgainstReference(false),
	} {
		var names []string
		for _, c := range coefficients {
			names = append(names, string(c.Name))
			if d := c.Name.Definition(); d.Title == "" || d.Label == "" || !strings.HasSuffix(d.Description, ".") {
				t.Errorf("the definition of %s is incomplete: %+v", c.Name, d)
			}
		}
		if !slices.Equal(names, strings.Fields(expected)) {
			t.Errorf("coefficients %v, expected %s", names, expected)
		}
	}
}
