package formats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/formats"
)

func TestHeaderSynonymAsGrade(t *testing.T) {
	for _, synonym := range []string{"relevant", "Relevant", "answer", "label"} {
		labels := []string{synonym, "other"}
		// The bits of pattern select the labels of two assessors in four rows.
		for pattern := range 1 << 8 {
			for _, idHeader := range []string{"", "No,"} {
				content, expected := idHeader+"A,B\n", []string{}
				for row := range 4 {
					first, second := labels[pattern>>(2*row)&1], labels[pattern>>(2*row+1)&1]
					if idHeader != "" {
						content += fmt.Sprintf("%d,", row+1)
					}
					content += first + "," + second + "\n"
					expected = append(expected, fmt.Sprintf("/%d/A=%s /%d/B=%s", row+1, first, row+1, second))
				}
				if actual := read(content, formats.Options{Layout: formats.Wide}); !strings.EqualFold(actual, strings.Join(expected, " ")) {
					t.Fatalf("%s: got %s, expected %s", content, actual, expected)
				}
			}
		}
	}
}

func TestTableShapes(t *testing.T) {
	const bothReadings = "assessor=ann,assessor=bob | assessor=ann,assessor=bob,assessor=cy."
	addColumn := func(header string, cells ...string) string {
		return fmt.Sprintf("doc,ann,bob,%s\na,relevant,relevant,%s\nb,not relevant,relevant,%s\nc,not relevant,not relevant,%s\nd,relevant,not relevant,%s\n",
			header, cells[0], cells[1], cells[2], cells[3])
	}
	const twoAssessors = "/a/ann=relevant /a/bob=relevant /b/ann=not relevant"
	for _, c := range []struct{ name, content, expected string }{
		{"a synonym as a grade", "A,B\nrelevant,relevant\nirrelevant,irrelevant\nrelevant,irrelevant\nirrelevant,relevant\n", "/1/A=relevant /1/B=relevant /2/A=irrelevant"},
		{"grades that form a long header", "A,B\nanswer,answer\narticle,answer\narticle,article\nanswer,article\n", "/1/A=answer /1/B=answer /2/A=article"},
		{"an id synonym in the last row", "A,B\nquestion,question\nother,other\nother,question\n", "/1/A=question /1/B=question /2/A=other"},
		{"a synonym without a header", "relevant,irrelevant\nirrelevant,irrelevant\nrelevant,relevant\n", "f:1: no judgments found: the table has 2 columns and no header"},
		{"metadata of full width", "Study,pilot,spring\ndoc,ann,bob\na,0,1\nb,2,2\n", "/a/ann=0 /a/bob=1"},
		{"metadata above concatenated files", "Study,pilot\ndoc,grade\na,0\ndoc,grade\nb,2\n", "/a/me=0 /b/me=2."},
		{"a constant disjoint grade", addColumn("cy", "partially relevant", "partially relevant", "partially relevant", "partially relevant"), bothReadings},
		{"grades with punctuation", addColumn("cy", "relevant.", "not relevant.", "relevant.", "relevant."), bothReadings},
		{"another vocabulary", addColumn("cy", "good", "bad", "bad", "good"), bothReadings},
		{"words beside numbers", "doc,A,B,C\nd1,0,1,low\nd2,2,2,high\nd3,1,0,low\n", "assessor=A,assessor=B | assessor=A,assessor=B,assessor=C."},
		{"comments", addColumn("comment", "ok", "ok", "not relevant?", "ok"), twoAssessors},
		{"comments under an unknown header", addColumn("Anmerkung", "", "check again", "", "too short"), twoAssessors},
		{"titles under an unknown header", addColumn("headline", "Red hats", "Blue caps", "Old boots", "New socks"), twoAssessors},
		{"an attribute", addColumn("language", "en", "de", "en", "en"), twoAssessors},
		{"pandas melt", ",doc,variable,value\n0,a,ann,2\n1,b,ann,0\n2,a,bob,2\n3,b,bob,1\n", "assessor=variable,grade=value."},
		{"tidyr pivot_longer", "doc,name,value\na,ann,good\na,bob,bad\nb,ann,bad\nb,bob,bad\n", "assessor=name,grade=value."},
		{"melt with numbered assessors", "doc,variable,value\na,1,2\nb,1,0\na,2,2\nb,2,1\n", "assessor=variable,grade=value."},
		{"melt with an unknown id header", "index,variable,value\n0,ann,2\n1,ann,0\n0,bob,2\n1,bob,1\n", "document=index,assessor=variable,grade=value."},
		{"melt with other headers", "doc,who,verdict\na,ann,2\nb,ann,0\na,bob,2\nb,bob,1\n", "assessor=who,grade=verdict."},
		{"query_text alone", "query_text,doc,grade\nhats,a,1\ncaps,a,0\n", "hats/a/me=1 caps/a/me=0."},
		{"query_text beside an id", "query_text,query,doc,grade\nhats,7,a,1\ncaps,9,a,0\n", "7/a/me=1 9/a/me=0."},
	} {
		if actual := formatReadings(c.content) + "."; !strings.HasPrefix(actual, c.expected) {
			t.Errorf("%s:\n     got %s\nexpected %s", c.name, actual, c.expected)
		}
	}
}

func TestWideLayoutKeepsDisjointColumn(t *testing.T) {
	actual := read("doc,A,B,C\na,good,unsure,good\nb,bad,unsure,bad\n", formats.Options{Layout: formats.Wide})
	if expected := "/a/A=good /a/B=unsure /a/C=good /b/A=bad /b/B=unsure /b/C=bad"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}
