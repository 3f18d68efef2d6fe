package nexi_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/testenv"
)

const sample = `//(a|b)[ABOUT(.//t//@n, +x "y (z") or (.//yr >= 2000 And about( . , w))] //*`

func TestParse(t *testing.T) {
	got, err := nexi.Parse(sample)
	want := []nexi.Step{{
		Node: nexi.Node{Tags: []string{"a", "b"}},
		Filter: nexi.Or{
			&nexi.About{Path: []nexi.Node{{Tags: []string{"t"}}, {Attribute: "n"}}, Terms: `+x "y (z"`},
			nexi.And{&nexi.Comparison{Path: []nexi.Node{{Tags: []string{"yr"}}}, Operator: ">=", Number: 2000}, &nexi.About{Terms: "w"}},
		},
	}, {}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestFaultsNameTheirColumn(t *testing.T) {
	for query, want := range map[string]string{
		"//": "column 3: expected a tag", "//a[about(., x)": "column 16: expected ]", "//é[about(. x)]": "column 13: expected ,", "//a]junk": "column 4: expected //",
	} {
		if _, err := nexi.Parse(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}

func TestINEXQueriesParse(t *testing.T) {
	parsed := 0
	for _, year := range []string{"2009", "2010"} {
		all, err := topics.Read(testenv.Data(t, "inex2010/"+year+"-topics.xml"), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, topic := range all {
			if _, err := nexi.Parse(topic.Text[topics.CASTitle]); err != nil {
				t.Errorf("topic %s: %v", topic.ID, err)
			}
			parsed++
		}
	}
	if parsed != 222 {
		t.Errorf("found %d queries, want 222", parsed)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, query string) {
		if steps, err := nexi.Parse(query); (err == nil) != (len(steps) > 0) || err == nil && !nexi.Is(query) {
			t.Errorf("got %v and %v", steps, err)
		}
	})
}
