package runs_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/schema"
)

func readText(t testing.TB, content, columns string, opts runs.Options) (*runs.Run, error) {
	if columns != "" {
		var err error
		if opts.Columns, err = runs.ParseColumns(columns); err != nil {
			t.Fatal(err)
		}
	}
	opts.Stdin = strings.NewReader(content)
	return runs.Read(t.Context(), "-", opts)
}

// formatRankings returns text such as "q1: a b; q2: c".
func formatRankings(run *runs.Run) string {
	var rankings []string
	for _, topic := range run.Topics {
		topic.Sort(runs.DefaultTies)
		text := topic.ID + ":"
		for _, r := range topic.Results {
			if text += " " + r.Document + string(r.Path); topic.Kind == runs.Passages {
				text += fmt.Sprintf("@%d+%d", r.Offset, r.Length)
			}
		}
		rankings = append(rankings, text)
	}
	return strings.Join(rankings, "; ")
}

var formatTests = []struct{ name, content, columns, expected string }{
	{"nested JSON", `{ "q1": { "b": 2.5, "a": 3.5 }, "q2": {}, "q3": {"c": 1e-3} }`, "", "q1: a b; q3: c"},
	{"nested JSON with a BOM and a line for each topic", "\ufeff{\"q1\":{\"a\":12,\"b\":7}}\n{\"q2\":{\"c\":9}}", "", "q1: a b; q2: c"},
	{"JSON Lines", `{ "qid": 1, "score": 3, "docid": "a" }` + "\n" + `{"docid":"b","qid":1,"score":2.5,"extra":[1]}`, "", "1: a b"},
	{"JSON array", `[{"query":{"id":"q1"},"doc":{"id":"b"},"rank":2},{"query":{"id":"q1"},"doc":{"id":"a"},"rank":1}]`, "", "q1: a b"},
	{"list of results", `{"qid":"q1","hits":[{"id":"a","score":2.5},{"id":"b","score":1.5}]}` + "\n" + `{"qid":"q2","hits":[]}`, "", "q1: a b"},
	{"mapped list", `{"id":"q1","hits":[{"id":"a","s":2.5},{"id":"b","s":1.5}]}`, "topic=id,document=hits.id,score=hits.s", "q1: a b"},
	{"MS MARCO", "1\t0\t1\n1\t7\t2\n2\t5\t1\n", "", "1: 0 7; 2: 5"},
	{"MS MARCO from 0, with a title", "My run\n\n1,a,0\n1,b,1\n", "", "1: a b"},
	{"rank and score", "1\t0\t1\t9.5\n1\t7\t2\t8\n", "", "1: 0 7"},
	{"score and rank", "1 b 8 2\n1 a 9.5 1\n", "", "1: a b"},
	{"score", "1\tb\t0.25\n1\ta\t0.5\n", "", "1: a b"},
	{"integer score", "1\ta\t250\n1\tb\t170\n", "", "1: a b"},
	{"BEIR", "query-id\tcorpus-id\tscore\nq1\ta\t3.5\nq1\tb\t2.5\n", "", "q1: a b"},
	{"PyTerrier", ",qid,docid,docno,rank,score,query\n0,q1,10,11,0,9.5,rye\n1,q1,11,12,1,8.5,rye\n", "", "q1: 11 12"},
	{"pandas without names", ",0,1,2,3,4,5\n0,q1,Q0,a,1,2.5,r\n1,q1,Q0,b,2,1.5,r\n", "", "q1: a b"},
	{"start and end", "topic,document,start,end,score\nq1,d,150.0,400.0,1\n", "", "q1: d@150+250"},
	{"chunk id beside offsets", "topic,doc_id,chunk_id,offset,length,score\nq1,d,c7,5,10,2\nq1,d,c8,15,10,1\n", "", "q1: d@5+10 d@15+10"},
	{"mapped headers", "Frage;Treffer;Abstand\nq1;b;0,7\nq1;a;0,2\n", "topic=Frage,document=Treffer,rank=Abstand", "q1: a b"},
	{"positions below a header", "x,y,z\nb,q1,2\na,q1,1\n", "topic=2,document=1,rank=3", "q1: a b"},
	{"positions", "q1 a 2\nq1 b 1\n", "score=3", "q1: a b"},
	{"positions in six fields", "q1 a x 9 1 r\nq1 b y 8 2 r\n", "topic=1,document=2,score=4", "q1: a b"},
	{"TREC ignores columns", "q1 Q0 a 1 2 r\nq1 Q0 b 2 1 r\n", "topic=1,document=2,score=4", "q1: a b"},
}

func TestReadFormats(t *testing.T) {
	for _, test := range formatTests {
		run, err := readText(t, test.content, test.columns, runs.Options{})
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		} else if actual := formatRankings(run); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

var errorTests = map[string]string{
	`{"q1":{"a":1,"b":0},"q2":{"a":0}}`:                                                  "looks like judgments",
	"query-id\tcorpus-id\tscore\nq1\ta\t1\nq2\tb\t1\n":                                   "looks like judgments",
	"q1 a 2\nq1 b 2\nq1 c 0\n":                                                           "looks like judgments",
	"topic,document,assessor,grade\nq1,a,x,1\n":                                          "looks like judgments",
	`{"qid":"q1","docid":"a","relevance":1}`:                                             "looks like judgments",
	"1\t0\t184\t1\n1\t0\t29\t2\n":                                                        "looks like qrels",
	"q1 a 3\nq1 b 2\nq1 c 1\n":                                                           "could be the rank or the score",
	"q1 a 0.1\nq1 b 0.2\nq1 c 0.3\nq1 d 0.4\n":                                           "could be the rank or the score",
	"q1\ta\t\nq1\tb\t2\nq1\tc\t3\n":                                                      ":1: the line lacks a field",
	"q1 a n/a 2.5\nq1 b 2 1.5\n":                                                         ":1: the line lacks a field",
	"# exported\n{\"q1\": {\"a\": 2.5}}":                                                 "malformed JSON",
	"q1 a 1\nq2 b 1\n":                                                                   "could be the rank or the score",
	"q1 a 1\nq1 b 2\nq1 c 3 0.5\n":                                                       ":3: the line has 4 fields",
	"q1 a 1\nq1 b 2\nq1 c x\n":                                                           `:3: the rank "x" is not a number`,
	"topic,document,bm25\nq1,a,2.5\n":                                                    "named as the rank or score",
	"qid,doc_id,item_id,score\nq1,a,x,2.5\n":                                             "could both be the document",
	"topic,document,start,end,score\nq,d,1,5,2\nq,d,9,5,1\n":                             ":3: the end 5 is before the start 9",
	`{"qid":{"0":1},"docno":{"0":5},"score":{"0":2.5}}`:                                  "data frame",
	`{"0":{"qid":1,"docno":5,"score":2.5}}`:                                              "data frame",
	"{\"q1\":{\"a\":2.5,\n\"b\":null}}":                                                  ":2: expected {topic: {document: score}}",
	"{\"q1\":{\"a\":2.5,\n\"b\":":                                                        ":2: malformed JSON",
	"{\"qid\":1,\"doc\":\"a\",\"score\":2.5}\n{\"qid\":1}":                               ":2: the result lacks",
	`{"qid":1,"doc":"a","score":2.5,"score":3}`:                                          "twice",
	"q1\ta\t1\t0.1\nq1\tb\t2\t0.2\n":                                                     "the ranks contradict the scores",
	`{"qid":1,"hits":[{"id":"a","rank":1,"score":0.1},{"id":"b","rank":2,"score":0.2}]}`: "the ranks contradict the scores",
}

func TestReadFormatErrors(t *testing.T) {
	for content, expected := range errorTests {
		if _, err := readText(t, content, "", runs.Options{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", content, err, expected)
		}
	}
}

func TestSuggestedOptionsResolveErrors(t *testing.T) {
	const ambiguous = "q1 a 3\nq1 b 2\nq1 c 1\n"
	_, err := readText(t, ambiguous, "", runs.Options{})
	ambiguity, ok := errors.AsType[*schema.AmbiguityError](err)
	if !ok {
		t.Fatalf("got %v, expected an AmbiguityError", err)
	}
	for i, expected := range []string{"q1: c b a", "q1: a b c"} {
		run, err := readText(t, ambiguous, schema.FormatColumns(ambiguity.Readings[i].Columns), runs.Options{})
		if err != nil || formatRankings(run) != expected {
			t.Errorf("reading %d: got %v, %v", i, run, err)
		}
	}
	for _, content := range []string{`{"q1":{"a":1,"b":0}}`, "q1 a 1\nq1 b 0\n", "query-id,corpus-id,score\nq1,a,1\nq1,b,0\n"} {
		run, err := readText(t, content, "", runs.Options{Order: runs.ByScore})
		if err != nil || formatRankings(run) != "q1: a b" {
			t.Errorf("%q: got %v, %v", content, run, err)
		}
	}
}

func TestLargeTablesEqualTRECInAnyOrder(t *testing.T) {
	order := make([]int, 40_000)
	for i := range order {
		order[i] = i
	}
	readAs := func(header, rowFormat string) string {
		text := []byte(header)
		for _, i := range order {
			text = fmt.Appendf(text, rowFormat, i/500, i, i%500+1, 1000.5-float64(i%500))
		}
		run, err := readText(t, string(text), "", runs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return formatRankings(run)
	}
	expected := readAs("", "%d Q0 d%d %d %v r\n")
	for range 2 {
		for header, rowFormat := range map[string]string{
			"": "%d\td%d\t%d\t%v\n", "qid,docno,rank,score\n": "%d,d%d,%d,%v\n",
			"\n": `{"qid":%d,"docno":"d%d","rank":%d,"score":%v}` + "\n", " ": `{"%d":{"d%d":%[4]v}}` + "\n",
		} {
			if readAs(header, rowFormat) != expected {
				t.Errorf("%q differs from TREC's format", rowFormat)
			}
		}
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
}

func TestJSONAndParquetRoundTrip(t *testing.T) {
	for kind, item := range []elements.Item{{Document: `a "b"`}, {Document: "007", Path: "/a[1]/b[2]"}, {Document: "d", Offset: 3, Length: 4}, {Document: "d", Offset: 7}} {
		expected := []runs.Topic{
			{ID: "01", Kind: runs.Kind(kind), Results: []runs.Result{{Item: item, Score: 0.1 + 0.2/3}}},
			{ID: "q 2", Kind: runs.Kind(kind), Results: []runs.Result{{Item: item, Score: 1}}},
		}
		for _, format := range []runs.Format{runs.JSON, runs.Parquet} {
			var text strings.Builder
			w := runs.NewWriter(&text, format, "mine", "")
			err := errors.Join((&runs.Run{Topics: expected}).WriteTopics(w), w.Close())
			if format == runs.JSON && kind > 0 {
				if !errors.Is(err, runs.ErrDocumentsOnlyFormat) {
					t.Errorf("JSON of %s: got %v", runs.Kind(kind), err)
				}
				continue
			}
			actual, readErr := readText(t, text.String(), "", runs.Options{})
			if err != nil || readErr != nil || !cmp.Equal(expected, actual.Topics, noLines) {
				t.Errorf("%s of %s: got %v, %v, %v", format, runs.Kind(kind), actual, err, readErr)
			}
		}
	}
}

func FuzzReadFormats(f *testing.F) {
	for _, test := range formatTests {
		f.Add(test.content, test.columns)
	}
	for content := range errorTests {
		f.Add(content, "")
	}
	f.Fuzz(func(t *testing.T, content, list string) {
		columns, _ := runs.ParseColumns(list)
		run, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(content), Columns: columns})
		if err == nil && (len(run.Topics[0].Results) == 0 || run.Topics[0].Results[0].Document == "") {
			t.Error("a topic has no results, or a result has no document")
		}
	})
}

func TestReadParquetOfAnotherWriter(t *testing.T) {
	run, err := runs.Read(t.Context(), "testdata/run.parquet", runs.Options{})
	if err != nil || formatRankings(run) != "q1: a b; q2: a b" {
		t.Errorf("got %v, %v", run, err)
	}
}
