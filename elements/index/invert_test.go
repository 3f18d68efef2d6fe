package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/testenv"
)

// buildWithBudget returns the index of the <r> records in markup, and the number of spilled runs.
// Unlike [Build], it accepts a budget below MinMemory.
func buildWithBudget(t *testing.T, markup string, memory int64) (file []byte, runCount int) {
	t.Helper()
	opts := BuildOptions{Settings: DefaultSettings(), Memory: memory}
	analyzer, err := text.NewAnalyzer(opts.Analysis)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	a := newAssembler(&out, t.TempDir(), opts)
	defer a.close()
	c := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(markup), Record: "r"}
	if _, err := a.readAll(t.Context(), c, "", analyzer); err != nil {
		t.Fatal(err)
	}
	if err := a.finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), len(a.inverter.runs)
}

// The small budget spills a run and discards the vocabulary after nearly every batch, and moves
// the spools to files.
func TestIndexDoesNotDependOnBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var markup strings.Builder
	const documentCount = 5000
	for document := range documentCount {
		fmt.Fprintf(&markup, `<r id="%d"><a href="%d">link</a>`, document, random.IntN(documentCount))
		for range 3 {
			markup.WriteString("<p>")
			for range 30 {
				rank := int(random.ExpFloat64() * random.ExpFloat64() * 500)
				fmt.Fprintf(&markup, []string{"the w%d ", "W%d ", "é%d ", "averylongcommonprefix%d "}[random.IntN(4)], rank)
			}
			markup.WriteString("</p>")
		}
		markup.WriteString("</r>")
	}
	expected, runCount := buildWithBudget(t, markup.String(), DefaultMemory)
	if runCount != 0 {
		t.Errorf("the default budget spilled %d runs", runCount)
	}
	for _, memory := range []int64{4 << 20, 16 << 20} {
		if actual, runCount := buildWithBudget(t, markup.String(), memory); runCount == 0 || !bytes.Equal(actual, expected) {
			t.Errorf("a budget of %d bytes spilled %d runs, and gave %d bytes that must equal the expected %d", memory, runCount, len(actual), len(expected))
		}
	}
}

func TestSortIDsEqualsStringSort(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "\x00", "\xff", "12345678", strings.Repeat("x", maxPrefixOffset)})
	testenv.Check(t, func(t *rapid.T) {
		var table intern.Table
		prefix := piece.Draw(t, "prefix")
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 4), 0, 100).Draw(t, "strings") {
			table.ID(prefix + strings.Join(pieces, ""))
		}
		var actual []string
		for _, id := range sortIDs(&table) {
			actual = append(actual, table.At(id))
		}
		if expected := slices.Sorted(slices.Values(table.Strings())); !slices.Equal(actual, expected) {
			t.Fatalf("got %q, expected %q", actual, expected)
		}
	})
}

func TestPutVarintEqualsLibrary(t *testing.T) {
	var out [8]byte
	for bitCount := range 35 {
		for _, value := range []uint64{1<<bitCount - 1, 1 << bitCount, 2<<bitCount - 1} {
			if actual, expected := out[:putVarint(out[:], value)], binary.AppendUvarint(nil, value); !bytes.Equal(actual, expected) {
				t.Errorf("%d: got %x, expected %x", value, actual, expected)
			}
		}
	}
}
