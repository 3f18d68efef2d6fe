package contexts

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/search"
)

// elsewhere is an engine that is not the embedded one.
type elsewhere struct{ search.Collection }

func (elsewhere) GetTermStatistics(context.Context, string) (search.TermStatistics, error) {
	return search.TermStatistics{}, &search.UnsupportedError{Feature: "reading term statistics"}
}

func TestLabelsChooseTheirConceptsOnAnyEngine(t *testing.T) {
	dir, things := t.TempDir(), []string{"annual permit", "garage", "penalty", "bicycle", "station"}
	for i := range 1 << len(things) {
		text := "<p>Parking is here.</p>"
		for bit, thing := range things {
			if i>>bit&1 == 1 && (bit < 4 || i&1 == 1) { // only those with a permit have a station
				text += "<p>We have the " + thing + ".</p>"
			}
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".xml")), []byte("<a>"+text+"<p>So is parking.</p></a>"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	if _, err := index.Build(t.Context(), folder, docs.Collection{Paths: []string{dir}}, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	for _, c := range []search.Collection{search.New(ix), elsewhere{search.New(ix)}} {
		// Four free terms make 16 concepts, and the station halves the 8 with a permit.
		for limit, want := range map[int]int{30: 24, 10: 8} {
			l, err := Build(t.Context(), c, search.Request{Query: "parking", Task: search.WholeDocuments}, Options{Concepts: limit, MinSupport: 1})
			if err != nil || l.Len() > limit || l.Len() < want {
				t.Fatalf("%d concepts of %v at a limit of %d: %v", l.Len(), l.Attributes, limit, err)
			}
			d := l.Diagram()
			for node, n := range d.Nodes {
				label := d.NameNode(node)
				var chosen []int
				for object, r := range l.Results {
					if !slices.ContainsFunc(label, func(term string) bool { return !r.Has(terms.Key(term, ix.Analyzer)) }) {
						chosen = append(chosen, object)
					}
				}
				if !slices.Equal(chosen, n.Extent) || slices.Contains(label, "station") && slices.Contains(label, "annual permit") {
					t.Errorf("%v chooses %v, for the extent %v", label, chosen, n.Extent)
				}
			}
		}
	}
}
