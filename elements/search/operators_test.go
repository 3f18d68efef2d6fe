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
	"github.com/xrel/xrel/elements/text"
)

func buildSearcher(t *testing.T, markup string) *search.Searcher {
	return (&collection{markup: markup}).searcher(t)
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*(1+math.Abs(b)) }

// assertRanking compares the pruned and the exhaustive results, and their explanations, with expected.
func assertRanking(t *testing.T, searcher *search.Searcher, query search.Query, opts search.Options, expected map[*referenceElement]float64) (resultCount int) {
	t.Helper()
	scoreByID := map[string]float64{}
	for element, score := range expected {
		scoreByID[element.getID()] = score
	}
	expectedScores := slices.Sorted(maps.Values(expected))
	slices.Reverse(expectedScores)
	results := mustSearchQuery(t, searcher, query, opts)
	if len(results) != min(opts.K, len(expected)) {
		t.Fatalf("%s with %+v: %d results, expected %d", query.Text, opts, len(results), min(opts.K, len(expected)))
	}
	parts, err := searcher.Explain(t.Context(), query, opts, results)
	if err != nil {
		t.Fatal(err)
	}
	for i, result := range results {
		sum := 0.0
		for _, part := range parts[i] {
			sum += part.Score
		}
		score, ok := scoreByID[result.Document+string(result.Path)]
		if !ok || !isClose(result.Score, score) || !isClose(result.Score, expectedScores[i]) || !isClose(sum, score) {
			t.Fatalf("%s with %+v: rank %d is %v with the score %v and parts that sum to %v; expected %v", query.Text, opts, i+1, result.Item, result.Score, sum, score)
		}
	}
	opts.Exhaustive = true
	if !slices.Equal(results, mustSearchQuery(t, searcher, query, opts)) {
		t.Fatalf("%s with %+v: pruning changes the results", query.Text, opts)
	}
	return len(results)
}

// assertSampleRescoring checks that the features of a sample count the matches as the first pass does.
func assertSampleRescoring(t *testing.T, searcher *search.Searcher, query search.Query, opts search.Options) {
	t.Helper()
	sample, err := searcher.Sample(t.Context(), query, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer sample.Release()
	scores := make([]float64, len(sample.Units))
	if err := sample.Weigh(opts.Model, opts.Fields, search.OfElement, scores); err != nil || !slices.EqualFunc(scores, sample.Scores, isClose) {
		t.Fatalf("%s with %+v: the sample is rescored as %v (%v), expected %v", query.Text, opts, scores, err, sample.Scores)
	}
}

func applyDependence(t *testing.T, query search.Query) search.Query {
	t.Helper()
	query, err := new(search.DefaultSequentialDependence()).RewriteQuery(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func TestOperatorsEqualBruteForce(t *testing.T) {
	models, resultCount := search.Models(), 0
	for seed, documentCount := range []int{1, 6, 60} {
		random := rand.New(rand.NewPCG(uint64(seed), 41))
		c := generateCollection(random, documentCount)
		searcher := buildSearcher(t, c.markup.String())
		for round := range 16 * len(models) {
			modelName, clauses := models[round%len(models)], drawClauses(random)
			query := mustParse(t, searcher, formatClauses(clauses))
			if random.IntN(2) == 0 {
				clauses, query = addDependenceClauses(clauses), applyDependence(t, query)
			}
			opts, units, field := search.Options{Task: search.Thorough, K: []int{1, 5, 40, 9999}[random.IntN(4)]}, c.selectDefaultUnits(), ""
			opts.Model, _ = search.ParseModel(modelName)
			switch random.IntN(5) {
			case 0:
				opts.Units = []string{"doc", "p"}
				units = c.selectElements(opts.Units...)
			case 1:
				opts.Task, units = search.WholeDocuments, c.selectElements("doc")
			case 2:
				field = []string{"title", "body"}[random.IntN(2)]
				opts.Fields = []string{field}
			}
			resultCount += assertRanking(t, searcher, query, opts, c.scoreUnits(modelName, field, clauses, units))
			assertSampleRescoring(t, searcher, query, opts)
		}
	}
	if resultCount < 3000 {
		t.Errorf("only %d results were checked", resultCount)
	}
}

func TestTextsScoreWindowsAsDocuments(t *testing.T) {
	random := rand.New(rand.NewPCG(42, 1))
	c := generateCollection(random, 30)
	roots := c.selectElements("doc")
	contents := make([]string, len(roots))
	for i, root := range roots {
		for _, w := range root.words {
			contents[i] += strings.Repeat(" the", w.stopWordsCount) + " " + w.text
		}
	}
	analyzer := buildSearcher(t, c.markup.String()).Analyzer()
	texts, resultCount := search.NewTexts(contents, analyzer), 0
	for range 60 {
		// Texts have neither fields nor blocks, which end a phrase.
		clauses := slices.DeleteFunc(drawClauses(random), func(c referenceClause) bool { return c.field != "" || len(c.words) > 1 && c.slop < 0 })
		expected := c.scoreUnits("bm25", "", clauses, roots)
		actual, err := texts.Score(search.ParseClauses(formatClauses(clauses), analyzer), search.Model{})
		if err != nil || len(actual) != len(expected) || slices.ContainsFunc(actual, func(s search.Scored) bool { return !isClose(s.Score, expected[roots[s.Unit]]) }) {
			t.Fatalf("%s: scores = %v, %v; expected %v", formatClauses(clauses), actual, err, expected)
		}
		resultCount += len(actual)
	}
	if resultCount < 300 {
		t.Errorf("only %d results were checked", resultCount)
	}
}

func TestDependenceKeepsOrderAndRepetitions(t *testing.T) {
	searcher := buildSearcher(t, `<all><doc id="d"><p>york</p></doc></all>`)
	for queryText, expected := range map[string]string{
		"york":                      `york^0.85`,
		"bank of spain":             `bank^0.85 spain^0.85 "bank _ spain"^0.1 "bank spain"~6^0.05`,
		"new york new york":         `new^1.7 york^1.7 "new york"^0.2 "york new"^0.1 "new york"~6^0.15000000000000002`,
		"bora bora":                 `bora^1.7 "bora bora"^0.1 "bora bora"~6^0.05`,
		`rye -cake bread "red oak"`: `rye^0.85 -"cake"^0.85 bread^0.85 "red oak"^0.85`,
	} {
		query := mustParse(t, searcher, queryText)
		if actual := search.FormatClauses(applyDependence(t, query).Clauses, searcher.Analyzer()); actual != expected {
			t.Errorf("%q is rewritten as %s, expected %s", queryText, actual, expected)
		}
	}
	expanded := mustParse(t, searcher, "york").MapClauses(func(clauses []search.Clause) []search.Clause { return append(clauses, search.NewClause(1, "minster")) })
	if clauses := applyDependence(t, expanded).Clauses; len(clauses) != 2 {
		t.Errorf("an added term forms a pair: %v", clauses)
	}
}

func TestParseProximity(t *testing.T) {
	d, err := search.ParseProximity("SDM(window=12, unordered=0)")
	if expected := (search.SequentialDependence{TermWeight: 0.85, OrderedWeight: 0.1, Window: 12}); err != nil || *d != expected || d.String() != "sdm(unordered=0,window=12)" {
		t.Errorf("model = %v, %v; expected %+v", d, err, expected)
	}
	for _, invalid := range []string{"fdm", "sdm@3", "sdm(window=1)", "sdm(window=2.5)", "sdm(term=0)", "sdm(ordered=-1)", "sdm(size=8)"} {
		if _, err := search.ParseProximity(invalid); err == nil {
			t.Errorf("ParseProximity(%q) returns no error", invalid)
		}
	}
}

func TestFieldTermNeedsFieldOfIndex(t *testing.T) {
	searcher := buildSearcher(t, `<all><doc id="d"><title>rye</title><p>bread</p></doc></all>`)
	for queryText, expected := range map[string]error{
		"dc:title": search.ErrUnknownFieldTerm, "rye -author:smith": search.ErrUnknownFieldTerm, "//missing[about(., atl:rye)]": search.ErrUnknownFieldTerm,
		"anchor:rye": search.ErrAnchorFieldTerm, "TITLE:rye": nil,
	} {
		_, err := searcher.Search(t.Context(), search.Request{Query: queryText})
		if !errors.Is(err, expected) || expected == search.ErrUnknownFieldTerm && !strings.Contains(err.Error(), "its fields are body, title") {
			t.Errorf("%q: error = %v, expected %v", queryText, err, expected)
		}
	}
}

// areClausesEqual ignores the gaps that do not affect matching.
func areClausesEqual(a, b search.Clause) bool {
	areGapsEqual := a.Window > 0 || slices.Equal(a.Gaps[1:], b.Gaps[1:])
	return slices.Equal(a.Terms, b.Terms) && areGapsEqual && a.Presence == b.Presence && a.Weight == b.Weight && a.Field == b.Field && a.Window == b.Window
}

func FuzzParseQuery(f *testing.F) {
	for _, seed := range []string{
		`+title:"bank of spain"~3^0.5 -major:cake x^2 2008^0.25`, "universities ones wills agreed AND", `what is atl:"rye"^1e-3 北京大学^2 -"20"`, "=univers=^2 \"a _ b\" =%20x=",
		`//article[about(.//atl, title:bread^2)]//sec[about(., "rye flour"~4)]`, "Note: see ratio 3:1 at https://example.org/a:b^2", "what how^0.5 +describe ½ ﷺ",
	} {
		f.Add(seed)
	}
	analyzer, err := text.NewAnalyzer(text.English())
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, queryText string) { assertRoundTrip(t, queryText, analyzer) })
}

// assertRoundTrip checks that the clauses of a valid query, with its dependence clauses, parse from their text.
func assertRoundTrip(t *testing.T, queryText string, analyzer *text.Analyzer) (isValid bool) {
	t.Helper()
	query, err := search.ParseQuery(queryText, analyzer, "major")
	if err != nil || query.Validate() != nil {
		return false
	}
	query, err = new(search.DefaultSequentialDependence()).RewriteQuery(t.Context(), query)
	if err != nil || query.Validate() != nil {
		return false
	}
	for _, clauses := range append(slices.Collect(maps.Values(query.AboutClauses)), query.Clauses) {
		formatted := search.FormatClauses(clauses, analyzer, "major")
		parsed, err := search.ParseQuery(formatted, analyzer, "major")
		if err != nil || !slices.EqualFunc(parsed.Clauses, clauses, areClausesEqual) {
			t.Fatalf("%q has the clauses %#v, and their text %s parses as %#v, %v", queryText, clauses, formatted, parsed.Clauses, err)
		}
	}
	return true
}

func TestRandomQueriesRoundTrip(t *testing.T) {
	analyzer, err := text.NewAnalyzer(text.English())
	if err != nil {
		t.Fatal(err)
	}
	fragments := []string{
		" ", " ", " ", " ", " ", " ", "rye", "universities", "ones", "of", "x", "20", "describe", "北京", "ﷺ", "é", "=a=", "_", "OR",
		`"rye of wills"`, `"`, "+", "-", "title:", "major:", "dc:", "^2", "^0.5", "~3", "?", "(", ")", `\`,
	}
	random, validCount := rand.New(rand.NewPCG(47, 1)), 0
	for range 20_000 {
		var queryText strings.Builder
		for range 1 + random.IntN(9) {
			queryText.WriteString(fragments[random.IntN(len(fragments))])
		}
		if assertRoundTrip(t, queryText.String(), analyzer) {
			validCount++
		}
	}
	if validCount < 10_000 {
		t.Errorf("only %d queries were valid", validCount)
	}
}
