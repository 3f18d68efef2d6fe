package syntax_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
)

var unsupportedQueries = map[syntax.Construct][]string{
	syntax.Weight:            {"(rye flour)^2", "(a b)^2", "(mucus)^0.5", "mucus ^0.5", "mucus^0", "mucus^-0.5", `"a b"^-1`, "mucus^0,5", "mucus^1e10", "rye^0.5,oat^0.5"},
	syntax.Proximity:         {"'feed starter'~3", `"a b"~`, `"a b" ~8`, `"a b"~1.5`, `"a b"~1000001`, "rye NEAR flour", "rye NEAR/3 flour", "rye ADJ3 flour", "rye W/5 flour", "rye AROUND(3) flour"},
	syntax.Fuzzy:             {"roam~", "roam~1 home", "roam~0.8", "(roam~2)", "title:roam~1", "roam~1^0.5"},
	syntax.Wildcard:          {"comput*", "*tion", "te?t", "te*t results", "wom?n rights", "+comput* science", "c??t", "title:comput*"},
	syntax.FieldTerm:         {"title:(a b)", "title:-a", "*:*", "dog.title", "dog.(title)", "asthma[tiab]", "TI=bread", "price:>5"},
	syntax.Range:             {"[2000 TO 2005]", "{a TO c}", "rye [* TO 5]", "year>=2005"},
	syntax.RegularExpression: {"/[mb]oat/", "/jo.*n/"},
	syntax.Boolean: {"rye AND flour", "rye OR wheat", "rye NOT wheat", "NOT wheat", "HIV AND AIDS", "(rye OR wheat) AND bread", `"a b" AND "c d"`, "rye && flour", "rye || wheat",
		"rye !wheat", "rye|wheat", "rye AND NOT wheat", "rye AND(wheat)", "treatment of cancer AND aspirin", "who AND malaria AND africa", "北京 AND 大学"},
	syntax.Group: {"+(rye wheat) bread", "bread -(rye wheat)", "(+rye -wheat) bread", "{rye wheat} bread"},
	syntax.StructuredOperator: {"#uw8(a b)", "#1(a b)", "#combine( a b )", "#combine (a b)", "#combine:0=0.7:1=0.3(a b)", "#weight(0.5 a 0.5 b)", "#od:1(a b)",
		"#combine[title](a)", "#any:person", "bread #syn(a b)", "/article[about(., rye)]"},
}

// naturalFragments resemble operators, and occur in queries that have none.
var naturalFragments = []string{
	"-20 degrees", "-0.5", "-.5", "-$5", "−20", "+5 volts", "+44", "+/- 3", "C++", "A+", "2 + 2", "a+b", "well-known", "x - y", "x -- y", "x — y", "--force", "a -> b",
	"pre- and post-war", "ending in -ing", "y = -x", "levels -measured daily- rose", `a 5" disk`, `5" x 7" or 8" x 10"`, `5'11" or 6'2"`, `5 " or 6 " pipe`, `"unclosed`, `closed"`,
	"10:30", "1:1", "John 3:16", "Note: this", "Note:this", "CS:GO", "a:b", "male:female ratio", "std::vector", `C:\Users\me`, "localhost:8080", "example.org:443", "doi:10.1000/182",
	"https://example.org/a?b=c&title:x*~1", "www.example.org/?q=a", "example.org/a?b", "mailto:a@example.org", "C#", "F#(major)", "#1 hit", "#metoo", "ranked #1 (2020)",
	"x^2", "E=mc^2", "10^6", "10^-3", "3x^2+2x", "(a+b)^2", "9.8 m/s^2", "sin^2 x", "e^x", "^_^", "~5 mg", "5~10", "y~x", "A* search", "M*A*S*H", "E*Trade", "2*3", "a*b", "SELECT * FROM t", "count(*)", "**bold**",
	"don?t", "AT&T", "R & D", "and/or", "p<0.05", "age>65", "[sic]", "[1, 2]", "{x}", "(see above)", "(-OH)", "Yahoo!", "a != b", "Portland, OR hotels", "$5 or 10%", `title\:x`, `mucus\^2`,
}

func TestCheckRejectsUnsupportedSyntax(t *testing.T) {
	for construct, queries := range unsupportedQueries {
		for _, query := range queries {
			_, err := syntax.Check(query, syntax.Typed)
			if actual, ok := errors.AsType[*syntax.UnsupportedError](err); !ok || actual.Construct != construct {
				t.Errorf("Check(%q) = %v, expected a %s", query, err, construct)
			}
			// Another dialect may read the query as text, but must report it.
			for _, dialect := range []syntax.Dialect{syntax.Title, syntax.Prose} {
				if ambiguous, err := syntax.Check(query, dialect); err == nil && ambiguous == nil {
					t.Errorf("Check(%q, %d) reports nothing", query, dialect)
				}
			}
		}
	}
}

func TestErrorCitesColumnAndText(t *testing.T) {
	_, err := syntax.Check("größe mucus^0 title:x", syntax.Typed)
	expected := syntax.UnsupportedError{Construct: syntax.Weight, Text: "mucus^0", Column: 7}
	if actual, ok := errors.AsType[*syntax.UnsupportedError](err); !ok || *actual != expected {
		t.Errorf("error = %v, expected %v", err, &expected)
	}
}

func collectWords(content string) (words []string) {
	for start, end := range text.Words(content) {
		words = append(words, strings.ToLower(content[start:end]))
	}
	return words
}

func assertNoOperator(t *testing.T, query string, dialects ...syntax.Dialect) {
	t.Helper()
	for _, dialect := range dialects {
		_, err := syntax.Check(query, dialect)
		actual := syntax.Normalize(query, dialect)
		if err != nil || strings.ContainsAny(actual, `+-"`) || !slices.Equal(collectWords(actual), collectWords(query)) {
			t.Errorf("%q in dialect %d = %q, %v; expected its words without operators", query, dialect, actual, err)
		}
	}
}

func TestNaturalLanguageHasNoOperators(t *testing.T) {
	templates := []string{"%s", "calcium %s levels", "What does %s mean?", "how to explain %s", "Note: the text has %s in it.", "Was bedeutet %s hier?"}
	for _, fragment := range naturalFragments {
		for _, template := range templates {
			assertNoOperator(t, fmt.Sprintf(template, fragment), syntax.Typed, syntax.Title, syntax.Prose)
		}
		for _, other := range naturalFragments {
			if !strings.Contains(fragment, `"`) || !strings.Contains(other, `"`) {
				assertNoOperator(t, fmt.Sprintf("Is %s the same as the %s here?", fragment, other), syntax.Typed, syntax.Title, syntax.Prose)
			}
		}
	}
	for _, question := range []string{
		"what does ls -la do", "what is rm -rf", "Which drugs are NOT safe?", "Is it red OR blue?", "what is a char* pointer", "Why?Because", "what is the suffix -itis?",
		"USE OF COMPUTERS IN DESIGN AND ANALYSIS", "how many acres is 500 kilometres^2", "what is re:invent", "is blood type A +ve rare", "hotels in Portland OR", "AND gate",
	} {
		assertNoOperator(t, question, syntax.Typed, syntax.Title, syntax.Prose)
	}
	for _, title := range []string{"CRIME AND PUNISHMENT", "meaning of the suffix -ology in words", "what is the suffix -ology", "grep -v", "tar -xf examples"} {
		assertNoOperator(t, title, syntax.Title, syntax.Prose)
	}
}

func TestTopicsInNaturalLanguageAlwaysParse(t *testing.T) {
	for _, topic := range []string{
		"Why does metabolic rate scale with mass^0.75?", "What does #define(x) do?", "What does site:example.org do in a search?",
		"re:invent 2020", "css !important", "difference between AND and OR gates",
	} {
		assertNoOperator(t, topic, syntax.Title, syntax.Prose)
	}
	for _, topic := range []string{"mucus^0 calcium^0.1", "#uw8(what is rye)", "title:(rye bread)", "rye AND flour"} {
		if _, err := syntax.Check(topic, syntax.Title); err == nil {
			t.Errorf("Check(%q) accepts the title", topic)
		}
	}
}

func TestSupportedOperators(t *testing.T) {
	for _, c := range []struct {
		dialect         syntax.Dialect
		query, expected string
	}{
		{syntax.Typed, `sourdough "rye flour" -cake`, `sourdough "rye flour" -"cake"`},
		{syntax.Typed, `+honey -"lime tree" „a b“ «c d» " e f "`, `+"honey" -"lime tree" "a b" "c d" "e f"`},
		{syntax.Typed, `olympics -"2008" -e-mail`, `olympics -"2008" -"e mail"`},
		{syntax.Typed, "how to bake +rye bread -cake", `how to bake +"rye" bread -"cake"`},
		{syntax.Typed, "let it be -beatles", `let it be -"beatles"`},
		{syntax.Typed, `"Star Wars"-style films`, `"Star Wars" style films`},
		{syntax.Typed, `"unclosed text +"rye flour"`, `unclosed text +"rye flour"`},
		{syntax.Typed, `"title:x AND comput*"`, `"title x and comput"`},
		{syntax.Typed, `在“北京大学”读书`, `在 "北京大学" 读书`},
		{syntax.Title, "operating system +mutual +exclusion", `operating system +"mutual" +"exclusion"`},
		{syntax.Title, "history of jazz -album", `history of jazz -"album"`},
		{syntax.Keywords, "olympics -2008", `olympics -"2008"`},
		{syntax.Keywords, "levels at -20 degrees", "levels at 20 degrees"},
		{syntax.Keywords, `"plays of Shakespeare"+Macbeth`, `"plays of Shakespeare" +"Macbeth"`},
		{syntax.Keywords, "female OR woman", "female woman"},
		{syntax.Prose, `about "rye flour" -not cake`, "about rye flour not cake"},
	} {
		_, err := syntax.Check(c.query, c.dialect)
		if actual := syntax.Normalize(c.query, c.dialect); err != nil || actual != c.expected {
			t.Errorf("%q in dialect %d = %q, %v; expected %q", c.query, c.dialect, actual, err, c.expected)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, queries := range unsupportedQueries {
		f.Add(strings.Join(queries, " "))
	}
	f.Add(`+title:"a b"~3^0.5 atl:x y^2 =univers=^2 "a _ b"`)
	for _, fragment := range naturalFragments {
		f.Add(fragment)
	}
	f.Fuzz(func(t *testing.T, query string) {
		assertNoOperator(t, syntax.Literal(query), syntax.Typed)
		if !slices.Equal(collectWords(syntax.Literal(query)), collectWords(query)) {
			t.Errorf("Literal(%q) changes the words", query)
		}
		for dialect := syntax.Typed; dialect <= syntax.Prose; dialect++ {
			_, err := syntax.Check(query, dialect)
			if unsupported, ok := errors.AsType[*syntax.UnsupportedError](err); ok && !strings.Contains(query, unsupported.Text) {
				t.Errorf("the error for %q cites %q", query, unsupported.Text)
			}
			normalized := syntax.Normalize(query, dialect)
			if _, err := syntax.Check(normalized, syntax.Typed); err != nil || syntax.Normalize(normalized, syntax.Typed) != normalized {
				t.Errorf("%q in dialect %d = %q, which reads as %q, %v", query, dialect, normalized, syntax.Normalize(normalized, syntax.Typed), err)
			}
		}
		for _, label := range []string{"rye", "rye flour", "1984", "uk"} {
			tokens := syntax.Split(query+" "+syntax.Require(label), syntax.Typed)
			if last := tokens[len(tokens)-1]; last.Sign != '+' || last.Text != label {
				t.Errorf("after %q, Require(%q) reads as %+v", query, label, last)
			}
		}
	})
}
