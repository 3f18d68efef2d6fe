package search_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

func Example() {
	dir, _ := os.MkdirTemp("", "index")
	defer os.RemoveAll(dir)
	collection := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(
		`<book><title>Bees</title><p>Hives need shelter.</p><p>Lime trees yield honey.</p></book>`)}
	if _, err := index.Build(context.Background(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		log.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	results, err := search.New(ix).Search(context.Background(), search.Request{Query: "a lime tree"})
	fmt.Println(results[0].Path, results[0].Offset, results[0].Length, err)
	// Output: /book[1]/p[2] 23 23 <nil>
}

func (c *collection) searcher(t *testing.T) *search.Searcher {
	dir, settings := t.TempDir(), index.DefaultSettings()
	settings.MinWords = 0
	source := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(c.markup), Record: "doc"}
	if _, err := index.Build(t.Context(), dir, source, index.BuildOptions{Settings: settings}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

func randomClauses(random *rand.Rand) (clauses []string) {
	word := func() string { return fmt.Sprint("w", int(math.Exp(4.7*random.Float64()))) }
	for range 1 + random.IntN(6) {
		clause := word()
		if random.IntN(6) == 0 {
			clause = `"w1 ` + clause + `"`
		}
		clauses = append(clauses, append([]string{"+", "-"}, make([]string, 14)...)[random.IntN(16)]+clause)
	}
	return clauses
}

func mustParse(t *testing.T, s *search.Searcher, queryText string) search.Query {
	t.Helper()
	query, err := search.ParseQuery(queryText, s.Analyzer())
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func mustSearch(t *testing.T, s *search.Searcher, r search.Request) []search.Result {
	t.Helper()
	results, err := s.Search(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestModelsEqualBruteForce(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := randomCollection(random, []int{1, 5, 40, 150}[seed])
		searcher := c.searcher(t)
		for round := range 12 * len(search.Models()) {
			name, clauses := search.Models()[round%len(search.Models())], randomClauses(random)
			r := search.Request{Query: strings.Join(clauses, " "), Task: search.Thorough, K: []int{1, 5, 40, 9999}[random.IntN(4)]}
			r.Model, _ = search.ParseModel(name)
			units := c.units(nil)
			switch random.IntN(5) {
			case 0:
				r.Units = []string{"doc", "p"}
				units = c.units(r.Units)
			case 1:
				r.Task, units = search.WholeDocuments, c.roots()
			case 2:
				r.DocumentWeight = 0.3
			}
			want := c.score(name, clauses, units)
			if r.DocumentWeight > 0 {
				loose := slices.DeleteFunc(strings.Split(strings.ReplaceAll(strings.Join(clauses, ","), "+", ""), ","), func(c string) bool { return c[0] == '-' })
				whole := c.score(name, loose, c.roots())
				for u := range want {
					want[u] = 0.7*want[u] + 0.3*whole[u.root]
				}
			}
			checkRanking(t, searcher, r, want)
		}
	}
}

func checkRanking(t *testing.T, searcher *search.Searcher, r search.Request, want map[*element]float64) {
	t.Helper()
	byName := map[string]float64{}
	for e, score := range want {
		byName[e.doc+e.path] = score
	}
	best, got := slices.Sorted(maps.Values(want)), mustSearch(t, searcher, r)
	slices.Reverse(best)
	if len(got) != min(r.K, len(best)) {
		t.Fatalf("%+v: got %d results of %d matches", r, len(got), len(best))
	}
	parts, err := searcher.Explain(t.Context(), mustParse(t, searcher, r.Query), r.Options, got)
	if err != nil {
		t.Fatal(err)
	}
	for i, result := range got {
		explained := 0.0
		for _, part := range parts[i] {
			explained += part.Score
		}
		if own, ok := byName[result.Document+string(result.Path)]; !ok || !(math.Abs(own-result.Score)+math.Abs(best[i]-result.Score)+math.Abs(explained-result.Score) < 1e-9) {
			t.Fatalf("%+v: rank %d is %v with %v (explained as %v); it should score %v, and the rank %v", r, i+1, result.Item, result.Score, explained, own, best[i])
		}
	}
	if r.Exhaustive = true; !slices.Equal(got, mustSearch(t, searcher, r)) {
		t.Fatalf("%+v: pruning changes the results", r)
	}
}

func TestPruningSavesWorkAndChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1))
	searcher := randomCollection(random, 3000).searcher(t)
	var pruned, full int
	for round := range 900 {
		r := search.Request{Query: strings.Join(randomClauses(random), " "), K: []int{1, 10, 200}[random.IntN(3)]}
		r.Model, _ = search.ParseModel(search.Models()[round%len(search.Models())])
		got, work, err := searcher.Rank(r)
		r.Exhaustive = true
		want, fullWork, _ := searcher.Rank(r)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v: pruning changes the results (%v)", r, err)
		}
		if r.Model.String() == "bm25" {
			pruned, full = pruned+work.Decoded, full+fullWork.Decoded
		}
	}
	if 10*pruned > 7*full {
		t.Errorf("BM25 decoded %d postings with pruning, and %d without", pruned, full)
	}
}

func TestTasksFollowFromTheThoroughRanking(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 1))
	searcher := randomCollection(random, 100).searcher(t)
	for range 60 {
		r := search.Request{Query: strings.Join(randomClauses(random), " "), Task: search.Thorough, K: 1 << 30}
		thorough := mustSearch(t, searcher, r)
		r.K = 1 + random.IntN(150)
		for _, r.Task = range []search.Task{search.Focused, search.InContext, search.BestEntry} {
			var want []search.Result
			for _, next := range thorough {
				if len(want) < r.K && !slices.ContainsFunc(want, func(kept search.Result) bool {
					return kept.Document == next.Document && (r.Task == search.BestEntry || kept.Path.Contains(next.Path) || next.Path.Contains(kept.Path))
				}) {
					want = append(want, next)
				}
			}
			if focused := slices.Clone(want); r.Task == search.InContext {
				rank := func(a search.Result) int {
					return slices.IndexFunc(focused, func(b search.Result) bool { return a.Document == b.Document })
				}
				slices.SortFunc(want, func(a, b search.Result) int { return 1e6*(rank(a)-rank(b)) + a.Offset - b.Offset })
			}
			if got := mustSearch(t, searcher, r); !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, want %v", r, got, want)
			}
		}
	}
}

// A strict NEXI query adds the scores of its clauses, each among the elements of its tag.
func TestNEXIEqualsBruteForce(t *testing.T) {
	c := randomCollection(rand.New(rand.NewPCG(11, 1)), 80)
	titles, secs := c.score("bm25", []string{"w2"}, c.units([]string{"title"})), c.score("bm25", []string{"w9", "w20"}, c.units([]string{"sec"}))
	want := map[string]float64{}
	for sec, score := range secs {
		for title, above := range titles {
			if title.root == sec.root {
				want[sec.doc+sec.path] = max(want[sec.doc+sec.path], score+above)
			}
		}
	}
	got := mustSearch(t, c.searcher(t), search.Request{Query: "//doc[about(.//title, w2)]//sec[about(., w9 w20)]", Task: search.Thorough, K: 9999})
	if len(got) != len(want) || len(got) < 10 {
		t.Fatalf("got %d results, want %d", len(got), len(want))
	}
	for _, r := range got {
		if math.Abs(r.Score-want[r.Document+string(r.Path)]) > 1e-9 {
			t.Errorf("%v scores %v, want %v", r.Item, r.Score, want[r.Document+string(r.Path)])
		}
	}
}
