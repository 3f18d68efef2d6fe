package search_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/xrel/xrel/elements/search"
)

func mustSample(t *testing.T, s *search.Searcher, r search.Request) (*search.Sample, []search.Result, []int) {
	t.Helper()
	sample, err := s.Sample(t.Context(), mustParse(t, s, r.Query), r.Options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sample.Release)
	results, err := sample.Results(sample.Scores, search.Thorough, 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	return sample, results, sample.Order(sample.Scores)
}

func optional(clauses []string) (loose []string) {
	for _, c := range clauses {
		if c[0] != '-' {
			loose = append(loose, strings.TrimPrefix(c, "+"))
		}
	}
	return loose
}

// scoped returns the element that stands for e in a scope.
func scoped(e *element, scope search.Scope, units []*element) *element {
	if scope == search.OfDocument {
		return e.root
	}
	around := e
	for _, u := range units {
		if scope == search.OfParent && u != e && u.doc == e.doc && strings.HasPrefix(e.path, u.path) {
			around = u
		}
	}
	return around
}

func TestSampleScoresEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 1))
	c := randomCollection(random, 60)
	searcher, units, byName := c.searcher(t), c.units(nil), map[string]*element{}
	for _, e := range units {
		byName[e.doc+e.path] = e
	}
	models, checked := search.Models(), 0
	for round := range 12 * len(models) {
		clauses := slices.Compact(randomClauses(random))
		if loose := optional(clauses); len(slices.Compact(slices.Sorted(slices.Values(loose)))) < len(loose) {
			continue // a word and the same with + are two clauses, and the brute force sees one
		}
		r := search.Request{Query: strings.Join(clauses, " "), Task: search.Thorough, K: []int{3, 40, 999}[random.IntN(3)]}
		r.Model, _ = search.ParseModel(models[random.IntN(len(models))])
		r.Aggressiveness = float64(1 + 2*random.IntN(2))
		sample, results, order := mustSample(t, searcher, r)
		if !slices.Equal(results, mustSearch(t, searcher, r)) {
			t.Fatalf("%+v: the sample is not what the search finds", r)
		}
		name, got := models[round%len(models)], make([]float64, len(order))
		model, _ := search.ParseModel(name)
		for scope := range search.Scope(len(search.Scopes)) {
			want := c.score(name, optional(clauses), map[bool][]*element{false: units, true: c.roots()}[scope == search.OfDocument])
			if err := sample.Weigh(model, nil, scope, got); err != nil {
				t.Fatal(err)
			}
			for i, row := range order {
				e := scoped(byName[results[i].Document+string(results[i].Path)], scope, units)
				if checked++; !(math.Abs(got[row]-want[e]) < 1e-9) {
					t.Fatalf("%q: %s of the %s of %v is %v, want %v", r.Query, name, search.Scopes[scope], results[i].Item, got[row], want[e])
				}
			}
		}
	}
	if checked < 5000 {
		t.Errorf("only %d scores were checked", checked)
	}
}

func TestFieldsAndProximityEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	c := randomCollection(random, 60)
	searcher, units, byName := c.searcher(t), c.units(nil), map[string]*element{}
	var averages [2]float64
	for _, e := range units {
		byName[e.doc+e.path] = e
		for field, length := range lengths(e.words) {
			averages[field] += length / float64(len(units))
		}
	}
	bm25 := func(df, tf, length, average float64) float64 {
		return math.Log(1+(float64(len(units))-df+0.5)/(df+0.5)) * tf * 2.2 / (tf + 1.2*(0.25+0.75*length/average))
	}
	for range 30 {
		terms, df := make([]string, 3), make([]float64, 3)
		for i, n := range random.Perm(12)[:3] {
			terms[i] = fmt.Sprint("w", n+1)
			for _, u := range units {
				df[i] += min(1, total(count(u.words, terms[i])))
			}
		}
		r := search.Request{Query: strings.Join(terms, " "), Task: search.Thorough, K: 80}
		sample, results, order := mustSample(t, searcher, r)
		window, ordered := 1+random.IntN(9), random.IntN(2) == 0
		title, both, near, coverage := make([]float64, 80), make([]float64, 80), make([]float64, 80), make([]float64, 80)
		if err := errors.Join(sample.Weigh(r.Model, []string{"title"}, search.OfElement, title), sample.Weigh(r.Model, []string{"title", "body"}, search.OfElement, both),
			sample.Proximity(window, ordered, search.OfElement, near), sample.Coverage(search.OfElement, coverage)); err != nil {
			t.Fatal(err)
		}
		inTitles := func(e *element) (score float64) {
			for i, term := range terms {
				score += bm25(df[i], count(e.words, term)[1], lengths(e.words)[1], averages[1])
			}
			return score
		}
		for i, row := range order {
			e := byName[results[i].Document+string(results[i].Path)]
			var wantNear, held float64
			for j, term := range terms {
				if held += min(1, total(count(e.words, term))); j > 0 {
					wantNear += bm25(max(df[j-1], df[j]), pairs(e.words, terms[j-1], term, window, ordered), float64(len(e.words)), total(averages))
				}
			}
			got, want := []float64{title[row], both[row], near[row], coverage[row]}, []float64{inTitles(e), results[i].Score, wantNear, held / 3}
			if !floats.EqualApprox(got, want, 1e-9) {
				t.Fatalf("%q, window %d: %v has %v, want %v", r.Query, window, results[i].Item, got, want)
			}
		}
		want := map[*element]float64{}
		for _, e := range units {
			if inTitles(e) > 0 {
				want[e] = inTitles(e)
			}
		}
		r.K = 1 + random.IntN(20)
		r.Fields = []string{"title"}
		checkRanking(t, searcher, r, want)
	}
}

// pairs counts the words a that have a word b near them.
func pairs(words []word, a, b string, window int, ordered bool) (n float64) {
	for i, w := range words {
		from := map[bool]int{true: i, false: max(0, i-window)}[ordered]
		if w.text == a && slices.ContainsFunc(words[from:min(len(words), i+window+1)], func(w word) bool { return w.text == b }) {
			n++
		}
	}
	return n
}

func TestFeaturesDecodeNoListAgain(t *testing.T) {
	searcher := randomCollection(rand.New(rand.NewPCG(23, 1)), 400).searcher(t)
	read, before := searcher.Index().ListsRead, int64(0)
	expect := func(lists int64, what string) {
		t.Helper()
		if read()-before != lists {
			t.Errorf("%s read %d lists, want %d", what, read()-before, lists)
		}
		before = read()
	}
	weighAll := func(sample *search.Sample, fielded bool, fields []string, scopes ...search.Scope) {
		for _, name := range search.Models() {
			model, _ := search.ParseModel(name)
			for _, scope := range scopes {
				if scores := make([]float64, len(sample.Units)); !fielded && (name == "bm25f" || name == "pl2f") {
					continue
				} else if err := sample.Weigh(model, fields, scope, scores); err != nil || floats.Norm(scores, 1) == 0 {
					t.Fatalf("%s gives no scores: %v", name, err)
				}
			}
		}
	}
	r := search.Request{Query: "w1 w7 w20", K: 50}
	sample, _, _ := mustSample(t, searcher, r)
	expect(3, "the first pass")
	if _, work, _ := searcher.Rank(r); work != sample.Work {
		t.Errorf("keeping the postings takes the work %+v, and ranking alone %+v", sample.Work, work)
	}
	before = read()
	weighAll(sample, false, nil, search.OfElement)
	expect(0, "every model of the whole text")
	weighAll(sample, true, []string{"title"}, search.OfElement)
	expect(3, "the first use of positions")
	weighAll(sample, true, nil, search.OfElement, search.OfParent, search.OfDocument)
	weighAll(sample, true, []string{"body"}, search.OfElement, search.OfParent, search.OfDocument)
	if err := sample.Proximity(8, false, search.OfDocument, make([]float64, 50)); err != nil {
		t.Fatal(err)
	}
	expect(0, "all other features")

	// Here the first pass itself needs the positions.
	r.Query, r.Task = `w1 "w1 w2" w7`, search.WholeDocuments
	sample, _, _ = mustSample(t, searcher, r)
	expect(3, "the first pass of a phrase")
	weighAll(sample, true, []string{"title"}, search.OfElement)
	expect(0, "its features")
}

func TestAggressivePruningSavesWorkAndKeepsScoresExact(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 1))
	searcher := randomCollection(random, 1500).searcher(t)
	var safeWork, hardWork, lost int
	for round := range 300 {
		r := search.Request{Query: strings.Join(randomClauses(random), " "), K: 10}
		r.Model, _ = search.ParseModel([]string{"bm25", "dirichlet", "bm25f"}[round%3])
		safe, work, _ := searcher.Rank(r)
		hard, less, err := searcher.Rank(search.Request{Query: r.Query, K: r.K, Model: r.Model, Aggressiveness: 4})
		r.K = 1 << 30
		all, _, _ := searcher.Rank(r)
		if err != nil || len(hard) != len(safe) || slices.ContainsFunc(hard, func(s search.Scored) bool { return !slices.Contains(all, s) }) {
			t.Fatalf("%q: got %v, and safely %v (%v)", r.Query, hard, safe, err)
		}
		if safeWork, hardWork = safeWork+work.Decoded+work.Probes, hardWork+less.Decoded+less.Probes; !slices.Equal(hard, safe) {
			lost++
		}
	}
	if lost == 0 || 10*hardWork > 8*safeWork {
		t.Errorf("the work fell from %d to %d, and %d rankings changed", safeWork, hardWork, lost)
	}
}

func TestFilterEqualsFilteringTheWholeRanking(t *testing.T) {
	random := rand.New(rand.NewPCG(25, 1))
	searcher := randomCollection(random, 200).searcher(t)
	filter := func(documents []int32) (pass []bool, _ error) {
		for _, doc := range documents {
			pass = append(pass, doc%10 == 7)
		}
		return pass, nil
	}
	for round := range 50 {
		r := search.Request{Query: strings.Join(randomClauses(random), " "), Task: search.Tasks[round%len(search.Tasks)], K: 1 << 30}
		if r.Task == search.InContext {
			r.Query, r.Task = "//sec[about(., w3 w9)]", search.Focused
		}
		want := slices.DeleteFunc(mustSearch(t, searcher, r), func(r search.Result) bool { return !strings.HasSuffix(r.Document, "7") })
		r.K = 1 + random.IntN(30)
		r.Filter = filter
		want = want[:min(len(want), r.K)]
		if got := mustSearch(t, searcher, r); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, want %v", r, got, want)
		} else if r.Task != search.Thorough {
			continue
		} else if _, sampled, _ := mustSample(t, searcher, r); !slices.Equal(sampled, want) {
			t.Fatalf("%+v: the sample is %v, want %v", r, sampled, want)
		}
	}
}
