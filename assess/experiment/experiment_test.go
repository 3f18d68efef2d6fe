package experiment

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
)

func TestEvaluateRunsMatchesBruteForceAP(t *testing.T) {
	documents := strings.Fields("a b c d e f")
	rapid.Check(t, func(rt *rapid.T) {
		var judgmentLines, runLines []string
		var runText []byte
		var expected []float64
		for _, topic := range []string{"1", "2", "10"} {
			grades, relevantCount := map[string]int{}, 0
			for _, document := range documents[:5] {
				grades[document] = rapid.IntRange(0, 1).Draw(rt, "grade")
				relevantCount += grades[document]
				judgmentLines = append(judgmentLines, fmt.Sprintf("first %s %s=%d", topic, document, grades[document]))
			}
			ranking := rapid.Permutation(documents).Draw(rt, "ranking")[:4]
			foundCount, precisionSum := 0, 0.0
			for index, document := range ranking {
				foundCount += grades[document]
				precisionSum += float64(grades[document]*foundCount) / float64(index+1)
				runText = fmt.Appendln(runText, topic, "Q0", document, index+1, -index, "run")
			}
			runLines = append(runLines, topic+" "+strings.Join(ranking, " "))
			expected = append(expected, precisionSum/float64(max(1, relevantCount)))
		}
		opts := newOptions("AP")
		opts.Read.Stdin = bytes.NewReader(runText)
		result := must(EvaluateRuns(t.Context(), buildSet(judgmentLines...), []RunSource{buildRun("memory", runLines...), {Path: "-"}}, opts))
		for _, run := range result.Runs {
			if actual := run.Column(0); !slices.EqualFunc(actual, expected, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
				rt.Fatalf("%s has the values %v, expected %v", run.Name, actual, expected)
			}
		}
	})
}

func TestEvaluateRunsReadsStdinOnceForDefaultMeasures(t *testing.T) {
	opts := Options{Read: runs.Options{Stdin: strings.NewReader("1 Q0 a 1 2 run /x/z\n1 Q0 a 2 1 run /x/y\n")}}
	sources := []RunSource{{Name: "piped", Path: "-"}}
	result := must(EvaluateRuns(t.Context(), buildSet("first 1 a/x/y=1 a/x/z=0"), sources, opts))
	assertEqual(t, "measures", listMeasureNames(result.Measures), []string{"AP", "nDCG@10", "P@10", "RR", "Judged@10"})
	assertNear(t, "AP", result.Runs[0].Summary(0).Value, 0.5)
	assertEqual(t, "sources", sources, []RunSource{{Name: "piped", Path: "-"}})
}

func TestEvaluateRunsDoesNotSortItsArgument(t *testing.T) {
	source := buildRun("run", "1 c b a")
	expected := slices.Clone(source.Run.Topics[0].Results)
	must(EvaluateRuns(t.Context(), buildSet("first 1 a=1"), []RunSource{source}, Options{}))
	assertEqual(t, "results", source.Run.Topics[0].Results, expected)
}

func TestEvaluateRunsComputesCurvesOnRequest(t *testing.T) {
	set, sources, opts := buildSet("first 1 a=1 b=0 c=1"), []RunSource{buildRun("run", "1 a b c")}, newOptions("AP")
	assertEqual(t, "curves by default", must(EvaluateRuns(t.Context(), set, sources, opts)).Curves, nil)
	opts.Curves = true
	curve := must(EvaluateRuns(t.Context(), set, sources, opts)).Curves.Runs[0].Values[0]
	assertNear(t, "precision at recall 0.5", curve[5], 1)
	assertNear(t, "precision at recall 0.6", curve[6], 2.0/3)
	opts.Measures = must(eval.ParseMeasures("Judged@1"))
	assertEqual(t, "curves of Judged", must(EvaluateRuns(t.Context(), set, sources, opts)).Curves, nil)
}

func TestEvaluateRunsNeedsConsensusForTwoGrades(t *testing.T) {
	set := buildSet("first 1 a=1 b=0", "second 1 a=0 b=1", "third 1 a=0 b=1")
	sources, opts := []RunSource{buildRun("run", "1 a b")}, newOptions("RR")
	_, err := EvaluateRuns(t.Context(), set, sources, opts)
	assertError(t, err, eval.ErrTwoGrades)
	opts.Consensus = "majority"
	result := must(EvaluateRuns(t.Context(), set, sources, opts))
	assertNear(t, "RR", result.Runs[0].Summary(0).Value, 0.5)
	assertEqual(t, "judgment count", result.Judgments.Len(), 2)
}

func TestEvaluateRunsAppliesTheRuleForMissingTopics(t *testing.T) {
	set, sources, opts := buildSet("first 1 a=1", "first 2 a=1"), []RunSource{buildRun("run", "1 a")}, newOptions("RR")
	_, err := EvaluateRuns(t.Context(), set, sources, opts)
	assertError(t, err, eval.ErrMissingTopics)
	for rule, expected := range map[eval.Missing]float64{eval.ZeroMissing: 0.5, eval.SkipMissing: 1} {
		opts.Missing = rule
		assertNear(t, "RR", must(EvaluateRuns(t.Context(), set, sources, opts)).Runs[0].Summary(0).Value, expected)
	}
}

func TestEvaluateRunsRejectsInvalidSources(t *testing.T) {
	set := buildSet("first 1 a=1")
	_, err := EvaluateRuns(t.Context(), set, nil, Options{})
	assertError(t, err, ErrNoRuns)
	_, err = EvaluateRuns(t.Context(), set, []RunSource{{Path: "testdata/absent.run"}}, Options{})
	assertError(t, err, fs.ErrNotExist)
}

func TestCancellationStopsScoring(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	set := buildSet("first 1 a=1")
	for _, source := range []RunSource{{Path: "testdata/runs/bm25.run"}, buildRun("run", "1 a")} {
		_, err := EvaluateRuns(ctx, set, []RunSource{source}, Options{})
		assertError(t, err, context.Canceled)
		_, err = CompareRuns(ctx, []NamedSet{{"set", set}}, []RunSource{source, source}, Options{})
		assertError(t, err, context.Canceled)
	}
}
