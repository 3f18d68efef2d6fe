package sheet

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSniff(t *testing.T) {
	for text, want := range map[string]Delimiter{
		"a,b\n1,2\n":                     ',',
		"Title, long\na;b\n1;0,5\n2;0,7": ';',
		"a\tb c\n1\tx, y\n":              '\t',
		"1 0 doc 2\n1 0 d,2 1\n1 0 e 1":  Spaces,
		"1 0 doc\t2\n1 0 d\t1\n":         Spaces,
		"a, b, c\n1, 2, 3\n":             ',',
		"sep=|\na,x|b\n":                 '|',
	} {
		if got := Delimited("", text, 0).Delimiter; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLinesAndErrors(t *testing.T) {
	rows, err := Delimited("f", "a,\"b\r\nc\"\r\n\r\n , \n=\"007\", \"d\"\"\" \n\"open", ',').Head(-1)
	if diff := cmp.Diff([]Row{{1, []string{"a", "b\nc"}}, {5, []string{"007", `d"`}}}, rows); diff != "" {
		t.Error(diff)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "f:6: ") {
		t.Errorf("got %v, want an error at f:6", err)
	}
}

// What encoding/csv writes of guarded cells reads back the same.
func FuzzRoundTrip(f *testing.F) {
	for _, cell := range []string{"=1+1", "'=1", "-1", "-x", "@a", `="007"`, "a\"b,c\nd", "''+", "'plain"} {
		f.Add(cell, "x")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		want := []string{"first", strings.TrimSpace(a), strings.TrimSpace(b)}
		if strings.Contains(a+b, "\r") {
			return // line ends inside cells are made uniform
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Write([]string{want[0], Guard(want[1]), Guard(want[2])})
		w.Flush()
		rows, err := Delimited("", text.String(), ',').Head(-1)
		if err != nil || len(rows) != 1 || !slices.Equal(rows[0].Cells, want) {
			t.Errorf("%q read as %v, %v", text.String(), rows, err)
		}
	})
}
