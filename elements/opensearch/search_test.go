package opensearch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/testenv"
)

func Example() {
	ctx := context.Background()
	cluster, err := opensearch.Connect(opensearch.Config{URLs: []string{"https://search.example.org:9200"}})
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()
	opts := opensearch.LoadOptions{Name: "articles", BuildOptions: index.BuildOptions{Settings: index.DefaultSettings()}}
	if _, err := cluster.Load(ctx, docs.Collection{Paths: []string{"articles/"}}, opts); err != nil {
		log.Fatal(err)
	}
	ix, err := cluster.Open(ctx, "articles")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ix.Search(ctx, search.Request{Query: `sourdough "rye flour"`}))
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func expectError(t *testing.T, err error, want string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should say %q", err, want)
	}
}

func connect(t *testing.T, urls ...string) *opensearch.Cluster {
	cluster := must(opensearch.Connect(opensearch.Config{URLs: urls, Patience: 10 * time.Second}))(t)
	t.Cleanup(func() { cluster.Close() })
	return cluster
}

func records(markup string) docs.Collection {
	return docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader("<all>" + markup + "</all>"), Record: "doc"}
}

func options(name string) opensearch.LoadOptions {
	settings := index.DefaultSettings()
	settings.MinWords, settings.Layout.Inline = 3, []string{"b"}
	settings.Fields = append(settings.Fields, index.Field{Name: "bold", Tags: []string{"b"}})
	return opensearch.LoadOptions{Name: name, Shards: 3, BuildOptions: index.BuildOptions{Settings: settings}}
}

func embedded(t *testing.T, markup string, opts opensearch.LoadOptions) *search.Searcher {
	dir := t.TempDir()
	must(index.Build(t.Context(), dir, records(markup), opts.BuildOptions))(t)
	ix := must(index.Open(dir))(t)
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

// randomWords has stop words, and a ligature that folds to several words in one term.
func randomWords(random *rand.Rand, n int) string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprint("w", int(math.Exp(3.5*random.Float64())))
		if odd := random.IntN(30); odd < 7 {
			all[i] = []string{"the", "of", "the", "of", "the", "Cafés", "\ufdfa"}[odd]
		}
	}
	return strings.Join(all, " ")
}

func randomDocuments(random *rand.Rand, from, to int) string {
	var b strings.Builder
	some := func(most int) string { return randomWords(random, random.IntN(most)) }
	for doc := from; doc < to; doc++ {
		fmt.Fprintf(&b, `<doc id="d/%d é"><title>%s</title>`, doc, some(5))
		for range random.IntN(4) {
			fmt.Fprintf(&b, "<sec><st>%s</st>", some(3))
			for range random.IntN(4) {
				fmt.Fprintf(&b, "<p>%s <b>%s</b> %s</p>", some(15), some(3), some(15))
			}
			b.WriteString("</sec>")
		}
		b.WriteString("</doc>\n")
	}
	return b.String()
}

func randomQuery(random *rand.Rand) (query string) {
	for range 1 + random.IntN(5) {
		clause := randomWords(random, 1)
		if random.IntN(3) == 0 {
			clause = `"` + []string{"w1 ", "w2 the ", "w1 of the ", "w1 w1 "}[random.IntN(4)] + clause + `"`
		}
		query += append([]string{"+", "-"}, make([]string, 8)...)[random.IntN(10)] + clause + " "
	}
	return query
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 2e-6*(1+math.Abs(a)) }

// expectSame compares two rankings. The cluster's scores have 24 bits, so results that
// differ by less may change places; it reports whether none did.
func expectSame(t *testing.T, r search.Request, ours, theirs search.Engine) (results int, inOrder bool) {
	t.Helper()
	got, want := must(ours.Search(t.Context(), r))(t), must(theirs.Search(t.Context(), r))(t)
	scores := map[elements.Item]float64{}
	for _, w := range want {
		scores[w.Item] = w.Score
	}
	if len(got) != len(want) {
		t.Fatalf("%+v: %d results, not %d", r, len(got), len(want))
	}
	inOrder = true
	for i, g := range got {
		score, isWanted := scores[g.Item]
		if isWanted && !isClose(g.Score, score) || r.Task != search.InContext && !isClose(g.Score, want[i].Score) || !isWanted && len(want) < r.K {
			t.Fatalf("%+v: result %d is %v at %v, not %v at %v", r, i+1, g.Item, g.Score, want[i].Item, want[i].Score)
		}
		delete(scores, g.Item)
		inOrder = inOrder && g.Item == want[i].Item
	}
	return len(got), inOrder
}

func TestRanksAsTheEmbeddedIndexDoes(t *testing.T) {
	url, name := testenv.Engine(t)
	random, cluster := rand.New(rand.NewPCG(1, 2)), connect(t, url)
	markup := randomDocuments(random, 0, 150)
	models := []string{"bm25", "bm25(k1=0.6,b=0.2)", "dirichlet(mu=50)", "dirichlet", "jm(lambda=0.3)", "bm25f", "bm25f(title=4,bold=0,b.title=0.3,b=1)"}
	for i, tags := range [][]string{nil, {"sec", "p", "b"}} {
		opts := options(fmt.Sprint(name, i))
		opts.UnitTags = tags
		loaded := must(cluster.Load(t.Context(), records(markup), opts))(t)
		ours, theirs := must(cluster.Open(t.Context(), opts.Name))(t), embedded(t, markup, opts)
		if loaded.Terms = theirs.Index().Terms; loaded.Summary != theirs.Index().Summary {
			t.Errorf("the summary is %+v, not %+v", loaded.Summary, theirs.Index().Summary)
		}
		const queries = 70
		answered, inOrder := 0, 0
		for n := range queries {
			r := search.Request{Query: randomQuery(random), Task: search.Tasks[n%5], K: []int{3, 40, 5000}[n%3], Model: must(search.ParseModel(models[n%7]))(t)}
			if tags != nil && n%2 == 0 && r.Task != search.WholeDocuments {
				r.Units = tags[1:]
			}
			r.Fields = [][]string{nil, {"title"}, nil, {"body", "bold"}}[n/2%4]
			results, same := expectSame(t, r, ours, theirs)
			if answered += min(1, results); same {
				inOrder++
			}
		}
		if answered < queries*2/3 || inOrder < queries*9/10 {
			t.Errorf("of %d queries, %d had results and %d had them in the very same order", queries, answered, inOrder)
		}
		for _, id := range []string{"d/0 é", "d/149 é"} {
			if got, want := must(search.Fetch(t.Context(), ours, id))(t), must(search.Fetch(t.Context(), theirs, id))(t); !reflect.DeepEqual(got, want) {
				t.Errorf("the document is %+v, not %+v", got, want)
			}
		}
		if _, err := ours.Document(t.Context(), "d/150 é"); !errors.Is(err, elements.ErrNotFound) {
			t.Errorf("a document that is not there gives %v", err)
		}
	}
}

func TestRanksPastTheWindow(t *testing.T) {
	url, name := testenv.Engine(t)
	var markup strings.Builder
	for doc := range 120 {
		fmt.Fprintf(&markup, `<doc id="%d">`, doc)
		for p := range 100 {
			fmt.Fprintf(&markup, "<p>bee hive wax %s</p>", strings.Repeat("comb ", (doc+p)%3))
		}
		markup.WriteString("</doc>")
	}
	cluster := connect(t, url)
	must(cluster.Load(t.Context(), records(markup.String()), options(name)))(t)
	ours, theirs := must(cluster.Open(t.Context(), name))(t), embedded(t, markup.String(), options(name))
	// Nearly all scores tie, also across the edge of a page.
	for _, r := range []search.Request{{Query: "bee", Task: search.Thorough, K: 50_000}, {Query: "bee", Task: search.Focused, K: 11_000, Model: must(search.ParseModel("jm"))(t)}} {
		if results, inOrder := expectSame(t, r, ours, theirs); results <= 10_000 || !inOrder {
			t.Errorf("%s: %d results; in order: %v", r.Task, results, inOrder)
		}
	}
}
