package experiment

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/scales"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// buildSet takes lines "ASSESSOR[:ROLE] TOPIC DOCUMENT[/PATH]=GRADE...". The assessors
// "adjudicator" and "consensus" have those origins.
func buildSet(lines ...string) *assess.Set {
	origins := map[string]assess.Origin{"adjudicator": assess.Adjudicated, "consensus": assess.Consensus}
	var builder assess.Builder
	for _, line := range lines {
		fields := strings.Fields(line)
		assessor, role, _ := strings.Cut(fields[0], ":")
		for _, field := range fields[2:] {
			item, grade, _ := strings.Cut(field, "=")
			document, _, _ := strings.Cut(item, "/")
			record := assess.Record{Assessor: assessor, Role: role, Origin: origins[assessor], Topic: fields[1], Document: document, Path: item[len(document):], Grade: grade}
			if err := builder.Add(&record); err != nil {
				panic(err)
			}
		}
	}
	return must(builder.Build(assess.Options{Scale: must(scales.Parse("binary"))}))
}

// buildRun takes lines "TOPIC DOCUMENT...", with the documents in order of rank.
func buildRun(name string, lines ...string) RunSource {
	scores := map[string]map[string]float64{}
	for _, line := range lines {
		fields := strings.Fields(line)
		scores[fields[0]] = map[string]float64{}
		for index, document := range fields[1:] {
			scores[fields[0]][document] = float64(-index)
		}
	}
	return RunSource{Run: must(runs.FromScores(name, scores))}
}

func newOptions(measures string) Options {
	return Options{Measures: must(eval.ParseMeasures(measures))}
}

func listMeasureNames(measures []eval.Measure) (names []string) {
	for _, measure := range measures {
		names = append(names, measure.Name)
	}
	return names
}

func listAssessorNames(set *assess.Set) (names []string) {
	for _, assessor := range set.Assessors() {
		names = append(names, assessor.Name)
	}
	slices.Sort(names)
	return names
}

func assertEqual[T any](t *testing.T, name string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s is %v, expected %v", name, actual, expected)
	}
}

func assertNear(t *testing.T, name string, actual, expected float64) {
	t.Helper()
	if !(math.Abs(actual-expected) < 1e-4) {
		t.Errorf("%s is %v, expected %v", name, actual, expected)
	}
}

func assertError(t *testing.T, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Errorf("error %v, expected %v", err, expected)
	}
}
