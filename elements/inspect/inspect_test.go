package inspect_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/inspect"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func openIndex(ctx context.Context) (ix *index.Index, cleanUp func()) {
	directory := must(os.MkdirTemp("", "index"))
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(
		`<all><doc id="a"><title>Bees</title><p>The hive has bees</p></doc><doc id="b"><p>Wax bee</p></doc></all>`)}
	must(index.Build(ctx, directory, source, index.BuildOptions{Settings: index.DefaultSettings()}))
	ix = must(index.Open(directory))
	return ix, func() { ix.Close(); os.RemoveAll(directory) }
}

func Example() {
	ctx := context.Background()
	ix, cleanUp := openIndex(ctx)
	defer cleanUp()
	result, err := inspect.ReadIndex(ctx, ix, inspect.Options{Terms: []string{"the bees"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range result.Terms {
		fmt.Println(term.Stem, term.IsStopword, term.Occurrences, term.Postings)
	}
	// Output:
	// the true 0 []
	// bee false 3 [{a 3 [0 2]} {b 2 [1]}]
}

func TestDocumentsMatchesAndTags(t *testing.T) {
	ix, cleanUp := openIndex(t.Context())
	defer cleanUp()
	result := must(inspect.ReadIndex(t.Context(), ix, inspect.Options{Document: "b", Verify: true}))
	if result.Document.Text != "Wax bee" || result.Document.TokenCount != 2 || len(result.Warnings) != 1 {
		t.Errorf("document = %+v, warnings = %v", result.Document, result.Warnings)
	}
	if !slices.ContainsFunc(result.Tags, func(tag inspect.Tag) bool { return tag.Name == "title" && tag.Field == "title" && tag.Elements == 1 }) {
		t.Errorf("tags = %+v, expected one title element in the field title", result.Tags)
	}

	paragraphs := []inspect.Match{
		{Document: "a", Path: "/doc[1]/p[1]", Offset: 4, Length: 17, Text: "The hive has bees"},
		{Document: "b", Path: "/doc[1]/p[1]", Length: 7, Text: "Wax bee"},
	}
	for id, expected := range map[string][]inspect.Match{"": paragraphs, "a": paragraphs[:1], "b": paragraphs[1:]} {
		matches := must(inspect.ReadIndex(t.Context(), ix, inspect.Options{Document: id, XPath: must(docs.CompileXPath("//p"))})).Matches
		if !reflect.DeepEqual(matches, expected) {
			t.Errorf("document %q: matches = %+v, expected %+v", id, matches, expected)
		}
	}
	if _, err := inspect.ReadIndex(t.Context(), ix, inspect.Options{Document: "z"}); !errors.Is(err, elements.ErrNotFound) {
		t.Errorf("error = %v, expected ErrNotFound", err)
	}
}
