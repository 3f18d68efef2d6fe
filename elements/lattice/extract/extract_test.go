package extract

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
)

var english, _ = text.NewAnalyzer(text.English())

func counts(t testing.TB, query string, blocks ...string) map[string]int {
	f, err := NewFinder(terms.OfQuery(query, english), english)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]int{}
	for _, term := range f.Find(blocks) {
		if found[term.Label] = term.Count; terms.Key(term.Label, english) != term.Key {
			t.Errorf("%q has the key %q, and was found as %q", term.Label, terms.Key(term.Label, english), term.Key)
		}
	}
	return found
}

// One term for each pattern.
func TestThePatterns(t *testing.T) {
	for _, term := range []string{"linear function", "regression coefficients", "Gaussian random variable", "cumulative distribution function", "class probability function", "degrees of freedom"} {
		if found := counts(t, "", "We know the "+term+" of this model."); found[term] != 1 || found["know"] != 0 || found["model"] != 1 {
			t.Errorf("%s: found %v", term, found)
		}
	}
	if found := counts(t, "", "It gives the sample standard deviation."); found["sample standard deviation"] != 1 {
		t.Errorf("found %v", found)
	}
}

func TestNoTermCrossesABlockOrPunctuation(t *testing.T) {
	got := slices.Sorted(maps.Keys(counts(t, "", "The house", "Garden, window and the owner's X-ray in 1999")))
	if want := []string{"Garden", "X-ray", "house", "owner", "window"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyWordsNearTheQueryCount(t *testing.T) {
	found := counts(t, `parking "bill of rights" -cake`, "The castle fell. "+strings.Repeat("So it is. ", 20)+"They parked by the tower, and read the Bill of Rights to a bill.")
	if found["castle"] != 0 || found["tower"] != 1 || found["parking"] != 1 || found["bill rights"] != 1 {
		t.Errorf("found %v", found)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a-b \"c d\"", "It's a-b- c--d 中-文 of -")
	f.Fuzz(func(t *testing.T, query, block string) { counts(t, query, block) })
}
