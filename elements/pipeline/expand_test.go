package pipeline_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

func parseExpansion(t *testing.T, text string) feedback.Options {
	return must(feedback.ParseOptions(text))(t)
}

func TestExpansionScoresAddedTerms(t *testing.T) {
	// Only c has "salt". Its terms are salt (2), flour and rye, so RM3 adds 1/4, 1/8 and 1/8.
	result := runSearch(t, pipeline.Options{Expansion: parseExpansion(t, "rm3")}, "salt")
	flour := computeBM25(3, 1, 4) / 8
	assertResults(t, result.Answers[0], "c a b d", 0.75*computeBM25(1, 2, 4)+flour+computeBM25(4, 1, 4)/8, flour+computeBM25(4, 3, 4)/8)
	assertWarnings(t, result.Warnings)
	if name := result.Ranking.GetRunName(); name != "bm25+rm3" {
		t.Errorf("run name = %q, expected bm25+rm3", name)
	}
}

func TestFullQueryWeightKeepsTheScoresOfEveryModel(t *testing.T) {
	for _, name := range search.Models() {
		opts := pipeline.Options{Model: must(search.ParseModel(name))(t)}
		expected := runSearch(t, opts, `salt oat "rye flour"`).Answers[0].Results
		opts.Expansion = parseExpansion(t, "rm3(weight=1)")
		if actual := runSearch(t, opts, `salt oat "rye flour"`).Answers[0].Results; !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: results = %v, expected %v", name, actual, expected)
		}
	}
}

func TestFeedbackResultsPassTheFilter(t *testing.T) {
	// Without the filter, the top result would be a, which lacks "oat".
	opts := pipeline.Options{Expansion: parseExpansion(t, "rm3(docs=1,terms=1)"), Conditions: []facets.Condition{{Field: "@year", Operator: ">", Value: "2009"}}}
	assertResults(t, runSearch(t, opts, "rye").Answers[0], "d", (computeBM25(4, 1, 8)+computeBM25(1, 7, 8))/2)
}

func TestRerankerExpandsAsInTraining(t *testing.T) {
	rm3 := parseExpansion(t, "rm3(docs=10)")
	expandedModel, plainModel := writeLengthModel(t, pipeline.Options{Expansion: rm3}), writeLengthModel(t, pipeline.Options{})
	assertResults(t, runSearch(t, pipeline.Options{RerankModel: plainModel}, "salt").Answers[0], "c")
	assertResults(t, runSearch(t, pipeline.Options{RerankModel: expandedModel}, "salt").Answers[0], "d c a b")
	assertResults(t, runSearch(t, pipeline.Options{RerankModel: expandedModel, Expansion: parseExpansion(t, "RM3")}, "salt").Answers[0], "d c a b")
	for _, opts := range []pipeline.Options{
		{RerankModel: plainModel, Expansion: rm3},
		{RerankModel: plainModel, Judgments: &feedback.Judgments{}},
		{RerankModel: expandedModel, Expansion: parseExpansion(t, "none")},
		{RerankModel: expandedModel, Expansion: parseExpansion(t, "rm3(terms=5)")},
	} {
		if _, err := pipeline.New(t.Context(), openCollection(t, markup), opts); !errors.Is(err, features.ErrMisfit) {
			t.Errorf("expansion %s: error = %v, expected ErrMisfit", opts.Expansion, err)
		}
	}
}

func searchWithJudgments(t *testing.T, opts pipeline.Options, judgments feedback.Judgments, queryText string, items ...feedback.Item) *pipeline.Result {
	judgments.ItemsByTopic, opts.Judgments = map[string][]feedback.Item{"7": items}, &judgments
	p := must(pipeline.New(t.Context(), openCollection(t, markup), opts))(t)
	return must(p.Search(t.Context(), pipeline.Query{Text: queryText, TopicID: "7"}))(t)
}

func TestExplicitFeedback(t *testing.T) {
	nonRelevantA, relevantC := feedback.Item{Item: elements.Item{Document: "a"}}, feedback.Item{Item: elements.Item{Document: "c"}, Weight: 1}
	result := searchWithJudgments(t, pipeline.Options{}, feedback.Judgments{}, "rye", nonRelevantA, relevantC)
	assertResults(t, result.Answers[0], "c a b d", 0.625*computeBM25(4, 1, 4)+computeBM25(1, 2, 4)/4+computeBM25(3, 1, 4)/8)
	assertWarnings(t, result.Warnings, pipeline.WarnFeedbackBias)

	result = searchWithJudgments(t, pipeline.Options{K: 1}, feedback.Judgments{Residual: true}, "rye", nonRelevantA, relevantC)
	assertResults(t, result.Answers[0], "b")
	assertWarnings(t, result.Warnings, diag.Method)

	// The top two results are a and b, so c is not seen and the query is not expanded.
	result = searchWithJudgments(t, pipeline.Options{}, feedback.Judgments{Residual: true, Depth: 2}, "rye", nonRelevantA, relevantC)
	assertResults(t, result.Answers[0], "c d", computeBM25(4, 1, 4))
	assertWarnings(t, result.Warnings, diag.Caveat, diag.Method)

	model := writeLengthModel(t, pipeline.Options{Expansion: parseExpansion(t, "bo1")})
	assertResults(t, searchWithJudgments(t, pipeline.Options{RerankModel: model}, feedback.Judgments{Residual: true}, "salt", relevantC).Answers[0], "d a b")
}
