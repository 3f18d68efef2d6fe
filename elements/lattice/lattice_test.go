package lattice

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/xrel/xrel/internal/testenv"
)

func randomContext(random *rand.Rand, objects, attributes int, density float64) *Context {
	c := &Context{make([]string, objects), make([]string, attributes), make([][]int32, objects)}
	for object := range objects {
		for a := range int32(attributes) {
			if random.Float64() < density {
				c.Rows[object] = append(c.Rows[object], a)
			}
		}
	}
	return c
}

func isSubset(a, b []int) bool {
	return !slices.ContainsFunc(a, func(member int) bool { return !slices.Contains(b, member) })
}

// bruteForce closes every set of attributes, and tries every concept between two others.
func bruteForce(c *Context, support int) (concepts, edges []string) {
	var all []Concept
	for set := range 1 << len(c.Attributes) {
		var concept Concept
		shared := 1<<len(c.Attributes) - 1
		for object, row := range c.Rows {
			own := 0
			for _, a := range row {
				own |= 1 << a
			}
			if own&set == set {
				concept.Extent, shared = append(concept.Extent, object), shared&own
			}
		}
		for a := range c.Attributes {
			if shared>>a&1 == 1 {
				concept.Intent = append(concept.Intent, a)
			}
		}
		if shared == set && len(concept.Extent) >= support {
			all, concepts = append(all, concept), append(concepts, fmt.Sprint(concept))
		}
	}
	above := func(a, b Concept) bool { return len(a.Intent) < len(b.Intent) && isSubset(a.Intent, b.Intent) }
	for _, upper := range all {
		for _, lower := range all {
			if above(upper, lower) && !slices.ContainsFunc(all, func(c Concept) bool { return above(upper, c) && above(c, lower) }) {
				edges = append(edges, fmt.Sprint(upper.Intent, lower.Intent))
			}
		}
	}
	return concepts, edges
}

func TestAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 600 {
		c := randomContext(random, random.IntN([]int{4, 12, 200}[round%3]), random.IntN(9), random.Float64())
		support := max(0, random.IntN(8)-3)
		l, err := New(c, Options{MinSupport: support})
		if err != nil {
			t.Fatal(err)
		}
		var concepts, edges []string
		for i := range l.Len() {
			if concepts = append(concepts, fmt.Sprint(l.Concept(i))); i > 0 && len(l.Concept(i).Extent) > len(l.Concept(i-1).Extent) {
				t.Fatalf("%v: concept %d is larger than the one before", c.Rows, i)
			}
		}
		for _, e := range l.Edges() {
			edges = append(edges, fmt.Sprint(l.Concept(int(e.Upper)).Intent, l.Concept(int(e.Lower)).Intent))
		}
		wantConcepts, wantEdges := bruteForce(c, support)
		if diff := cmp.Diff([][]string{wantConcepts, wantEdges}, [][]string{concepts, edges}, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" || l.CountEdges() != len(wantEdges) {
			t.Fatalf("%v at support %d, with %d edges counted:\n%s", c.Rows, support, l.CountEdges(), diff)
		}
	}
}

// Swapping objects and attributes turns a lattice upside down. That reaches contexts too
// wide for brute force.
func TestDuality(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		c := randomContext(random, 70+random.IntN(80), 70+random.IntN(80), 0.08)
		swapped := &Context{c.Attributes, c.Objects, make([][]int32, len(c.Attributes))}
		for object, row := range c.Rows {
			for _, a := range row {
				swapped.Rows[a] = append(swapped.Rows[a], int32(object))
			}
		}
		one, _ := New(c, Options{})
		other, _ := New(swapped, Options{})
		if one.Len() != other.Len() || len(one.Edges()) != other.CountEdges() {
			t.Fatalf("%d concepts and %d edges, but %d and %d when swapped", one.Len(), len(one.Edges()), other.Len(), other.CountEdges())
		}
	}
}

// Where each object lacks only its own attribute, every set of objects is an extent.
func TestTheLimit(t *testing.T) {
	c := &Context{make([]string, 10), make([]string, 10), nil}
	for object := range 10 {
		c.Rows = append(c.Rows, slices.Delete(upTo(10), object, object+1))
	}
	if l, err := New(c, Options{MaxConcepts: 1024}); err != nil || l.Len() != 1024 || l.CountEdges() != 10*512 {
		t.Fatalf("at the limit: %v", err)
	}
	for limit, want := range map[int]TooLarge{1023: {1023, 3, 1024 - 1 - 10 - 45}, 100: {100, 8, 1 + 10 + 45}, 1: {1, 10, 1}} {
		_, err := New(c, Options{MaxConcepts: limit})
		if got, ok := errors.AsType[*TooLarge](err); !ok || *got != want {
			t.Errorf("got %v, want %v", err, &want)
		}
	}
}

func TestPublishedCounts(t *testing.T) {
	dir := testenv.Data(t, "fca")
	for name, want := range map[string]int{"livingbeings_en": 19, "music_en": 163, "planets_en": 12, "tealady": 65, "bob-ross": 3463, "mushroom": 238_710} {
		c, err := Read(t.Context(), filepath.Join(dir, name+".cxt"), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if l, err := New(c, Options{}); err != nil || l.Len() != want {
			t.Errorf("%s: %d concepts, not %d: %v", name, l.Len(), want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"B\n\n2\n2\n\na\nb\nc\nd\nX.\n.x\n", "B\n7\n1\n1\n\n1\n1\nX\n", "B\n\n1\n0\n\na\n", "Title\n,a,b\nc,x,\nd,1,0\n", "a b\nc 1 0\n", ",,a\n,b,x\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parse("fuzz", text); err == nil {
			if err := c.check(); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestProbesEstimateTheCount(t *testing.T) {
	c := randomContext(rand.New(rand.NewPCG(5, 6)), 300, 30, 0.4)
	for _, support := range []int{1, 10} {
		l, _ := New(c, Options{MinSupport: support})
		p, mean := &prober{walker: walker{support: l.support}, random: rand.New(rand.NewPCG(7, 8))}, 1.0
		for range 20_000 {
			mean += p.probe(l.top, math.Inf(1)) / 20_000
		}
		if ratio := mean / float64(l.Len()); ratio < 0.9 || ratio > 1.1 || isFarPast(l.top, l.support, l.Len()) {
			t.Errorf("%d concepts are put at %.0f", l.Len(), mean)
		}
	}
	if m := newMatrix(randomContext(rand.New(rand.NewPCG(5, 6)), 5000, 100, 0.5)); !isFarPast(m.top(1), 1, DefaultMaxConcepts) {
		t.Error("a dense context has to be walked before it is refused")
	}
	if !isFarPastTurned(randomContext(rand.New(rand.NewPCG(5, 6)), 60, 5000, 0.5), DefaultMaxConcepts) {
		t.Error("a wide context has to be walked before it is refused")
	}
}
