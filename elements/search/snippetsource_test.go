package search_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

// withoutIndex makes [search.Snippets] parse whole documents, as it does on a cluster.
type withoutIndex struct{ search.Collection }

func (withoutIndex) GetIndex() (*index.Index, error) {
	return nil, &search.UnsupportedError{Feature: "an index"}
}

func generateSections(random *rand.Rand, b *strings.Builder, depth int) {
	for range 2 + random.IntN([]int{3, 8, 150}[depth]) {
		if depth < 2 {
			b.WriteString("<sec>")
			generateSections(random, b, depth+1)
			b.WriteString("</sec>")
			continue
		}
		b.WriteString("<p>")
		for range 10 + random.IntN(60) {
			format := []string{"w%d ", "w%d ", "w%d ", "the w%d, ", "<b>w%d</b> ", "é&amp; w%d\r\n", "<![CDATA[<w%d>]]>", "w%d<br/>"}[random.IntN(8)]
			fmt.Fprintf(b, format, int(random.ExpFloat64()*400))
		}
		b.WriteString("</p>\n")
	}
}

func TestSnippetsFromFragmentsEqualThoseOfWholeDocuments(t *testing.T) {
	// The second is SGML, and the third has legacy markup after its root.
	for _, form := range []string{
		"<r><title>The title</title>%s</r>",
		"<DOC><DOCNO>d</DOCNO><TITLE>The title</TITLE><TEXT>%s</DOC>",
		`<!DOCTYPE r [<!ENTITY e "&#60;b/>">]><r><title>The title</title>&e;%s</r>`,
	} {
		random := rand.New(rand.NewPCG(8, 8))
		var sections strings.Builder
		for sections.Len() < 700<<10 {
			generateSections(random, &sections, 0)
		}
		dir := t.TempDir()
		collection := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(fmt.Sprintf(form, sections.String()))}
		if _, err := index.Build(t.Context(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
			t.Fatal(err)
		}
		ix, err := index.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer ix.Close()
		if fragments, err := ix.GetFragments(0); err != nil || fragments == nil || fragments.Len() < 8 {
			t.Fatalf("the document has too few fragments (error %v)", err)
		}
		searcher := search.New(ix)
		for _, text := range []string{"w900", "w1 w2", "w3 w50 w700", "//b[about(., w5)]", "w1200 w1300"} {
			query, err := search.ParseQuery(text, ix.Analyzer)
			if err != nil {
				t.Fatal(err)
			}
			results, err := searcher.SearchQuery(t.Context(), query, search.Options{Task: search.Thorough, K: 60})
			if err != nil || len(results) == 0 {
				t.Fatalf("%s: got %d results and the error %v", text, len(results), err)
			}
			results = append(results, search.Result{}) // a whole document, without a span
			results[len(results)-1].Document = results[0].Document
			actual, actualErr := search.Snippets(t.Context(), searcher, query, results)
			expected, expectedErr := search.Snippets(t.Context(), withoutIndex{searcher}, query, results)
			if actualErr != nil || expectedErr != nil {
				t.Fatal(actualErr, expectedErr)
			}
			for i := range results {
				if !reflect.DeepEqual(actual[i], expected[i]) || actual[i].DocumentTitle != "The title" {
					t.Errorf("%s in %s: got %+v, expected %+v", text, results[i].Path, actual[i], expected[i])
				}
			}
		}
	}
}
