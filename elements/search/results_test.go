package search_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

func TestResultsOutliveLaterSearchesAndTheIndex(t *testing.T) {
	var sections strings.Builder
	generateSections(rand.New(rand.NewPCG(9, 9)), &sections, 1)
	dir := t.TempDir()
	collection := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader("<r>" + sections.String() + "</r>")}
	if _, err := index.Build(t.Context(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	searcher := search.New(ix)
	var buffer search.ResultBuffer
	var kept, expected []search.Result
	for _, text := range []string{"w1 w2", "w3", "absent", "w4 w5 w6"} {
		owned, ownedErr := searcher.Search(t.Context(), search.Request{Query: text})
		buffered, bufferedErr := searcher.Search(t.Context(), search.Request{Query: text, Options: search.Options{Buffer: &buffer}})
		if ownedErr != nil || bufferedErr != nil {
			t.Fatal(ownedErr, bufferedErr)
		}
		kept = append(kept, owned...)
		for _, r := range buffered {
			r.Document, r.Path = strings.Clone(r.Document), r.Path.Child("copy", 1).Parent()
			expected = append(expected, r)
		}
	}
	if err := ix.Close(); err != nil || len(kept) < 10 || !slices.Equal(kept, expected) {
		t.Errorf("got %v and the error %v, expected %v", kept, err, expected)
	}
}
