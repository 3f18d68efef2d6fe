package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/scales"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// buildSet reads judgments written as "TOPIC DOCUMENT[/PATH or @OFFSET] GRADE".
func buildSet(lines ...string) *assess.Set {
	var builder assess.Builder
	for _, line := range lines {
		fields := strings.Fields(line)
		record := assess.Record{Topic: fields[0], Document: fields[1], Assessor: "a", Grade: fields[2]}
		if document, path, ok := strings.Cut(fields[1], "/"); ok {
			record.Document, record.Path = document, "/"+path
		} else if document, offset, ok := strings.Cut(fields[1], "@"); ok {
			record.Document, record.Length = document, 5
			fmt.Sscan(offset, &record.Offset)
		}
		must(0, builder.Add(&record))
	}
	return must(builder.Build(assess.Options{Scale: scales.Binary}))
}

func TestSharedItemCounts(t *testing.T) {
	for name, test := range map[string]struct {
		a, b     []string
		expected [2]int
	}{
		"documents":                   {[]string{"1 x 1", "1 y 0", "1 z 1"}, []string{"1 x 0", "1 w 1"}, [2]int{1, 1}},
		"only relevant listed":        {[]string{"1 x 1"}, []string{"1 x 1", "1 y 0", "1 z 1"}, [2]int{1, 1}},
		"both list only relevant":     {[]string{"1 x 1"}, []string{"1 y 1"}, [2]int{1, 1}},
		"pooled elements":             {[]string{"1 x/a/p 1", "1 x/a/q 0"}, []string{"1 x/a/p 0", "1 x/a/r 1"}, [2]int{1, 1}},
		"only relevant elements":      {[]string{"1 x/a/p 1", "1 y/a 0"}, []string{"1 x/a/q 1", "1 z/a/p 1", "1 x/a/p 0"}, [2]int{1, 2}},
		"non-relevant whole document": {[]string{"1 x/a 0", "1 y/a/p 0"}, []string{"1 x/a/p 1", "1 y/a/q 0"}, [2]int{1, 1}},
		"highlights":                  {[]string{"1 x@0 1", "1 y 0", "1 z@0 1"}, []string{"1 x 0", "1 y@9 1"}, [2]int{2, 2}},
		"Unicode forms":               {[]string{"1 \u00e9 0", "1 y 1"}, []string{"1 e\u0301 0"}, [2]int{1, 1}},
	} {
		pair := FindSharedItems([]*assess.Set{buildSet(test.a...), buildSet(test.b...)}, []string{"1"}).Pairs[0]
		if pair.SharedCounts != test.expected {
			t.Errorf("%s: %v shared items, expected %v", name, pair.SharedCounts, test.expected)
		}
	}
}

// The expected P@2 is counted directly, on the documents that both sets grade.
func TestSharedScoresEqualBruteForce(t *testing.T) {
	topics, documents := []string{"1", "2", "3"}, []string{"a", "b", "c", "d"}
	measures := must(eval.ParseMeasures("P@2"))
	testenv.Check(t, func(rt *rapid.T) {
		var grades [2]map[string]int
		var sets []*assess.Set
		for side := range grades {
			grades[side] = map[string]int{}
			var lines []string
			for _, topic := range topics {
				lines = append(lines, fmt.Sprintf("%s own%d 0", topic, side))
				for _, document := range documents {
					if grade := rapid.IntRange(-1, 1).Draw(rt, "grade"); grade >= 0 {
						grades[side][topic+document], lines = grade, append(lines, fmt.Sprint(topic, " ", document, " ", grade))
					}
				}
			}
			sets = append(sets, buildSet(lines...))
		}
		run := &runs.Run{}
		for _, topic := range topics {
			ranked := runs.Topic{ID: topic}
			for rank, document := range rapid.Permutation(documents).Draw(rt, "ranking") {
				ranked.Results = append(ranked.Results, runs.Result{Item: elements.Item{Document: document}, Score: float64(-rank)})
			}
			run.Topics = append(run.Topics, ranked)
		}
		evaluate := func(set *assess.Set) *eval.Evaluation {
			scorer := must(eval.NewScorer(must(eval.NewQrels(t.Context(), set, nil)), measures, runs.DefaultTies))
			return must(scorer.Evaluate(must(eval.ScoreRun(t.Context(), run, scorer)), nil, eval.ZeroMissing))
		}
		shared := FindSharedItems(sets, topics)
		for _, subset := range shared.Subsets {
			subset.Evaluation = evaluate(subset.Set)
		}
		comparison := must(New(t.Context(), []Judged{{Evaluation: evaluate(sets[0])}, {Evaluation: evaluate(sets[1])}}, shared, Options{}))
		for side := range grades {
			for i, topic := range run.Topics {
				isShared := func(document string) bool {
					_, inFirst := grades[0][topic.ID+document]
					_, inSecond := grades[1][topic.ID+document]
					return inFirst && inSecond
				}
				var expected []float64
				if slices.ContainsFunc(documents, isShared) {
					expected = []float64{0}
				}
				for _, result := range topic.Results[:2] {
					if isShared(result.Document) {
						expected[0] += float64(grades[side][topic.ID+result.Document]) / 2
					}
				}
				if actual := comparison.SharedScores[0][side].Runs[0].Values[i]; !slices.Equal(actual, expected) {
					rt.Fatalf("side %d, topic %s: P@2 = %v, expected %v", side, topic.ID, actual, expected)
				}
			}
		}
	})
}

// With differences of equal size, the exact p-value is that of the sign test.
func TestRandomisationTestMatchesTheBinomialTail(t *testing.T) {
	const topicCount, resamples = 40, 400_000
	for _, lossCount := range []int{0, 9, 12, 18} {
		differences := append(slices.Repeat([]float64{-1}, lossCount), slices.Repeat([]float64{1}, topicCount-lossCount)...)
		expected, combinations := 0.0, 1.0
		for k := 0; k <= lossCount; k++ {
			expected += math.Ldexp(combinations, 1-topicCount)
			combinations *= float64(topicCount-k) / float64(k+1)
		}
		expected = max(expected, 1.0/(resamples+1))
		if actual := runRandomisationTest(differences, resamples, newSignStream(1, 0)); math.Abs(actual/expected-1) > 0.15 {
			t.Errorf("%d losses: p = %g, expected %g", lossCount, actual, expected)
		}
	}
}
