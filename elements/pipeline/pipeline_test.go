package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/internal/diag"
)

// The documents have 4, 4, 4 and 8 words, so the mean length is 5.
const markup = `<all>
<doc id="a" by="Ann Lee" year="2001">rye rye rye flour</doc>
<doc id="b" by="Bo" year="2005">rye rye wheat flour</doc>
<doc id="c" by="Bo" year="2009">rye salt salt flour</doc>
<doc id="d" year="2010">rye oat oat oat oat oat oat oat</doc>
</all>`

// computeBM25 is the manual's formula on the four documents.
func computeBM25(df, tf, length float64) float64 {
	return math.Log(1+(4-df+0.5)/(df+0.5)) * tf * 2.2 / (tf + 1.2*(0.25+0.75*length/5))
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openCollection(t *testing.T, markup string) search.Collection {
	directory := t.TempDir()
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(markup)}
	must(index.Build(t.Context(), directory, source, index.BuildOptions{Settings: index.DefaultSettings()}))(t)
	ix := must(index.Open(directory))(t)
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func runSearch(t *testing.T, opts pipeline.Options, queryText string) *pipeline.Result {
	t.Helper()
	p := must(pipeline.New(t.Context(), openCollection(t, markup), opts))(t)
	return must(p.Search(t.Context(), pipeline.Query{Text: queryText}))(t)
}

func assertResults(t *testing.T, answer *pipeline.Answer, expectedIDs string, expectedScores ...float64) {
	t.Helper()
	var ids []string
	for _, result := range answer.Results {
		ids = append(ids, result.Document)
	}
	if actual := strings.Join(ids, " "); actual != expectedIDs {
		t.Fatalf("documents = %q, expected %q", actual, expectedIDs)
	}
	for i, expected := range expectedScores {
		if actual := answer.Results[i].Score; !(math.Abs(actual-expected) < 1e-9) {
			t.Errorf("score at rank %d = %v, expected %v", i+1, actual, expected)
		}
	}
}

func assertWarnings(t *testing.T, warnings []diag.Warning, expected ...diag.Code) {
	t.Helper()
	if !slices.EqualFunc(warnings, expected, func(w diag.Warning, code diag.Code) bool { return w.Code == code }) {
		t.Errorf("warnings = %+v, expected the codes %v", warnings, expected)
	}
}

func appendClause(clause search.Clause) pipeline.Rewriter {
	return pipeline.RewriterFunc(func(_ context.Context, query search.Query) (search.Query, error) {
		return query.MapClauses(func(clauses []search.Clause) []search.Clause { return append(clauses, clause) }), nil
	})
}

func TestZeroOptionsRankByBM25(t *testing.T) {
	result := runSearch(t, pipeline.Options{}, "rye")
	assertResults(t, result.Answers[0], "a b c d", computeBM25(4, 3, 4), computeBM25(4, 2, 4), computeBM25(4, 1, 4), computeBM25(4, 1, 8))
	assertWarnings(t, result.Warnings)
	if result.Ranking.Task != search.Focused || result.Ranking.GetRunName() != "bm25" || result.Answers[0].Snippets != nil {
		t.Errorf("ranking = %+v, snippets = %v", result.Ranking, result.Answers[0].Snippets)
	}
}

func TestRewritersApplyInOrderToEveryStage(t *testing.T) {
	tripleWeights := pipeline.RewriterFunc(func(_ context.Context, query search.Query) (search.Query, error) {
		clauses := slices.Clone(query.Clauses)
		for i := range clauses {
			clauses[i].Weight *= 3
		}
		return search.Query{Clauses: clauses}, nil
	})
	rewriters := []pipeline.Rewriter{tripleWeights, appendClause(search.NewClause(0.5, "salt"))}
	answer := runSearch(t, pipeline.Options{Rewriters: rewriters, Snippets: true, Explain: true, Facets: []string{"@year"}}, "wheat").Answers[0]

	saltScore := 0.5 * computeBM25(1, 2, 4)
	assertResults(t, answer, "b c", 3*computeBM25(1, 1, 4), saltScore)
	if snippet := answer.Snippets[1].Marked("[", "]"); snippet != "rye [salt] [salt] flour" {
		t.Errorf("snippet = %q", snippet)
	}
	if !slices.ContainsFunc(answer.Parts[1], func(p search.Part) bool { return p.Name == "salt" && math.Abs(p.Score-saltScore) < 1e-9 }) {
		t.Errorf("parts = %+v, expected salt with %v", answer.Parts[1], saltScore)
	}
	if expected := []facets.Count{{Value: "2005", Documents: 1}, {Value: "2009", Documents: 1}}; !slices.Equal(answer.Facets[0].Counts, expected) {
		t.Errorf("facet = %v, expected %v", answer.Facets[0].Counts, expected)
	}
	if answer.Query.Text != "wheat" {
		t.Errorf("Query.Text = %q, expected the original text", answer.Query.Text)
	}
}

func TestGroupsFiltersAndFacets(t *testing.T) {
	result := runSearch(t, pipeline.Options{GroupBy: "@by", Voting: facets.CombSum, Facets: []string{"@by"}}, "rye")
	answer := result.Answers[0]
	assertResults(t, answer, "b a")
	assertWarnings(t, result.Warnings, diag.Excluded)
	if expected := computeBM25(4, 2, 4) + computeBM25(4, 1, 4); math.Abs(answer.Groups[0].Score-expected) > 1e-9 || answer.UngroupedCount != 1 {
		t.Errorf("groups = %+v, with %d ungrouped; expected the score %v, and 1", answer.Groups, answer.UngroupedCount, expected)
	}
	if expected := []facets.Count{{Value: "Bo", Documents: 2}, {Value: "Ann Lee", Documents: 1}, {Documents: 1}}; !slices.Equal(answer.Facets[0].Counts, expected) {
		t.Errorf("facet = %v, expected %v", answer.Facets[0].Counts, expected)
	}
	if id := result.Ranking.BuildRunTopic(answer).Results[1].Document; id != "Ann_Lee" {
		t.Errorf("the second group's id in a run = %q", id)
	}

	// K limits the groups, and Voters the results that vote.
	assertResults(t, runSearch(t, pipeline.Options{GroupBy: "@by", Voting: facets.Votes, K: 1}, "rye").Answers[0], "b")
	assertResults(t, runSearch(t, pipeline.Options{GroupBy: "@by", Voting: facets.Votes, Voters: 1}, "rye").Answers[0], "a")

	recent := []facets.Condition{{Field: "@year", Operator: ">=", Value: "2009"}}
	assertResults(t, runSearch(t, pipeline.Options{Conditions: recent, K: 1}, "rye").Answers[0], "c")
	assertWarnings(t, runSearch(t, pipeline.Options{Conditions: recent}, "wheat").Warnings, pipeline.WarnAllFiltered)
}

func TestMaxDetailedLimitsSnippetsOnly(t *testing.T) {
	answer := runSearch(t, pipeline.Options{Snippets: true, Explain: true, MaxDetailed: 2}, "rye").Answers[0]
	if len(answer.Results) != 4 || len(answer.Snippets) != 2 || len(answer.Parts) != 2 {
		t.Errorf("%d results, %d snippets and %d explanations, expected 4, 2 and 2", len(answer.Results), len(answer.Snippets), len(answer.Parts))
	}
}

func TestQuerySyntax(t *testing.T) {
	assertWarnings(t, runSearch(t, pipeline.Options{}, "-rye the").Warnings, pipeline.WarnNoTerms)
	assertWarnings(t, runSearch(t, pipeline.Options{}, "rye x^2").Warnings, pipeline.WarnAmbiguousSyntax)

	p := must(pipeline.New(t.Context(), openCollection(t, markup), pipeline.Options{}))(t)
	_, err := p.Search(t.Context(), pipeline.Query{Text: "wheat^0"})
	if unsupported, ok := errors.AsType[*syntax.UnsupportedError](err); !ok || unsupported.Construct != syntax.Weight || !search.IsRequestError(err) {
		t.Errorf("error = %v, expected an unsupported term weight", err)
	}
	result := must(p.Search(t.Context(), pipeline.Query{Text: "wheat^0.5 -salt", Literal: true}))(t)
	assertResults(t, result.Answers[0], "c b", computeBM25(1, 2, 4), computeBM25(1, 1, 4))
}

func TestNewRejectsInvalidOptions(t *testing.T) {
	collection := openCollection(t, markup)
	passAll := func(documents []int32) ([]bool, error) { return slices.Repeat([]bool{true}, len(documents)), nil }
	for i, opts := range []pipeline.Options{
		{K: -1}, {DocumentWeight: 2}, {Aggressiveness: 0.5}, {Task: "best"}, {Voters: -1}, {SampleSize: -1}, {Voting: "borda"},
		{Explain: true, GroupBy: "@by"}, {Explain: true, RerankModel: "model.json"},
		{Filter: passAll, Conditions: []facets.Condition{{Field: "@by", Operator: "=", Value: "Bo"}}},
	} {
		if _, err := pipeline.New(t.Context(), collection, opts); !errors.Is(err, pipeline.ErrInvalidOptions) {
			t.Errorf("options %d: error = %v, expected ErrInvalidOptions", i, err)
		}
	}
}

// remoteCollection lacks the capabilities that a cluster lacks.
type remoteCollection struct{ search.Collection }

func (remoteCollection) GetIndex() (*index.Index, error) {
	return nil, &search.UnsupportedError{Feature: "reading postings"}
}

func (remoteCollection) Sample(context.Context, search.Query, search.Options) (*search.Sample, error) {
	return nil, &search.UnsupportedError{Feature: "sampling"}
}

func TestEngineWithoutCapabilities(t *testing.T) {
	collection := remoteCollection{openCollection(t, markup)}
	p := must(pipeline.New(t.Context(), collection, pipeline.Options{Snippets: true}))(t)
	assertResults(t, must(p.Search(t.Context(), pipeline.Query{Text: "wheat"}))(t).Answers[0], "b")
	for i, opts := range []pipeline.Options{
		{GroupBy: "@by"}, {Facets: []string{"@by"}}, {Conditions: []facets.Condition{{Field: "@by", Operator: "=", Value: "Bo"}}},
		{RerankModel: writeLengthModel(t, pipeline.Options{})},
	} {
		if _, err := pipeline.New(t.Context(), collection, opts); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("options %d: error = %v, expected ErrUnsupported", i, err)
		}
	}
}

func TestDefaultDepths(t *testing.T) {
	var many strings.Builder
	for id := range 1100 {
		fmt.Fprintf(&many, `<doc id="%d">rye</doc>`, id)
	}
	p := must(pipeline.New(t.Context(), openCollection(t, "<all>"+many.String()+"</all>"), pipeline.Options{}))(t)
	query := pipeline.Query{Text: "rye"}
	single := must(p.Search(t.Context(), query))(t)
	batch := must(p.SearchTopics(t.Context(), &pipeline.Batch{Queries: []pipeline.Query{query}}, pipeline.BatchOutput{}))(t)
	if single.ResultCount != 10 || batch.ResultCount != 1000 {
		t.Errorf("%d results for a query and %d for a topic, expected 10 and 1000", single.ResultCount, batch.ResultCount)
	}
}
