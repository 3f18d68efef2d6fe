package index_test

import (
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

// generateTrees returns records with random trees, long chains of long tags, thousands of
// siblings, and no words.
func generateTrees(random *rand.Rand, recordCount int) string {
	var b strings.Builder
	for doc := range recordCount {
		fmt.Fprintf(&b, "<r id='%s%d'>", strings.Repeat("x", random.IntN(3)*random.IntN(30)), doc)
		switch random.IntN(12) {
		case 0:
			tag, depth := "t"+strings.Repeat("-long", random.IntN(40)), 1+random.IntN(60)
			b.WriteString(strings.Repeat("<"+tag+">"+randomContent(random, 5), depth) + strings.Repeat("wörd </"+tag+">", depth))
		case 1:
			b.WriteString(strings.Repeat("<t0>one</t0><t1><t0>two</t0></t1>", random.IntN(1500)))
		case 2:
		default:
			b.WriteString(randomContent(random, 1))
		}
		b.WriteString("</r>")
	}
	return "<all>" + b.String() + "</all>"
}

func describeLocations(ix *index.Index, set *index.Units, units []int32, locations *index.Locations) (descriptions []string, err error) {
	if err := ix.LocateUnits(set, units, locations); err != nil {
		return nil, err
	}
	for i := range units {
		id, path := locations.GetNames(i)
		l := locations.At(i)
		descriptions = append(descriptions, fmt.Sprintln(l.Document, id, path, ix.Tags[l.Tag].Name, l.Sibling, l.Offset, l.Length))
	}
	return descriptions, nil
}

func TestLocateUnitsEqualsFullParse(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	ix := open(t, generateTrees(random, 250)) // several batches
	starts, err := ix.Starts()
	mustSucceed(t, err)
	sets := map[string]func() (*index.Units, error){
		"default":   ix.DefaultUnits,
		"documents": ix.DocumentUnits,
		"tags":      func() (*index.Units, error) { return ix.UnitsOf([]string{"t0", "t3", "r"}) },
		"rare tags": func() (*index.Units, error) { return ix.UnitsOf([]string{"t20"}) },
	}
	var locations index.Locations
	for name, load := range sets {
		set, err := load()
		mustSucceed(t, err)
		var expected []string
		for number, end := range set.Ends(starts) {
			doc, err := ix.Parse(new(docs.Parser), number)
			mustSucceed(t, err)
			for _, unit := range set.All[len(expected):end] {
				e := doc.Elements[unit.Element]
				expected = append(expected, fmt.Sprintln(number, doc.ID, doc.Path(int(unit.Element)), e.Tag, e.Position, e.Offset, e.Length))
			}
		}
		var order []int32
		for _, unit := range random.Perm(len(set.All)) {
			order = append(order, int32(unit))
		}
		if len(order) == 0 {
			t.Fatalf("%s: no units", name)
		}
		// The first request is small, so that it verifies single pages.
		for _, units := range [][]int32{order[:1], order} {
			actual, err := describeLocations(ix, set, units, &locations)
			mustSucceed(t, err)
			for i, unit := range units {
				if actual[i] != expected[unit] {
					t.Fatalf("%s, unit %d: got %s, expected %s", name, unit, actual[i], expected[unit])
				}
			}
		}
	}
}

func TestLocateUnitsDetectsDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	dir, contents := build(t, generateTrees(random, 150))
	describe := func(step int) (descriptions []string, err error) {
		ix, err := index.Open(dir)
		if err != nil {
			return nil, err
		}
		defer ix.Close()
		set, err := ix.DefaultUnits()
		if err != nil {
			return nil, err
		}
		var units []int32
		for unit := len(set.All) - 1; unit >= 0; unit -= step {
			units = append(units, int32(unit))
		}
		return describeLocations(ix, set, units, new(index.Locations))
	}
	for _, step := range []int{20, 1 << 30} {
		mustSucceed(t, os.WriteFile(filepath.Join(dir, index.FileName), contents, 0o666))
		expected, err := describe(step)
		mustSucceed(t, err)
		for offset := 0; offset+1<<15 < len(contents); offset += 1 << 15 {
			damaged := slices.Clone(contents)
			copy(damaged[offset:], strings.Repeat("\xff", 1<<15))
			mustSucceed(t, os.WriteFile(filepath.Join(dir, index.FileName), damaged, 0o666))
			if actual, err := describe(step); !errors.Is(err, index.ErrDamaged) && !slices.Equal(actual, expected) {
				t.Fatalf("damage at %d: got other locations, and the error %v", offset, err)
			}
		}
	}
}

func TestDeepNestingKeepsPathsLinear(t *testing.T) {
	const depth = 900
	tag := strings.Repeat("long", 50)
	markup := "<r id='1'>" + strings.Repeat("<"+tag+"><p>"+strings.Repeat("word ", 10)+"</p>", depth) + strings.Repeat("</"+tag+">", depth) + "</r>"
	if size := open(t, markup).Size(); size > 4*int64(len(markup)) {
		t.Errorf("the index has %d bytes for %d bytes of markup", size, len(markup))
	}
}
