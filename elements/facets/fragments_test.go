package facets_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/index"
)

func TestValuesOfLargeDocumentsEqualGeneratedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	var markup strings.Builder
	var expected []map[string]map[string]bool // by document and field
	for doc, speechCount := range []int{6000, 3, 0, 9000} {
		values := map[string]map[string]bool{"who": {}, "//sp/who": {}, "//who/@n": {}, "act/note": {}, "/r/@id": {fmt.Sprint(doc): true}, "@id": {fmt.Sprint(doc): true}}
		values["//@n"] = values["//who/@n"]
		fmt.Fprintf(&markup, "<r id='%d'><act>", doc)
		for speech := range speechCount {
			markup.WriteString("<sp><l>one line &amp; <i>another</i></l><!-- <who>nobody</who> -->")
			if random.IntN(1500) == 0 || speech == 1 {
				fmt.Fprintf(&markup, "<who n = '%d'>first <i>%[1]d</i></who>", speech)
				values["//who/@n"][fmt.Sprint(speech)], values["who"][fmt.Sprint("first ", speech)], values["//sp/who"][fmt.Sprint("first ", speech)] = true, true, true
			}
			markup.WriteString("</sp>\n")
			if speech == 4000 { // an element of several fragments
				markup.WriteString("<who>outside</who></act><act><note>" + strings.Repeat("<l>long</l>", 15000) + "</note>")
				values["who"]["outside"], values["act/note"][strings.TrimSpace(strings.Repeat("long ", 15000))] = true, true
			}
		}
		markup.WriteString("</act></r>")
		expected = append(expected, values)
	}
	dir := t.TempDir()
	collection := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader("<all>" + markup.String() + "</all>"), Record: "r"}
	if _, err := index.Build(t.Context(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	for name := range expected[0] {
		field, err := facets.NewField(ix, name)
		if err != nil {
			t.Fatal(err)
		}
		actual, err := field.Values([]int32{0, 1, 2, 3})
		if err != nil {
			t.Fatal(err)
		}
		for doc := range actual {
			if expected := slices.Sorted(maps.Keys(expected[doc][name])); !slices.Equal(actual[doc], expected) {
				t.Errorf("%s of document %d: got %.40q, expected %.40q", name, doc, actual[doc], expected)
			}
		}
	}
}
