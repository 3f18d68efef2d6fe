package docs_test

import (
	"maps"
	"testing"

	"github.com/xrel/xrel/elements/docs"
)

func TestLinksYieldsFirstHrefOfEachElement(t *testing.T) {
	const markup = `<a title="href='no'"><b xlink:href="1&amp;2" href="second"/><c HREF = 'x"y'></c><d nohref="no" a:b:href="no" ref="no"/><e href=""/></a>`
	expected := map[int]string{1: "1&2", 2: `x"y`, 4: ""}
	var parser docs.Parser
	for _, isLenient := range []bool{false, true, false} {
		if _, err := parser.Parse(docs.Markup{Text: markup, Lenient: isLenient}); err != nil {
			t.Fatal(err)
		}
		if actual := maps.Collect(parser.Links()); !maps.Equal(actual, expected) {
			t.Errorf("with Lenient %v: got %v, expected %v", isLenient, actual, expected)
		}
	}
}
