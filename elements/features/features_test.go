package features_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
)

// open indexes some <doc> elements, and returns a function that removes the index.
func open(markup string) (*search.Searcher, func()) {
	dir, _ := os.MkdirTemp("", "index")
	collection := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader("<all>" + markup + "</all>")}
	if _, err := index.Build(context.Background(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		log.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	return search.New(ix), func() { ix.Close(); os.RemoveAll(dir) }
}

func Example() {
	searcher, remove := open(`<doc id="a"><title>Honey</title><p>Lime trees yield honey.</p></doc>`)
	defer remove()
	x, err := features.New(context.Background(), searcher, features.Definition{Features: []string{"length", "coverage"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	// A model usually comes from learn.ReadModel, and its features from DefinitionOf.
	reranker, err := x.Reranker(&learn.Model{Width: 2, Weights: []float64{-1, 10}})
	if err != nil {
		log.Fatal(err)
	}
	query, err := search.ParseQuery("lime honey", searcher.Analyzer())
	if err != nil {
		log.Fatal(err)
	}
	results, err := reranker.Search(context.Background(), query, search.Thorough, 2)
	fmt.Println(results[0].Path, results[0].Score, results[1].Path, results[1].Score, err)
	// Output: /doc[1]/p[1] 6 /doc[1] 5 <nil>
}

// The links to a say "bee hive" and "bee"; a link to itself or to another site does not count.
const linked = `<doc id="a"><p>honey <a href="a.xml">comb</a></p></doc><doc id="empty"/>
<doc id="b"><p><a href="a.xml">bee hive</a> wax <a href="http://example.org/a.xml">bee</a></p></doc>
<doc id="c"><p><a href="a">bee</a> smoke veil glove suit tool</p></doc>`

func TestValuesByHand(t *testing.T) {
	searcher, remove := open(linked)
	defer remove()
	// Bee is in 2 of the 4 documents, 3 times; hive and honey once each, of 12 words.
	bee, hive := math.Log(2), math.Log(4)
	bm25 := func(df, f float64) float64 { return math.Log(1+(4-df+0.5)/(df+0.5)) * f * 2.2 / (f + 1.2) }
	inLinks, inBody := 1/(0.25+0.75*3/0.75), 1/(0.25+0.75*2/3.0)
	want := map[string]float64{
		"query-length": 4, "cost": 4, "idf-min": bee, "idf-max": hive, "idf-mean": (bee + 2*hive) / 3,
		"idf-sd": (hive - bee) * math.Sqrt2 / 3, "scq": (1+math.Log(3))*math.Log(3) + 2*math.Log(5), "scq-max": (1 + math.Log(3)) * math.Log(3),
		"clarity": (math.Log2(1) + 2*math.Log2(3)) / 4, "inlinks": 2, "length(scale=sample)": 0,
		"bm25(field=anchor)": bm25(2, 2*inLinks) + bm25(1, inLinks),
		"bm25f":              bm25(1, inBody),
		"bm25f(anchor=3)":    bm25(2, 6*inLinks) + bm25(1, 3*inLinks) + bm25(1, inBody),
	}
	names := slices.Sorted(maps.Keys(want))
	x, err := features.New(t.Context(), searcher, features.Definition{Features: names, Sample: features.Sampling{Documents: true}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := x.Extract(t.Context(), search.Query{Clauses: search.ParseClauses("bee hive honey unheard", searcher.Analyzer())})
	if err != nil || len(rows.Units) != 3 {
		t.Fatalf("the sample is %v (%v)", rows, err)
	}
	for i, name := range names {
		if got := rows.Row(0)[i]; !(math.Abs(got-want[name]) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, got, want[name])
		}
	}
	model, _ := search.ParseModel("bm25f(anchor=3)")
	results, err := searcher.Search(t.Context(), search.Request{Query: `"bee hive"`, Model: model, Task: search.WholeDocuments})
	if err != nil || len(results) != 2 || results[0].Document != "a" || math.Abs(results[0].Score-bm25(1, 3*inLinks)) > 1e-12 {
		t.Errorf("the phrase finds %v (%v)", results, err)
	}
}

func FuzzFeature(f *testing.F) {
	searcher, remove := open(linked)
	f.Cleanup(remove)
	for _, kind := range features.Kinds() {
		f.Add(kind, `bee "bee hive" -wax unheard`)
		f.Add(kind+"(field=anchor|body,of=document,scale=sample)", "+honey bee")
		f.Add(kind+"(field=title,of=parent)", "bee the")
	}
	f.Fuzz(func(t *testing.T, feature, query string) {
		x, err := features.New(t.Context(), searcher, features.Definition{Features: []string{feature}}, nil)
		if err != nil {
			return
		}
		d, err := features.DefinitionOf(&learn.Model{Schema: x.Schema()})
		if err != nil || !slices.Equal(d.Features, x.Features) {
			t.Fatalf("%q is stored as %q (%v)", x.Features, d.Features, err)
		}
		if rows, err := x.Extract(t.Context(), search.Query{Clauses: search.ParseClauses(query, searcher.Analyzer())}); err == nil && slices.ContainsFunc(rows.Values, func(v float64) bool { return v-v != 0 }) {
			t.Fatalf("%s of %q is %v", feature, query, rows.Values)
		}
	})
}
