package formats_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/elements"
)

// textDocuments maps document ids to their texts.
type textDocuments map[string]string

func (d textDocuments) Document(_ context.Context, id string) (*elements.Document, error) {
	if text, ok := d[id]; ok {
		return &elements.Document{ID: id, Text: text}, nil
	}
	return nil, fmt.Errorf("%s: %w", id, elements.ErrNotFound)
}

var quotedDocuments = textDocuments{"n": "Café 🎩 hats are\n  warm. It’s wool. Caps are not warm."}

// testCollectionCases expect all judgments, or the start of an error.
var testCollectionCases = []struct {
	name              string
	format            formats.Format
	content, expected string
}{
	{"nested JSON", "", `{"q1": {"a": 1, "b": 0, "c": null}, "q2": {}, "q3": {"a": 2.0}}`, "q1/a/me=1 q1/b/me=0 q1/c/me= q3/a/me=2"},
	{"nested JSON with a run's scores", "", "{\"q1\": {\"a\": 3,\n\"b\": 2.5}}", "f:2: this is a run"},
	{"nested JSON with fractions, by name", formats.NestedJSON, `{"q1": {"a": 0.5}}`, "q1/a/me=0.5"},
	{"nested JSON with an array", "", "{\"q1\": {\"a\": 1, \"b\": 1, \"c\": 0,\n\"d\": [1]}}", `f:2: the grade of the document "d"`},
	{"data frame by columns", "", `{"qid": {"0": 1, "1": 1}, "docid": {"0": 7, "1": 8}, "rel": {"0": 1, "1": 0}}`, "f:1: the keys may be the columns"},
	{"data frame by index", "", `{"0": {"qid": 1, "docid": 7, "rel": 1}}`, "f:1: the keys may be the columns"},
	{"wide data frame", "", `{"r1": {"0": 1, "1": 1}, "r2": {"0": 1, "1": 0}}`, "f:1: the keys may be the columns"},

	{"NTCIR", "", "Round 2\n# checked\n0007 a L2\n0007\tb  L0\n0007 c L1\n", "0007/a/me=2 0007/b/me=0 0007/c/me=1"},
	{"NTCIR with a short line", "", "7 a L2\n7 b L0\n7 c\n", "f:3: a line of NTCIR qrels has 3 fields"},
	{"NTCIR with a short first line", formats.NTCIR, "7 a\n7 b L0\n", "f:1: a line of NTCIR qrels has 3 fields"},
	{"prels", "", "1 a 1 0 1\n1 b 0 1 0.25\n2 a 2 1 5e-3\n", "1/a/me=1 1/b/me=0 2/a/me=2"},
	{"prels with a probability above 1", "", "1 a 1 0 1\n1 b 0 1 0.25\n2 a 2 1 5\n", "f:3: a line of TREC prels"},
	{"three binary assessors", "", "1 a 1 0 1\n1 b 0 1 0\n2 a 1 1 1\n", "f:1: "},

	{"subtopics", "", "1 1 a 1\n1 2 a 0\n1 1 b 0\n1 2 b 1\n", "f:2: line 1 has this document too, with another value in the second column, which may be a subtopic"},
	{"subtopics, by name", formats.Diversity, "1 1 a 1\n1 2 a 0\n1 1 b -2\n1 2 b 2\n2 0 a 0\n", "1/a/me=1 1/b/me=2 2/a/me=0"},
	{"subtopics with levels", formats.Diversity, "1 1 a L1\n1 2 a L3\n", "1/a/me=3"},
	{"subtopics under a header", "", "qid,subtopic_id,doc_id,relevance\n1,x,a,0\n1,y,a,1\n", "1/a/me=1"},
	{"two grades for a subtopic", formats.Diversity, "1 1 a 1\n1 1 a 0\n", "f:2: line 1 has another grade"},

	{"CISI", "", "     1     28\t0\t0.000000\r\n     1     35\t0\t0.000000\r\n", "1/28/me=1 1/35/me=1"},
	{"CACM", "", "01 1410  0 0\n10 0046  0 0\n", "1/1410/me=1 10/46/me=1"},
	{"Cranfield", "", "1 184 2\n1 29 1\n1 486 -1\n", "f:1: the third column may hold Cranfield's reversed codes"},
	{"Cranfield, reversed", formats.Cranfield, "1 184 2 \n1 29 1\n1 12 4\n1 486 -1\n1 7 5\n", "1/184/me=3 1/29/me=4 1/12/me=1 1/486/me=0 1/7/me=0"},
	{"Cranfield in four columns", formats.Cranfield, "1 0 184 1\n1 0 29 -1\n", "1/184/me=4 1/29/me=0"},
	{"Cranfield, not reversed", formats.SMART, "1 184 2\n1 29 1\n", "1/184/me=2 1/29/me=1"},
	{"Cranfield with code 0", formats.Cranfield, "1 184 2\n1 29 0\n", "f:2: a line of Cranfield qrels"},

	{"BEIR", "", "query-id\tcorpus-id\tscore\nq\ta\t2\nq\tb\t1\n", "q/a/me=2 q/b/me=1"},
	{"BEIR as JSON Lines", "", `{"query-id": "q", "corpus-id": "a", "score": "2"}`, "q/a/me=2"},

	{"Quepid book", "", `{"query_doc_pairs": [{"query_text": "red hat", "doc_id": 7, "judgements": [
		{"rating": 2.0, "user_email": "r1"}, {"rating": null, "unrateable": true, "user_email": "r2"},
		{"rating": null, "judge_later": true, "user_email": "r3"}, {"rating": 0.0}]},
		{"query_text": "red hat", "doc_id": "8", "judgements": []}]}`, "red hat/7/r1=2 red hat/7/r2=cannot judge red hat/7/r3= red hat/7/anonymous=0"},
	{"Quepid book without a document", "", "{\"query_doc_pairs\": [\n{\"query_text\": \"hat\"}]}", `f:2: expected an object with a value for the key "doc_id"`},
	{"Quepid case", "", `{"case_name": "Hats", "queries": [{"query_text": "cap", "ratings": []}, {"query_text": "hat", "ratings": [{"doc_id": "a", "rating": 3.0}]}]}`, "hat/a/me=3"},
	{"Quepid ratings", "", `{"queries": [{"query": "cap"}, {"query": "hat", "ratings": {"a": 3.0, "b": 1}}]}`, "hat/a/me=3 hat/b/me=1"},
	{"Quepid detailed CSV", "", "Team Name,Case Name,Case ID,Query Text,Doc ID,Doc Position,Title,Rating,id,rating\r\nT,Hats,4,hat,a,1,Wool,3,x,4.5\r\nT,Hats,4,hat,b,2,Felt,,y,2\r\nT,Hats,4,cap\r\n", "hat/a/me=3 hat/b/me="},
	{"Quepid basic CSV", "", "query,docid,rating\nhat,a,3.0\ncap\nhat,b,\n", "hat/a/me=3 hat/b/me="},
	{"Quepid book CSV", "", "query,docid,r1,r2\nhat,a,3.0,\nhat,b,0.0,1.0\n", "hat/a/r1=3 hat/b/r1=0 hat/b/r2=1"},

	{"OpenSearch import", "", `{"name": "L", "type": "IMPORT_JUDGMENT", "judgmentRatings": [{"query": "hat", "ratings": [{"docId": "a", "rating": "3.000"}, {"docId": "b", "rating": 0}]}]}`, "hat/a/me=3 hat/b/me=0"},
	{"OpenSearch response", "", `{"hits": {"hits": [
		{"_source": {"id": "1", "name": "L", "judgmentRatings": [{"query": "hat", "ratings": [{"docId": "a", "rating": "1"}]}]}},
		{"_source": {"id": "2", "name": "L", "judgmentRatings": [{"query": "hat", "ratings": {"a": "0.5"}}]}}]}}`, "hat/a/L=1 hat/a/L (2)=0.5"},
	{"OpenSearch without a rating", "", "{\"judgmentRatings\": [{\"query\": \"hat\", \"ratings\": [\n{\"docId\": \"a\"}]}]}", `f:2: the document "a" has no key "rating"`},

	{"RRE groups", "", `{"index": "i", "topics": [{"query_groups": [
		{"name": "g1", "queries": [{"placeholders": {"$query": "hat"}}, {"placeholders": {"$query": "cap"}}], "relevant_documents": {"a": {"gain": 3}}},
		{"name": "g2", "queries": [{"placeholders": {"$query": "cap"}}], "relevant_documents": {"b": {"rating": 2}}}]}]}`, "hat/a/me=3 g1: cap/a/me=3 g2: cap/b/me=2"},
	{"RRE by gain", "", `{"queries": [{"placeholders": {"$query": "hat"}, "relevant_documents": {"1.0": ["a", 7], "3": ["b"]}}]}`, "hat/a/me=1 hat/7/me=1 hat/b/me=3"},
	{"RRE without a gain", "", "{\"queries\": [{\"placeholders\": {\"$q\": \"hat\"}, \"relevant_documents\": {\n\"a\": {}}}]}", `f:2: the document "a" has no key "gain"`},

	{"quote", "", "question,answer,doc,evidence\nq,Yes they are,n,hats are warm.\nr,Wool,n,It's wool\ns,None,n,\n", "q/n 7:16/me=1 r/n 24:9/me=1"},
	{"quotes in JSON", "", `{"qid": 1, "doc": "n", "quotes": ["Café", {"text": "Caps"}]}`, "1/n 0:4/me=1 1/n 35:4/me=1"},
	{"absent quote", "", "doc,quote\nn,hats\nn,socks\n", `f:3: the quote "socks" is not in the document "n"`},
	{"ambiguous quote", "", "doc,quote\nn,warm\n", `f:2: the quote "warm" is ambiguous: it occurs at the offsets 18 and 48`},
	{"quote of an unknown document", "", "doc,quote\nx,warm\n", "f:2: x: "},
	{"quote as a remark", "", "doc,grade,evidence\nn,2,socks\n", "/n/me=2"},
	{"quote in a wide table", "", "doc,excerpt,r1,r2\nn,some long socks,1,0\nm,some other text,0,0\n", "/n/r1=1 /n/r2=0 /m/r1=0 /m/r2=0"},
	{"quote beside a verdict", "", "doc,quote,ok\nn,hats,yes\nn,Caps,no\n", `f:1: the column "ok" beside the quotes may hold grades`},
	{"graded quotes", formats.Quotes, "doc,quote,grade\nn,hats,2\nm,,0\n", "/n 7:4/me=2 /m/me=0"},
	{"excerpt", "", "question,references,corpus_id\n" + `q,"[{""content"": ""warm"", ""start_index"": 48, ""end_index"": 52}]",n`, "q/n 48:4/me=1"},
	{"shifted excerpt", "", "question,references,corpus_id\n" + `q,"[{""content"": ""warm"", ""start_index"": 47, ""end_index"": 51}]",n`, `f:2: the excerpt is "warm", but the document "n" has " war"`},
	{"excerpt of another length", "", "question,references,corpus_id\n" + `q,"[{""content"": ""warm"", ""start_index"": 48, ""end_index"": 53}]",n`, `f:2: the excerpt "warm" has 4 code points`},
}

func TestReadTestCollections(t *testing.T) {
	for _, c := range testCollectionCases {
		actual := read(c.content, formats.Options{Format: c.format, Documents: quotedDocuments})
		if isError := strings.HasPrefix(c.expected, "f:"); actual != c.expected && !(isError && strings.HasPrefix(actual, c.expected)) {
			t.Errorf("%s:\n     got %s\nexpected %s", c.name, actual, c.expected)
		}
	}
}

func TestWorkbooksOfTestCollections(t *testing.T) {
	quotes := workbook(t, map[string][][]any{"Notes": {{"Paste the evidence"}}, "ann": {{"Round 2"}, {"Question", "Document", "Quote"}, {"q", "n", "It's wool"}}})
	if actual := read(quotes, formats.Options{Documents: quotedDocuments}); actual != "q/n 24:9/me=1" {
		t.Errorf("quotes: got %s", actual)
	}
	beir := workbook(t, map[string][][]any{"ann": {{"query-id", "corpus-id", "score"}, {"q", "a", 2}}})
	for _, content := range []string{beir, "query-id\tcorpus-id\tscore\nq\ta\t2\n", `{"query-id": "q", "corpus-id": "a", "score": 2}`} {
		var builder assess.Builder
		if err := formats.Read(&builder, "f", strings.NewReader(content), formats.Owner{Name: "me"}, formats.Options{}); err != nil {
			t.Fatal(err)
		}
		set, err := builder.Build(assess.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if source := set.Inputs()[0]; source.RelevanceRule != assess.RelevantAboveZero {
			t.Errorf("BEIR: got %+v", source)
		}
	}
}

func TestSubtopicsAfterManyLinesAreRefused(t *testing.T) {
	var content strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&content, "1 0 d%d 1\n", i)
	}
	content.WriteString("2 1 a 1\n2 2 a 0\n")
	if actual := read(content.String(), formats.Options{}); !strings.HasPrefix(actual, "f:3002: line 3001") || !strings.Contains(actual, "subtopic") {
		t.Errorf("got %.200s", actual)
	}
}

// The larger count selects the suffix array.
func TestQuoteOffsetsMatchConstruction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, quoteCount := range []int{20, 600} {
		var text []rune
		var expected []string
		table := "doc,quote\n"
		for i := range quoteCount {
			separator := []string{" ", "\n", " \t ", "\u00a0"}[random.IntN(4)]
			passage := []rune(fmt.Sprintf("<é%d%s🎩>", i, separator))
			text = append(text, []rune(strings.Repeat(separator+"ü", random.IntN(3)))...)
			expected = append(expected, fmt.Sprintf("/n %d:%d/me=1", len(text), len(passage)))
			text = append(text, passage...)
			table += fmt.Sprintf("n,<é%d 🎩>\n", i)
		}
		opts := formats.Options{Documents: textDocuments{"n": string(text)}}
		if actual := read(table, opts); actual != strings.Join(expected, " ") {
			t.Errorf("%d quotes: got %.200s", quoteCount, actual)
		}
		if actual := read(table+"n,🎩\n", opts); !strings.Contains(actual, "is ambiguous") {
			t.Errorf("%d quotes and a repeated one: got %.200s", quoteCount, actual)
		}
	}
}

func TestNestedJSONRoundTrip(t *testing.T) {
	expected := map[string]map[string]int{"red \"hat\"": {"a b": 2, "é\\": -1}, "007": {"1": 0}}
	content, err := json.Marshal(expected)
	if err != nil {
		t.Fatal(err)
	}
	var builder assess.Builder
	if err := formats.Read(&builder, "f", bytes.NewReader(content), formats.Owner{Name: "me"}, formats.Options{}); err != nil {
		t.Fatal(err)
	}
	set, err := builder.Build(assess.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := formats.Files(t.Context(), set, formats.ToNestedJSON, nil)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := files[0].Write(&written); err != nil {
		t.Fatal(err)
	}
	var actual map[string]map[string]int
	if err := json.Unmarshal(written.Bytes(), &actual); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %s, %v", &written, err)
	}
}

func FuzzTestCollections(f *testing.F) {
	names := []formats.Format{"", formats.NestedJSON, formats.NTCIR, formats.Prels, formats.Diversity, formats.SMART, formats.Cranfield, formats.BEIR, formats.Quepid, formats.SearchRelevance, formats.RRE, formats.Quotes}
	for _, c := range testCollectionCases {
		f.Add(c.content, uint8(slices.Index(names, c.format)))
	}
	f.Fuzz(func(t *testing.T, content string, index uint8) {
		opts := formats.Options{Format: names[int(index)%len(names)], Documents: quotedDocuments, KeepExtras: index > 127}
		if first, second := read(content, opts), read(content, opts); first != second || first == "" {
			t.Errorf("got %.200q, then %.200q", first, second)
		}
	})
}
