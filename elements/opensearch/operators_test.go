package opensearch_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/testenv"
)

// drawOperatorQuery returns words and phrases with signs, fields and weights.
func drawOperatorQuery(random *rand.Rand) string {
	var clauses []string
	for range 1 + random.IntN(5) {
		sign, field := []string{"+", "-", ""}[min(2, random.IntN(12))], []string{"title:", "bold:", "body:", ""}[min(3, random.IntN(8))]
		prefix := []string{"w1 ", "w1 the ", "w1 w1 ", ""}[min(3, random.IntN(9))]
		clauses = append(clauses, fmt.Sprintf(`%s%s"%s%s"^%g`, sign, field, prefix, randomWords(random, 1), float64(1+random.IntN(16))/8))
	}
	return strings.Join(clauses, " ")
}

func TestOperatorsRankAsInTheEmbeddedIndex(t *testing.T) {
	url, name := testenv.Engine(t)
	random, cluster := rand.New(rand.NewPCG(5, 6)), connect(t, url)
	markup := randomDocuments(random, 0, 120)
	must(cluster.Load(t.Context(), records(markup), options(name)))(t)
	remote, local := must(cluster.Open(t.Context(), name))(t), embedded(t, markup, options(name))
	orderedOnly, resultCount := must(search.ParseProximity("sdm(unordered=0)"))(t), 0
	for round := range 80 {
		request := search.Request{Query: drawOperatorQuery(random), Task: []search.Task{search.Thorough, search.WholeDocuments}[random.IntN(2)], K: 9999}
		request.Model = must(search.ParseModel(opensearch.Models()[round%len(opensearch.Models())]))(t)
		request.Fields = [][]string{nil, nil, {"body"}, {"title", "bold"}}[random.IntN(4)]
		if random.IntN(2) == 0 {
			query := must(search.ParseQuery(request.Query, local.Analyzer(), local.ListFields()...))(t)
			request.Query = search.FormatClauses(must(orderedOnly.RewriteQuery(t.Context(), query))(t).Clauses, local.Analyzer(), local.ListFields()...)
		}
		count, _ := expectSame(t, request, remote, local)
		resultCount += count
	}
	if resultCount < 3000 {
		t.Errorf("only %d results were checked", resultCount)
	}
	_, err := remote.Search(t.Context(), search.Request{Query: "author:smith"})
	if !errors.Is(err, search.ErrUnknownFieldTerm) || !strings.Contains(err.Error(), "body, title, bold") {
		t.Errorf("error = %v, expected one that lists the fields", err)
	}
}

// The index has no cluster, so each error must come before any request.
func TestWindowsAndDPHAreRefused(t *testing.T) {
	words := search.Query{Clauses: []search.Clause{search.NewClause(1, "rye"), search.NewClause(1, "flour")}}
	withWindow := must(new(search.DefaultSequentialDependence()).RewriteQuery(t.Context(), words))(t)
	_, windowErr := new(opensearch.Index).SearchQuery(t.Context(), withWindow, search.Options{})
	_, modelErr := new(opensearch.Index).SearchQuery(t.Context(), words, search.Options{Model: must(search.ParseModel("dph"))(t)})
	for feature, err := range map[string]error{"window": windowErr, "dph": modelErr} {
		if unsupported, ok := errors.AsType[*search.UnsupportedError](err); !ok || !strings.Contains(unsupported.Feature, feature) {
			t.Errorf("error = %v, expected an UnsupportedError that names %s", err, feature)
		}
	}
}
