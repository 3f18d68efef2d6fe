package index_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
)

func open(t *testing.T, markup string) *index.Index {
	t.Helper()
	dir, _ := build(t, markup)
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	return ix
}

// randomContent has subtrees of all sizes, and gaps of text of all sizes between the tags.
func randomContent(random *rand.Rand, depth int) (markup string) {
	for range random.IntN(7 - depth) {
		tag := fmt.Sprint("t", random.IntN(1+random.IntN(50)))
		markup += strings.Repeat([]string{"\n", "wörd ", "the "}[random.IntN(3)], random.IntN(1+random.IntN(12)))
		markup += "<" + tag + ">" + randomContent(random, depth+1) + "</" + tag + ">"
	}
	return markup + strings.Repeat("end ", random.IntN(5))
}

func TestLocateAgreesWithTheParser(t *testing.T) {
	random, markup := rand.New(rand.NewPCG(3, 3)), ""
	for doc := range 200 {
		markup += fmt.Sprintf("<r id='%d'>%s</r>", doc, randomContent(random, 0))
	}
	ix := open(t, "<all>"+markup+"</all>")
	var tree index.Tree
	for _, number := range random.Perm(ix.Documents) {
		doc, err := ix.Parse(new(docs.Parser), number)
		if err != nil {
			t.Fatal(err)
		}
		var places []int32
		var got, want []string
		for range 1 + random.IntN(8) {
			places = append(places, random.Int32N(int32(len(doc.Elements))))
		}
		slices.Sort(places)
		for _, at := range places {
			want = append(want, fmt.Sprint(number, doc.Path(int(at)), doc.Elements[at].Span(), doc.Elements[at].Tag))
		}
		err = ix.Locate(&tree, number, places, func(int) {
			at := len(tree.Elements) - 1
			got = append(got, tree.ID+fmt.Sprint(tree.Path(at), tree.Elements[at].Span(), ix.Tags[tree.TagIDs[at]].Name))
		})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
		if ix.Locate(&tree, number, []int32{int32(len(doc.Elements))}, func(int) {}) == nil {
			t.Fatal("an element after the last was found")
		}
	}
}

func TestDeepNestingKeepsTheIndexSmall(t *testing.T) {
	const depth, chains = 300, 20
	markup := "<r id='1'>" + strings.Repeat(strings.Repeat("<sec>"+strings.Repeat("common ", 10), depth)+"rare rare rare rare rare"+strings.Repeat("</sec>", depth), chains) + "</r>"
	ix := open(t, markup)
	units, _ := ix.DefaultUnits()
	term, _ := ix.Term("rare")
	list, err := ix.Postings(term, units)
	if err != nil || units.HasList(term) || list.Units != depth*chains+1 || list.Total != 5*(depth+1)*chains {
		t.Errorf("got %+v and %v; the list is stored: %v", list.ListStats, err, units.HasList(term))
	}
}

func TestAnOlderFormatIsRefused(t *testing.T) {
	dir, file := build(t, "<r id='1'>word</r>")
	binary.LittleEndian.PutUint32(file[len(file)-12:], 1)
	if err := os.WriteFile(filepath.Join(dir, index.FileName), file, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := index.Open(dir); !errors.Is(err, index.ErrOlderFormat) {
		t.Errorf("got %v", err)
	}
}
