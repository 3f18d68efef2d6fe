package opensearch_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/testenv"
)

func countPhrase(words, phrase []string) (count float64) {
	for start := range len(words) - len(phrase) + 1 {
		if slices.Equal(words[start:start+len(phrase)], phrase) {
			count++
		}
	}
	return count
}

// scoreByBruteForce applies the manual's formula to each document that has a clause. The
// documents have only the field body, so bm25f equals bm25.
func scoreByBruteForce(model string, documents [][]string, clauses []search.Clause) map[string]float64 {
	documentCount, tokenCount := float64(len(documents)), float64(len(slices.Concat(documents...)))
	scores, isMatch := make([]float64, len(documents)), make([]bool, len(documents))
	for _, clause := range clauses {
		var df, ctf float64
		for _, words := range documents {
			df, ctf = df+min(1, countPhrase(words, clause.Terms)), ctf+countPhrase(words, clause.Terms)
		}
		if ctf == 0 {
			continue
		}
		for id, words := range documents {
			tf, length := countPhrase(words, clause.Terms), float64(len(words))
			isMatch[id] = isMatch[id] || tf > 0
			switch model {
			case "dirichlet":
				scores[id] += clause.Weight * math.Log((tf+2000*ctf/tokenCount)/(length+2000))
			case "jm":
				scores[id] += clause.Weight * math.Log(0.2*tf/length+0.8*ctf/tokenCount)
			default:
				scores[id] += clause.Weight * math.Log(1+(documentCount-df+0.5)/(df+0.5)) * tf * 2.2 / (tf + 1.2*(0.25+0.75*length*documentCount/tokenCount))
			}
		}
	}
	scoreByID := map[string]float64{}
	for id, score := range scores {
		if isMatch[id] {
			scoreByID[fmt.Sprint(id)] = score
		}
	}
	return scoreByID
}

func TestWeightedClausesEqualBruteForce(t *testing.T) {
	url, name := testenv.Engine(t)
	random := rand.New(rand.NewPCG(3, 4))
	drawWord := func() string { return fmt.Sprint("w", int(math.Exp(3.5*random.Float64()))) }
	documents := make([][]string, 120)
	var markup strings.Builder
	for id := range documents {
		for range 1 + random.IntN(30) {
			documents[id] = append(documents[id], drawWord())
		}
		fmt.Fprintf(&markup, `<doc id="%d">%s</doc>`, id, strings.Join(documents[id], " "))
	}
	cluster := connect(t, url)
	must(cluster.Load(t.Context(), records(markup.String()), options(name)))(t)
	ix := must(cluster.Open(t.Context(), name))(t)
	resultCount := 0
	for round := range 40 {
		model := opensearch.Models()[round%len(opensearch.Models())]
		drawWeight := func() float64 { return math.Exp(8*random.Float64() - 5) }
		clauses := search.MergeClauses([]search.Clause{
			search.NewClause(drawWeight(), drawWord()), search.NewClause(drawWeight(), drawWord()), search.NewClause(drawWeight(), "w1", drawWord()),
		})
		opts := search.Options{Model: must(search.ParseModel(model))(t), Task: search.WholeDocuments, K: len(documents)}
		results, expected := must(ix.SearchQuery(t.Context(), search.Query{Clauses: clauses}, opts))(t), scoreByBruteForce(model, documents, clauses)
		if len(results) != len(expected) {
			t.Fatalf("%s, %#v: %d results, expected %d", model, clauses, len(results), len(expected))
		}
		for _, result := range results {
			if !isClose(result.Score, expected[result.Document]) {
				t.Fatalf("%s, %#v: document %s scores %v, expected %v", model, clauses, result.Document, result.Score, expected[result.Document])
			}
		}
		resultCount += len(results)
	}
	if resultCount < 2000 {
		t.Errorf("only %d results were checked", resultCount)
	}

	ids := []string{"7", "absent", "dir/8.xml", "120"}
	for _, collection := range []search.Collection{ix, embedded(t, markup.String(), options(name))} {
		if missing := must(collection.FindMissingDocuments(t.Context(), ids))(t); !slices.Equal(missing, []string{"absent", "120"}) {
			t.Errorf("%T: missing documents = %q", collection, missing)
		}
	}
}

// The index has no cluster, so each error must come before any request.
func TestUnsupportedRequestsHaveATypedError(t *testing.T) {
	ix, query := new(opensearch.Index), search.Query{Clauses: []search.Clause{search.NewClause(1, "rye")}}
	getError := func(_ any, err error) error { return err }
	for i, err := range []error{
		getError(ix.Search(t.Context(), search.Request{Query: "//sec"})),
		getError(ix.SearchQuery(t.Context(), query, search.Options{DocumentWeight: 0.5})),
		getError(ix.SearchQuery(t.Context(), query, search.Options{Aggressiveness: 2})),
		getError(ix.SearchQuery(t.Context(), query, search.Options{Filter: func([]int32) ([]bool, error) { return nil, nil }})),
		getError(ix.SearchQuery(t.Context(), query, search.Options{Model: must(search.ParseModel("pl2"))(t)})),
		getError(ix.Explain(t.Context(), query, search.Options{}, nil)),
		getError(ix.MatchDocuments(t.Context(), query, search.Options{})),
		getError(ix.Sample(t.Context(), query, search.Options{})),
		getError(ix.GetTermStatistics(t.Context(), "rye")),
		getError(ix.GetIndex()),
	} {
		if _, ok := errors.AsType[*search.UnsupportedError](err); !ok || !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("call %d: error = %v, expected an UnsupportedError", i, err)
		}
	}
}
