package search_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/search"
)

// buildWeightedQuery gives each of some clauses a random weight from 0.007 to 20.
func buildWeightedQuery(t *testing.T, searcher *search.Searcher, random *rand.Rand, clauseTexts []string) (query search.Query, weights []float64) {
	for _, clauseText := range clauseTexts {
		clause := mustParse(t, searcher, clauseText).Clauses[0]
		clause.Weight = math.Exp(8*random.Float64() - 5)
		query.Clauses, weights = append(query.Clauses, clause), append(weights, clause.Weight)
	}
	query.Clauses = search.MergeClauses(query.Clauses)
	return query, weights
}

func mustSearchQuery(t *testing.T, searcher *search.Searcher, query search.Query, opts search.Options) []search.Result {
	t.Helper()
	results, err := searcher.SearchQuery(t.Context(), query, opts)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestWeightedClausesEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(31, 1))
	c := randomCollection(random, 80)
	searcher, units, models := c.searcher(t), c.units(nil), search.Models()
	resultCount := 0
	for round := range 15 * len(models) {
		modelName, clauseTexts := models[round%len(models)], randomClauses(random)
		query, weights := buildWeightedQuery(t, searcher, random, clauseTexts)
		opts := search.Options{Task: search.Thorough, K: []int{1, 5, 40, 9999}[random.IntN(4)]}
		opts.Model, _ = search.ParseModel(modelName)
		expected := map[string]float64{}
		for unit, score := range c.scoreWeighted(modelName, clauseTexts, weights, units) {
			expected[unit.doc+unit.path] = score
		}
		expectedScores := slices.Sorted(maps.Values(expected))
		slices.Reverse(expectedScores)

		results := mustSearchQuery(t, searcher, query, opts)
		if len(results) != min(opts.K, len(expected)) {
			t.Fatalf("%s, %v: %d results, expected %d", modelName, query.Clauses, len(results), min(opts.K, len(expected)))
		}
		for i, result := range results {
			score, ok := expected[result.Document+string(result.Path)]
			if !ok || !(math.Abs(score-result.Score)+math.Abs(expectedScores[i]-result.Score) < 1e-8) {
				t.Fatalf("%s, %v with weights %v: rank %d scores %v, expected %v", modelName, clauseTexts, weights, i+1, result.Score, score)
			}
		}
		resultCount += len(results)

		sample, err := searcher.Sample(t.Context(), query, opts)
		if err != nil {
			t.Fatal(err)
		}
		rescored := make([]float64, len(sample.Units))
		err = sample.Weigh(opts.Model, nil, search.OfElement, rescored)
		if err != nil || !slices.EqualFunc(rescored, sample.Scores, func(a, b float64) bool { return math.Abs(a-b) < 1e-8 }) {
			t.Fatalf("%s, %v: the sample is rescored as %v (%v), expected %v", modelName, clauseTexts, rescored, err, sample.Scores)
		}
		sample.Release()

		opts.Exhaustive = true
		if !slices.Equal(results, mustSearchQuery(t, searcher, query, opts)) {
			t.Fatalf("%s, %v with weights %v: pruning changes the results", modelName, clauseTexts, weights)
		}
	}
	if resultCount < 2000 {
		t.Errorf("only %d results were checked", resultCount)
	}
}

func TestWeightedNEXIEqualsBruteForce(t *testing.T) {
	c := randomCollection(rand.New(rand.NewPCG(32, 1)), 60)
	searcher := c.searcher(t)
	original := mustParse(t, searcher, "//sec[about(., w9)]")
	rewritten := original.MapClauses(func(clauses []search.Clause) []search.Clause {
		clauses[0].Weight = 2.5
		return append(clauses, search.NewClause(0.25, "w20"))
	})
	expected := map[string]float64{}
	for unit, score := range c.scoreWeighted("bm25", []string{"w9", "w20"}, []float64{2.5, 0.25}, c.units([]string{"sec"})) {
		expected[unit.doc+unit.path] = score
	}
	results := mustSearchQuery(t, searcher, rewritten, search.Options{Task: search.Thorough, K: 9999})
	if len(results) != len(expected) || len(results) < 10 {
		t.Fatalf("%d results, expected %d", len(results), len(expected))
	}
	for _, result := range results {
		if score := expected[result.Document+string(result.Path)]; math.Abs(result.Score-score) > 1e-9 {
			t.Errorf("%v scores %v, expected %v", result.Item, result.Score, score)
		}
	}
	for _, clauses := range original.AboutClauses {
		if len(clauses) != 1 || clauses[0].Weight != 1 {
			t.Errorf("MapClauses changed the original clauses to %+v", clauses)
		}
	}
}

func TestSearchQueryRejectsInvalidClauses(t *testing.T) {
	searcher := randomCollection(rand.New(rand.NewPCG(33, 1)), 2).searcher(t)
	for _, clause := range []search.Clause{
		search.NewClause(0, "w1"), search.NewClause(-1, "w1"), search.NewClause(math.NaN(), "w1"), search.NewClause(math.Inf(1), "w1"),
		search.NewClause(1), search.NewClause(1, ""), {Terms: []string{"w1", "w2"}, Weight: 1}, {Terms: []string{"w1"}, Presence: 3, Weight: 1},
	} {
		_, err := searcher.SearchQuery(t.Context(), search.Query{Clauses: []search.Clause{clause}}, search.Options{})
		if !errors.Is(err, search.ErrInvalidClause) {
			t.Errorf("%#v: error = %v, expected ErrInvalidClause", clause, err)
		}
	}
}

func TestParseQueryMergesOnlyEqualClauses(t *testing.T) {
	searcher := randomCollection(rand.New(rand.NewPCG(34, 1)), 1).searcher(t)
	var weights []float64
	var names []string
	for _, clause := range mustParse(t, searcher, `bank banks "bank of spain" "bank spain" "the bank spain" +bank`).Clauses {
		weights, names = append(weights, clause.Weight), append(names, clause.FormatUnweighted())
	}
	if actual := strings.Join(names, ", "); actual != `bank, "bank _ spain", "bank spain", +bank` || !slices.Equal(weights, []float64{2, 1, 2, 1}) {
		t.Errorf("the clauses are %s with the weights %v", actual, weights)
	}
}
