package runs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
)

func read(t testing.TB, content string) (*runs.Run, error) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return runs.Read(t.Context(), path, runs.Options{})
}

var noLines = cmpopts.IgnoreFields(runs.Result{}, "Line")

func TestRoundTrips(t *testing.T) {
	for kind, item := range []elements.Item{{Document: "a&b"}, {Document: "d", Path: "/a[1]/b[2]"}, {Document: "d", Offset: 3, Length: 4}, {Document: "d", Offset: 7}} {
		want := []runs.Topic{{ID: "01", Kind: runs.Kind(kind), Results: []runs.Result{{Item: item, Score: 0.1 + 0.2/3}}}}
		for _, format := range []runs.Format{runs.Kind(kind).Format(), runs.INEX} {
			var b strings.Builder
			w := runs.NewWriter(&b, format, "mine", "Focused")
			if err := w.Write(want[0]); err != nil || w.Close() != nil {
				t.Fatal(err)
			}
			got, err := read(t, b.String())
			if err != nil || got.Name != "mine" || !cmp.Equal(want, got.Topics, noLines) {
				t.Errorf("%s read as %v, %v", b.String(), got, err)
			}
		}
	}
}

var spellings = []string{
	"1 Q0 a 1 2.5 r\n1 Q0 b 2 1 r\n",
	"\ufeff# made today\r\n\r\n1\tQ0\ta\t1\t2.5\tr \r\n1 0 b 2 1e0 r",
	"My run\n1;Q0;a;1;2,5;r\n1;Q0;b;2;1;r\n",
	"qid Q0 docno rank score tag\n1 Q0 a 1 2.5 r\n1 Q0 b 2 1 r\n",
	"Score,Document,Topic\n2.5,a,1\n1,b,1\n",
	`<inex-submission run-id="r"><topic topic-id="1"><result><file>a</file><rsv>2.5</rsv></result><result><file>b</file><rsv>1</rsv></result></topic></inex-submission>`,
}

func TestSpellings(t *testing.T) {
	want := []runs.Topic{{ID: "1", Results: []runs.Result{{Item: elements.Item{Document: "a"}, Score: 2.5}, {Item: elements.Item{Document: "b"}, Score: 1}}}}
	for _, content := range spellings {
		if got, err := read(t, content); err != nil || !cmp.Equal(want, got.Topics, noLines) {
			t.Errorf("%q read as %v, %v", content, got, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for content, want := range map[string]string{
		"1 Q0 a 1 2 r\n1 Q0 b 2 NaN r\n":          "f:2: the score",
		"1 Q0 a 1 2 r\n\n1 Q0 b 2 1\n":            "f:3: a line of a run has 6 fields",
		"1 Q0 a 1\n1 Q0 b 2 1 r\n":                "f:1: ",
		"1 Q0 a 1 2 r /a\n1 Q0 b 2 1 r 0 5\n":     "f:2: the run mixes elements and passages",
		"1 0 a 1\n":                               "it looks like qrels",
		"9 Q0 111 30 500 12 200:10 12:20\n":       "it looks like qrels",
		"":                                        "this is not a run",
		"<assessments/>":                          "this is not a run",
		"1 Q0 a 1 2 r\n1 Q0 \xe9 2 1 r\n":         "f:2: not UTF-8",
		"1 Q0 a 1 2 r\n1 Q0 b 2 1 my run again\n": "f:2: the offset",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestLargeRunsInAnyOrder(t *testing.T) {
	var lines []string
	for i := range 90_000 {
		lines = append(lines, fmt.Sprintf("%d Q0 document%d 0 %d r\n", min(i/700, 70), i, -i))
	}
	for _, order := range []string{"by topic", "last line first", "shuffled"} {
		if order == "shuffled" {
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		} else if order != "by topic" {
			lines[0], lines[len(lines)-1] = lines[len(lines)-1], lines[0]
		}
		run, err := read(t, strings.Join(lines, ""))
		if err != nil {
			t.Fatal(err)
		}
		next := 0
		for _, topic := range run.Topics {
			topic.Sort(runs.DefaultTies)
			for _, r := range topic.Results {
				if want := fmt.Sprintf("%s Q0 %s 0 %d r\n", topic.ID, r.Document, -next); lines[r.Line-1] != want {
					t.Fatalf("%s: result %d is %q, from the line %q", order, next, want, lines[r.Line-1])
				}
				next++
			}
		}
		if next != len(lines) {
			t.Errorf("%s: read %d results", order, next)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range spellings {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if run, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(content)}); err == nil && len(run.Topics[0].Results) == 0 {
			t.Error("a topic has no results")
		}
	})
}
