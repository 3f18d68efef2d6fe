package opensearch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/testenv"
)

func TestKeepsTheOnlyCopyOfADocument(t *testing.T) {
	url, name := testenv.Engine(t)
	cluster, opts := connect(t, url), options(name)
	opts.Shards = 1
	loadEdition := func(label, markup string) (notes string) {
		opts.Edition = label
		return fmt.Sprint(must(cluster.Load(t.Context(), records(markup), opts))(t).Warnings)
	}
	const original, edited, added = "<doc id='x'>bees</doc>", "<doc id='x'>wasps</doc>", "<doc id='y'>wax</doc>"
	loadEdition("a", original)
	loadEdition("b", edited+added)
	loadEdition("c", added+edited+"<doc id='z'>hives</doc>")
	if notes := loadEdition("d", added); !strings.Contains(notes, "lacks or changes: "+name+"@a.") {
		t.Errorf("the notes are %q", notes)
	}
	expectIndexes(t, url, name, "a", "c", "d")
	kept := must(cluster.Open(t.Context(), name+"@a"))(t)
	if doc := must(kept.Document(t.Context(), "x"))(t); doc.Text != "bees" {
		t.Errorf("the kept edition has the text %q", doc.Text)
	}
	_, err := cluster.Open(t.Context(), name+"@b")
	expectError(t, err, "no complete edition")
	opts.DiscardPrevious = true
	loadEdition("e", added)
	expectIndexes(t, url, name, "d", "e")
}
