package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/search"
)

func (e *referenceElement) getRoot() *referenceElement {
	if e.parent == nil {
		return e
	}
	return e.parent.getRoot()
}

// scoreAbout is scoreUnits as about() applies it: a language model's score is the geometric mean of the likelihoods.
func (c *referenceCollection) scoreAbout(model string, clauses []referenceClause, tag string) map[*referenceElement]float64 {
	scores, queryLength := c.scoreUnits(model, "", clauses, c.selectElements(tag)), 0.0
	for _, clause := range clauses {
		if clause.sign != "-" {
			queryLength += clause.weight
		}
	}
	if model == "dirichlet" || model == "jm" || model == "laplace" {
		for element, score := range scores {
			scores[element] = math.Exp(score / queryLength)
		}
	}
	return scores
}

func TestNEXIOperatorsEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(43, 1))
	c := generateCollection(random, 40)
	searcher, models, resultCount := buildSearcher(t, c.markup.String()), search.Models(), 0
	for round := range 10 * len(models) {
		modelName, contextClauses, targetClauses := models[round%len(models)], drawClauses(random), drawClauses(random)
		query := mustParse(t, searcher, fmt.Sprintf("//doc[about(.//p, %s)]//sec[about(., %s)]", formatClauses(contextClauses), formatClauses(targetClauses)))
		if random.IntN(2) == 0 {
			contextClauses, targetClauses, query = addDependenceClauses(contextClauses), addDependenceClauses(targetClauses), applyDependence(t, query)
		}
		bestByRoot := map[*referenceElement]float64{}
		for paragraph, score := range c.scoreAbout(modelName, contextClauses, "p") {
			if best, ok := bestByRoot[paragraph.getRoot()]; !ok || score > best {
				bestByRoot[paragraph.getRoot()] = score
			}
		}
		expected := map[*referenceElement]float64{}
		for section, score := range c.scoreAbout(modelName, targetClauses, "sec") {
			if best, ok := bestByRoot[section.getRoot()]; ok {
				expected[section] = score + best
			}
		}
		opts := search.Options{Task: search.Thorough, K: 20}
		opts.Model, _ = search.ParseModel(modelName)
		resultCount += assertRanking(t, searcher, query, opts, expected)
	}
	if resultCount < 500 {
		t.Errorf("only %d results were checked", resultCount)
	}
}

var nexiTemplates = []string{
	"//sec[about(., %s) or about(.//sec//p, %s)]", "//doc[about(.//title, %s) and about(., %s)]//(sec|p)", "//*[about(., %s)]//sec//p[about(., %s)]",
	"//doc[about(.//@id, d1 d2^3 d3) or about(., %s)]//*[about(., %s)]",
}

func drawNEXIRequest(t *testing.T, searcher *search.Searcher, random *rand.Rand) (search.Query, search.Options) {
	template := nexiTemplates[random.IntN(len(nexiTemplates))]
	opts := search.Options{Task: search.Tasks[random.IntN(len(search.Tasks))], K: 15, Vague: random.IntN(3) == 0, DocumentWeight: []float64{0, 0, 0.3}[random.IntN(3)]}
	opts.Model, _ = search.ParseModel(search.Models()[random.IntN(len(search.Models()))])
	return mustParse(t, searcher, fmt.Sprintf(template, formatClauses(drawClauses(random)), formatClauses(drawClauses(random)))), opts
}

func TestNEXIPartsSumToScore(t *testing.T) {
	random := rand.New(rand.NewPCG(44, 1))
	searcher, countByKind := buildSearcher(t, generateCollection(random, 25).markup.String()), map[string]int{}
	for range 200 {
		query, opts := drawNEXIRequest(t, searcher, random)
		results := mustSearchQuery(t, searcher, query, opts)
		parts, err := searcher.Explain(t.Context(), query, opts, results)
		if err != nil {
			t.Fatal(err)
		}
		for i, result := range results {
			sum := 0.0
			for _, part := range parts[i] {
				sum += part.Score
				countByKind[part.Name]++
				countByKind[part.About]++
			}
			if !isClose(sum, result.Score) {
				t.Fatalf("%s with %+v: %v scores %v, and its parts are %+v", query.Text, opts, result.Item, result.Score, parts[i])
			}
		}
	}
	for _, kind := range []string{search.AttributePart, search.NormalizationPart, search.VaguePart} {
		if countByKind[kind] == 0 {
			t.Errorf("no result has the part %s", kind)
		}
	}
}

func TestNEXISampleHasTheBestResults(t *testing.T) {
	random := rand.New(rand.NewPCG(45, 1))
	searcher, resultCount := buildSearcher(t, generateCollection(random, 25).markup.String()), 0
	for range 150 {
		query, opts := drawNEXIRequest(t, searcher, random)
		if opts.Task != search.WholeDocuments {
			opts.Task = search.Thorough
		}
		sample, err := searcher.Sample(t.Context(), query, opts)
		if err != nil {
			t.Fatal(err)
		}
		actual, err := sample.Results(sample.Scores, opts.Task, opts.K)
		expected := mustSearchQuery(t, searcher, query, opts)
		if err != nil || !slices.EqualFunc(actual, expected, func(a, b search.Result) bool { return a.Item == b.Item && a.Score == b.Score }) {
			t.Fatalf("%s with %+v: the sample is %v (%v), expected %v", query.Text, opts, actual, err, expected)
		}
		resultCount += len(actual)
		sample.Release()
	}
	if resultCount < 1000 {
		t.Errorf("only %d results were checked", resultCount)
	}
}

func TestNEXISampleScoresEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(46, 1))
	c := generateCollection(random, 40)
	searcher := buildSearcher(t, c.markup.String())
	sample, err := searcher.Sample(t.Context(), mustParse(t, searcher, `//doc[about(.//title, +w2 -w9)]//sec[about(., "w1 w3"~2^3)]`), search.Options{Task: search.Thorough, K: 999})
	if err != nil {
		t.Fatal(err)
	}
	clauses := []referenceClause{{words: []referenceWord{{text: "w2"}}, slop: -1, weight: 1}, {words: []referenceWord{{text: "w1"}, {text: "w3"}}, slop: 2, weight: 3}}
	expected := map[string]float64{}
	for element, score := range c.scoreUnits("dph", "", clauses, c.selectElements("sec")) {
		expected[element.getID()] = score
	}
	model, _ := search.ParseModel("dph")
	scores := make([]float64, len(sample.Units))
	if err := sample.Weigh(model, nil, search.OfElement, scores); err != nil {
		t.Fatal(err)
	}
	results, err := sample.Results(scores, search.Thorough, 999)
	if err != nil || len(results) < 5 {
		t.Fatalf("%d results, %v", len(results), err)
	}
	for _, result := range results {
		if score := expected[result.Document+string(result.Path)]; !isClose(result.Score, score) || !strings.Contains(string(result.Path), "sec") {
			t.Errorf("%v scores %v, expected %v", result.Item, result.Score, score)
		}
	}
}
