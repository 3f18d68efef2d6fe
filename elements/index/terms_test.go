package index_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/index"
)

// The terms have two letters and long common prefixes, so many blocks have the same key.
func TestTermFindsExactlyTheIndexedTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 21))
	drawTerm := func() string {
		term := []string{"7", "7777777", "77777777", "7777777777"}[random.IntN(4)]
		for range random.IntN(12) {
			term += []string{"1", "7"}[random.IntN(2)]
		}
		return term
	}
	var text strings.Builder
	expected := map[string]int{}
	for range 6000 {
		term := drawTerm()
		text.WriteString(term + " ")
		expected[term]++
	}
	directory, _ := build(t, "<all><r id='1'>"+text.String()+"</r></all>")
	ix, err := index.Open(directory)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	for range 20000 {
		term := []string{"", "", "", "0", "9"}[random.IntN(5)] + drawTerm()
		if entry, err := ix.Term(term); err != nil || entry.Occurrences != expected[term] {
			t.Fatalf("%s has %d occurrences, expected %d (error: %v)", term, entry.Occurrences, expected[term], err)
		}
	}
}
