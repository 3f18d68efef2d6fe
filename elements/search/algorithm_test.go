package search_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

// modelVariants has every model, and extreme values of the parameters.
var modelVariants = append(search.Models(),
	"bm25(k1=0.9,b=0.4)", "bm25(k1=0)", "bm25(b=0)", "bm25(k1=1000,b=1)", "dirichlet(mu=0.01)", "dirichlet(mu=1000000000)",
	"jm(lambda=0.001)", "jm(lambda=1)", "pl2(c=0.001)", "pl2(c=1000)", "bm25f(title=0)")

func drawWord(random *rand.Rand) string { return fmt.Sprint("w", int(math.Exp(6.5*random.Float64()))) }

// buildSkewedIndex indexes documents whose lengths and counts span three orders of magnitude. Each
// repeats some words of its own, and some are copies, so that scores tie.
func buildSkewedIndex(t *testing.T, random *rand.Rand, documentCount int) *index.Index {
	t.Helper()
	var markup, body strings.Builder
	for document := range documentCount {
		if document == 0 || random.IntN(10) > 0 {
			body.Reset()
			topic := []string{drawWord(random), drawWord(random), drawWord(random)}
			for range int(math.Exp(3.5 * random.Float64())) {
				tag, topicShare := []string{"p", "p", "p", "title"}[random.IntN(4)], math.Pow(random.Float64(), 4)
				fmt.Fprintf(&body, "<%s>", tag)
				for range int(math.Exp(5 * math.Pow(random.Float64(), 2))) {
					word := drawWord(random)
					if random.Float64() < topicShare {
						word = topic[random.IntN(1+random.IntN(3))]
					}
					body.WriteString(word + " ")
				}
				fmt.Fprintf(&body, "</%s>", tag)
			}
		}
		fmt.Fprintf(&markup, "<doc id='d%d'>%s</doc>", document, body.String())
	}
	directory, settings := t.TempDir(), index.DefaultSettings()
	settings.MinWords = 0
	source := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader("<all>" + markup.String() + "</all>"), Record: "doc"}
	if _, err := index.Build(t.Context(), directory, source, index.BuildOptions{Settings: settings}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(directory)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	return ix
}

// drawQuery returns up to 30 clauses: words, phrases and absent words, with signs and weights.
func drawQuery(random *rand.Rand) string {
	clauses := make([]string, int(math.Exp(3.4*random.Float64())))
	signs := append([]string{"+", "-"}, make([]string, 4*len(clauses))...)
	for i := range clauses {
		clause, sign := drawWord(random), signs[random.IntN(len(signs))]
		switch random.IntN(20) {
		case 0:
			clause = `"w1 ` + clause + `"`
		case 1:
			clause = "absent"
		}
		if sign != "-" && random.IntN(3) == 0 {
			clause += fmt.Sprintf("^%.4f", math.Exp(8*random.Float64()-6))
		}
		clauses[i] = sign + clause
	}
	return strings.Join(clauses, " ")
}

func drawRequest(t *testing.T, random *rand.Rand, model string) search.Request {
	t.Helper()
	request := search.Request{Query: drawQuery(random), K: int(math.Exp(8 * random.Float64()))}
	var err error
	if request.Model, err = search.ParseModel(model); err != nil {
		t.Fatal(err)
	}
	switch random.IntN(12) {
	case 0:
		request.Task = search.WholeDocuments
	case 1:
		request.Fields = []string{"title"}
	}
	return request
}

func mustRank(t *testing.T, s *search.Searcher, request search.Request) ([]search.Scored, search.Work) {
	t.Helper()
	ranking, work, err := s.Rank(request)
	if err != nil {
		t.Fatalf("%+v: %v", request, err)
	}
	return ranking, work
}

func hasEqualBits(a, b search.Scored) bool {
	return a.Unit == b.Unit && math.Float64bits(a.Score) == math.Float64bits(b.Score)
}

// The reference merges every posting, and TestModelsEqualBruteForce checks its scores.
func TestAlgorithmsEqualExhaustiveSearch(t *testing.T) {
	for seed, documentCount := range []int{3, 150, 1200} {
		random := rand.New(rand.NewPCG(uint64(seed), 21))
		ix := buildSkewedIndex(t, random, documentCount)
		searchers := map[string]*search.Searcher{}
		for name := range search.Algorithms {
			searchers[name] = search.NewWithAlgorithm(ix, name)
		}
		for round := range 20 * len(modelVariants) {
			request := drawRequest(t, random, modelVariants[round%len(modelVariants)])
			exhaustive := request
			exhaustive.Exhaustive, exhaustive.K = true, math.MaxInt32
			expected, _ := mustRank(t, searchers["maxscore"], exhaustive)
			expected = expected[:min(len(expected), request.K)]
			for _, name := range slices.Sorted(maps.Keys(searchers)) {
				if actual, _ := mustRank(t, searchers[name], request); !slices.EqualFunc(actual, expected, hasEqualBits) {
					t.Fatalf("%s differs from exhaustive search on %d documents for %+v", name, documentCount, request)
				}
			}
		}
	}
}

func TestBlockMaxSavesWork(t *testing.T) {
	ix := buildSkewedIndex(t, rand.New(rand.NewPCG(4, 21)), 1200)
	searcher := search.New(ix)
	for _, model := range []string{"bm25", "bm25(k1=0.9,b=0.4)", "tf-idf", "dirichlet", "jm", "pl2", "dph"} {
		for _, query := range []string{"w4 w6 w9 w30 w200", "+w5 w8 w40^2 -w90"} {
			request := search.Request{Query: query, K: 10}
			request.Model, _ = search.ParseModel(model)
			_, pruned := mustRank(t, searcher, request)
			request.Exhaustive = true
			if _, full := mustRank(t, searcher, request); 3*(pruned.Decoded+pruned.Probes) > 2*(full.Decoded+full.Probes) {
				t.Errorf("%s on %q: the work is %+v with pruning, and %+v without", model, query, pruned, full)
			}
		}
	}
}

func TestAggressiveBlockMaxKeepsExactScores(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 21))
	searcher := search.NewWithAlgorithm(buildSkewedIndex(t, random, 600), "blockmax")
	var safeProbes, aggressiveProbes int
	for round := range 5 * len(modelVariants) {
		request := drawRequest(t, random, modelVariants[round%len(modelVariants)])
		safe, safeWork := mustRank(t, searcher, request)
		request.Aggressiveness = 3
		aggressive, aggressiveWork := mustRank(t, searcher, request)
		safeProbes, aggressiveProbes = safeProbes+safeWork.Probes, aggressiveProbes+aggressiveWork.Probes
		request.Exhaustive, request.K = true, math.MaxInt32
		all, _ := mustRank(t, searcher, request)
		isExact := map[search.Scored]bool{}
		for _, scored := range all {
			isExact[scored] = true
		}
		if len(aggressive) != len(safe) || slices.ContainsFunc(aggressive, func(s search.Scored) bool { return !isExact[s] }) {
			t.Fatalf("%+v: %d results, expected %d, or one has an inexact score", request, len(aggressive), len(safe))
		}
	}
	if aggressiveProbes >= safeProbes {
		t.Errorf("aggressive pruning took %d probes, and safe pruning %d", aggressiveProbes, safeProbes)
	}
}

func TestSamplesKeepPostingsWithEveryAlgorithm(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 21))
	ix := buildSkewedIndex(t, random, 600)
	for _, name := range slices.Sorted(maps.Keys(search.Algorithms)) {
		searcher := search.NewWithAlgorithm(ix, name)
		for _, model := range modelVariants {
			request := drawRequest(t, random, model)
			sample, err := searcher.Sample(t.Context(), mustParse(t, searcher, request.Query), request.Options)
			if err != nil {
				t.Fatal(err)
			}
			scores := make([]float64, len(sample.Units))
			if err := sample.Weigh(request.Model, request.Fields, search.OfElement, scores); err != nil {
				t.Fatal(err)
			}
			isClose := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*(1+math.Abs(a)) }
			if !slices.IsSorted(sample.Units) || !slices.EqualFunc(scores, sample.Scores, isClose) {
				t.Fatalf("%s: the kept postings do not give the scores of the first pass for %+v", name, request)
			}
			sample.Release()
		}
	}
}
