package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/testenv"
)

// records makes documents of random words, and counts each word.
func records(n int) (markup string, counts map[string]int) {
	random, counts := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	var b strings.Builder
	for doc := range n {
		fmt.Fprintf(&b, "<r id='%d'>", doc)
		for range 3 {
			b.WriteString("<p>")
			for range 40 {
				word := "w" + strconv.Itoa(int(random.ExpFloat64()*300))
				b.WriteString(word + " ")
				counts[word]++
			}
			b.WriteString("</p>")
		}
		b.WriteString("</r>\n")
	}
	return "<all>" + b.String() + "</all>", counts
}

func build(t *testing.T, markup string) (dir string, file []byte) {
	t.Helper()
	dir = t.TempDir()
	c := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(markup), Record: "r"}
	if _, err := index.Build(t.Context(), dir, c, index.BuildOptions{Settings: index.DefaultSettings(), Memory: index.MinMemory}); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(filepath.Join(dir, index.FileName))
	if err != nil {
		t.Fatal(err)
	}
	return dir, file
}

func TestManyBatchesMerge(t *testing.T) {
	markup, counts := records(8000) // a dozen batches
	dir, file := build(t, markup)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if _, again := build(t, markup); !bytes.Equal(file, again) {
		t.Error("another number of cores gave other bytes")
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	if ix.Terms != len(counts) || ix.Tokens != 8000*120 || ix.Summary.Units != 8000*4 {
		t.Errorf("got %+v", ix.Summary)
	}
	all := strings.Fields(strings.NewReplacer("<p>", " ", "</p>", " ").Replace(markup))
	all = slices.DeleteFunc(all, func(word string) bool { return word[0] != 'w' })
	units, _ := ix.DefaultUnits()
	for word, count := range counts {
		term, _ := ix.Term(word)
		positions, _, _ := ix.Positions(term)
		list, err := ix.Postings(term, units)
		if len(positions) != count || list.Total != 2*count || slices.ContainsFunc(positions, func(at uint32) bool { return all[at] != word }) {
			t.Fatalf("%s occurs %d times; got %d positions, %+v and %v", word, count, len(positions), list.ListStats, err)
		}
	}
	if doc, err := ix.Document(t.Context(), "7999"); err != nil || !slices.Equal(strings.Fields(doc.Text), all[len(all)-120:]) {
		t.Errorf("the last document is wrong: %v", err)
	}
	if _, err := ix.Document(t.Context(), "8000"); !errors.Is(err, elements.ErrNotFound) {
		t.Errorf("got %v for an absent document", err)
	}
}

// readAll returns all that the index says about some terms and documents.
func readAll(t *testing.T, dir string) (string, error) {
	ix, err := index.Open(dir)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	units, err := ix.DefaultUnits()
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for i := 0; i < 600; i += 37 {
		term, err1 := ix.Term(fmt.Sprint("w", i))
		list, err2 := ix.Postings(term, units)
		doc, err3 := ix.Document(t.Context(), fmt.Sprint(i))
		var tree index.Tree
		if err := errors.Join(err1, err2, err3, ix.ReadTree(&tree, i)); err != nil {
			return "", err
		}
		holders, counts := list.All()
		fmt.Fprint(&b, holders, counts, doc.Text, tree.Elements)
	}
	return b.String(), nil
}

func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	markup, _ := records(1000)
	dir, file := build(t, markup)
	want, err := readAll(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	random, noticed := rand.New(rand.NewPCG(2, 2)), 0
	for round := range 150 {
		damaged := slices.Clone(file)
		switch at := random.IntN(len(file)); {
		case round < 60:
			damaged[len(file)-1-round] ^= 0x10
		case round%5 == 0:
			damaged = damaged[:at]
		default:
			damaged[at] ^= 1 << random.IntN(8)
		}
		if err := os.WriteFile(filepath.Join(dir, index.FileName), damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := readAll(t, dir); errors.Is(err, index.ErrDamaged) || err != nil && strings.Contains(err.Error(), "format version") {
			noticed++
		} else if got != want {
			t.Fatalf("round %d: got other results, and the error %v", round, err)
		}
	}
	if noticed < 100 {
		t.Errorf("only %d kinds of damage were noticed", noticed)
	}
}

func TestListsReadBack(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.Int32Range(0, rapid.SampledFrom([]int32{400, index.MaxUnits - 1}).Draw(t, "range")), rapid.Uint32Range(1, 1<<27), 0, 300).Draw(t, "postings")
		var asked []int32
		for unit := range want {
			asked = append(asked, unit, unit+1)
		}
		asked = slices.Compact(slices.Sorted(slices.Values(append(asked, 0))))
		var w index.ListWriter
		for _, unit := range asked {
			if want[unit] > 0 {
				w.Add(unit, want[unit], 1<<28)
			}
		}
		list, probed := w.List(), make([]uint32, len(asked))
		list.Probe(asked, probed)
		units, counts := list.All()
		for i, unit := range asked {
			if at, ok := slices.BinarySearch(units, unit); probed[i] != want[unit] || ok != (want[unit] > 0) || ok && counts[at] != want[unit] {
				t.Fatalf("unit %d: probed %d, want %d", unit, probed[i], want[unit])
			}
		}
	})
}

// The lengths are those that INEX's assessment tool recorded in the 2010 qrels.
func TestWikipediaLengths(t *testing.T) {
	qrels, err := os.ReadFile(testenv.Data(t, "inex2010/inex2010.qrels"))
	if err != nil {
		t.Fatal(err)
	}
	lengths := map[string]string{}
	for line := range strings.Lines(string(qrels)) {
		lengths[strings.Fields(line)[2]] = strings.Fields(line)[4]
	}
	dir, c := t.TempDir(), docs.Collection{Paths: []string{testenv.Data(t, "wikipedia2009")}}
	if _, err := index.Build(t.Context(), dir, c, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	held, same := 0, 0
	for id, length := range lengths {
		if doc, err := ix.Document(t.Context(), id); err == nil {
			if held++; fmt.Sprint(doc.Elements[0].Length) == length {
				same++
			}
		}
	}
	t.Logf("%d of %d lengths agree", same, held)
	if ix.Documents != 9804 || held != 683 || same < 669 {
		t.Errorf("of %d documents, %d are judged and %d have their length", ix.Documents, held, same)
	}
	doc, _ := ix.Document(t.Context(), "41204")
	if passage := strings.TrimSpace(string([]rune(doc.Text)[1631 : 1631+53])); !strings.HasPrefix(passage, "Gateway of India") || !strings.HasSuffix(passage, "Mumbai, India") {
		t.Errorf("passage 1631:53 is %q", passage)
	}
}
