package index_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
)

type checkingSink struct{ numbers []int }

func (s *checkingSink) Flush() error { return nil }

func (s *checkingSink) Add(doc *index.Analysed) error {
	s.numbers = append(s.numbers, doc.Number)
	want := []index.Word{{Term: "bee", Gap: index.BlockEdge, Field: 1}, {Term: "w" + doc.ID, Gap: index.BlockEdge}, {Term: "hive", Gap: index.ManyStopwords}}
	if !slices.Equal(doc.Words, want) || doc.ID != fmt.Sprint(doc.Number) || len(doc.Units) != 3 || doc.Units[2] != (index.Unit{Start: 1, End: 3, Element: 2}) {
		return fmt.Errorf("document %d, %s, has the words %v and the units %v", doc.Number, doc.ID, doc.Words, doc.Units)
	}
	return nil
}

// The memory is so small that the workers forget their words after every batch.
func TestAnalyseGivesEachDocumentOnce(t *testing.T) {
	const count = 20_000
	var markup strings.Builder
	for doc := range count {
		fmt.Fprintf(&markup, `<doc id="%d"><title>Bees</title><p>w%[1]d of the hives</p></doc>`, doc)
	}
	c := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(markup.String()), Record: "doc"}
	var a, b checkingSink
	opts := index.BuildOptions{Settings: index.DefaultSettings(), Memory: 1 << 16}
	if _, err := index.Analyse(t.Context(), c, opts, func(*docs.Layout) error { return nil }, []index.Sink{&a, &b}); err != nil {
		t.Fatal(err)
	}
	if all := slices.Sorted(slices.Values(append(a.numbers, b.numbers...))); len(all) != count || len(slices.Compact(all)) != count {
		t.Errorf("the sinks got %d documents, or some twice", len(all))
	}
}
