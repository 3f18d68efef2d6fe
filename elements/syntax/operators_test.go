package syntax_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/syntax"
)

func TestSplitReadsOperators(t *testing.T) {
	for query, expected := range map[string]syntax.Token{
		"mucus^0.9":              {Text: "mucus", Weight: 0.9},
		"mucus^2":                {Text: "mucus", Weight: 2},
		"a^.5":                   {Text: "a", Weight: 0.5},
		"+mucus^1e-3,":           {Text: "mucus", Sign: '+', Weight: 0.001},
		"covid-19^4":             {Text: "covid-19", Weight: 4},
		"北京^2":                   {Text: "北京", Weight: 2},
		`"x"^2`:                  {Text: "x", Weight: 2},
		`“rye flour”~8`:          {Text: "rye flour", IsProximity: true, Slop: 8},
		`"rye flour"^2~0`:        {Text: "rye flour", IsProximity: true, Weight: 2},
		"Title:bread":            {Text: "bread", Field: "Title"},
		"(title:x^2)":            {Text: "x", Field: "title", Weight: 2},
		"-major:2005":            {Text: "2005", Sign: '-', Field: "major"},
		`+title:"a: b^2"~3^0.25`: {Text: "a: b^2", Sign: '+', Field: "title", IsProximity: true, Slop: 3, Weight: 0.25},
	} {
		expected.IsPhrase = true
		for _, dialect := range []syntax.Dialect{syntax.Typed, syntax.Title, syntax.Keywords} {
			ambiguous, err := syntax.Check("oat "+query+" milk", dialect, "major")
			actual := syntax.Split("oat "+query+" milk", dialect, "major")
			if err != nil || ambiguous != nil || !slices.Equal(actual, []syntax.Token{{Text: "oat"}, expected, {Text: "milk"}}) {
				t.Errorf("%q in dialect %d = %+v, %v, %v; expected %+v", query, dialect, actual, ambiguous, err, expected)
			}
		}
	}
}

func TestOperatorsDependOnContext(t *testing.T) {
	for _, c := range []struct {
		dialect         syntax.Dialect
		query, expected string
	}{
		{syntax.Typed, "x^2 2^0.5 mol^-1", "x 2 2 0 5 mol 1"},
		{syntax.Typed, "covid^0.5 19^0.25 uk^2", `"covid"^0.5 "19"^0.25 "uk"^2`},
		{syntax.Typed, "what is mucus^0.9 made of?", `what is "mucus"^0.9 made of`},
		{syntax.Title, "what is mucus^0.9 made of?", "what is mucus 0 9 made of"},
		{syntax.Typed, "what is major:rye about?", `what is major:"rye" about`},
		{syntax.Typed, "dc:title element", `dc:"title"^1 element`},
		{syntax.Typed, "what is dc:title for?", "what is dc title for"},
		{syntax.Typed, `dc\:title element`, "dc title element"},
		{syntax.Title, "dc:title element", "dc title element"},
		{syntax.Title, "major:rye title:oat", `major:"rye" title:"oat"`},
		{syntax.Title, "Note: see ratio 3:1", "Note see ratio 3 1"},
		{syntax.Prose, `mucus^0.9 "rye flour" -cake`, `"mucus"^0.9 rye flour cake`},
		{syntax.Title, `=univers= "bank _ spain" =History=`, `"=univers=" "bank _ spain" History`},
	} {
		_, err := syntax.Check(c.query, c.dialect, "major")
		if actual := syntax.Normalize(c.query, c.dialect, "major"); err != nil || actual != c.expected {
			t.Errorf("%q in dialect %d = %q, %v; expected %q", c.query, c.dialect, actual, err, c.expected)
		}
	}
}

func TestNormalizedQueriesAreStable(t *testing.T) {
	fragments := []string{
		" ", " ", " ", " ", " ", "rye", "what", "of", "x", "20", "北京", "=a=", "_", "OR", `"a b"`, `"`, "+", "-",
		"title:", "dc:", "Note:", "^2", "^0.5", "~3", "?", "(", ")", `\`,
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		var query strings.Builder
		for range 1 + random.IntN(9) {
			query.WriteString(fragments[random.IntN(len(fragments))])
		}
		dialect := syntax.Dialect(random.IntN(4))
		normalized := syntax.Normalize(query.String(), dialect)
		if _, err := syntax.Check(normalized, syntax.Typed); err != nil || syntax.Normalize(normalized, syntax.Typed) != normalized {
			t.Fatalf("%q in dialect %d = %q, which reads as %q, %v", query.String(), dialect, normalized, syntax.Normalize(normalized, syntax.Typed), err)
		}
	}
}

func TestNegativeWeightOfTypedWordIsRejected(t *testing.T) {
	if _, err := syntax.Check("starter^-1 flour", syntax.Typed); err == nil {
		t.Error("starter^-1 is accepted")
	}
}
