package topics_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/xrel/xrel/elements/topics"
)

var formatCases = []struct{ name, content, columns, expected string }{
	{"SMART", "\n.I 001\r\n.T\r\nRye\r\n.A\r\nx\r\n.W\r\nand -wheat\r\n.I 0\r\n", "", "1=Rye and wheat"},
	{"SMART without an id", ".I 1\n.W\na\n.I\n", "", "error: stdin:4: the record does not start"},
	{"CACM", "<DOC>\n<DOCNO> 1 </DOCNO>\n rye &\n-wheat\n</DOC>\n<DOC><DOCNO>2</DOCNO>oats</DOC>", "", "1=rye wheat|2=oats"},
	{"CACM cut short", "<DOC><DOCNO>1</DOCNO>a</DOC>\n<DOC><DOCNO>2</DOCNO>b", "", "error: stdin:2: the <DOC> is never closed"},
	{"NTCIR WWW", "<queries><query><qid>0001</qid><content>rye</content><description>x</description></query></queries>", "", "0001=rye"},
	{"NTCIR CLIR", "<TOPIC>\n<NUM>001</NUM><SLANG>CH</SLANG><TITLE>rye & oats</TITLE><NARR><BACK>x</BACK></NARR></TOPIC>\n<TOPIC><NUM>002</NUM><TITLE>b</TITLE></TOPIC>", "", "001=rye oats|002=b"},
	{"NTCIR-1", "<TOPIC q=0101>\n<TITLE>\nrye\n</TITLE>\n<DESCRIPTION>x</DESCRIPTION></TOPIC>", "", "0101=rye"},
	{"NTCIR cut short", "<TOPIC><NUM>1</NUM><TITLE>a", "", "error: stdin:1: the <TOPIC> is never closed"},
	{"SQuAD", `{"version":"1.1","data":[{"title":"T","paragraphs":[{"context":"c","qas":[{"question":"Why rye?","id":"a1","answers":[{"text":"x"}]}]},{"context":"d","qas":[]}]}]}`, "", "a1=Why rye"},
	{"flat SQuAD", `{"id":"a1","title":"T","context":"c","question":"Why rye?","answers":{"text":["x"]}}`, "", "a1=Why rye"},
	{"HotpotQA", `[{"_id":"5a","answer":"no","question":"Is rye -wheat?","context":[["T",["s"]]],"type":"bridge"}]`, "", "5a=Is rye wheat"},
	{"Natural Questions", `{"document_url":"u","question_text":"rye -wheat","question_tokens":["rye"],"example_id":-7978031037607937661}`, "", "-7978031037607937661=rye wheat"},
	{"nested question", `{"id":"1","document":{"title":"T"},"question":{"text":"why rye","tokens":["why"]}}`, "", "1=why rye"},
	{"no ids", `{"question":"why rye","answer":["x"]}` + "\n" + `{"question":"why oats","answer":["y"]}`, "", "1=why rye|2=why oats"},
	{"BEIR", `{"_id":"q1","text":"rye -wheat","metadata":{"query":"x"}}`, "", "q1=rye wheat"},
	{"BEIR's metadata", `{"_id":"q1","text":"rye","metadata":{"query":"oats"}}`, "query=metadata.query", "q1=oats"},
	{"texts by id", `{"1":"rye -wheat","PLAIN-2":"oats"}`, "", "1=rye wheat|PLAIN-2=oats"},
	{"objects by id", `{"7":{"title":"rye"},"8":{"title":"oats"}}`, "", "7=rye|8=oats"},
	{"texts in a container", `{"queries":{"a1":"rye"},"corpus":{"d1":"x"}}`, "", "a1=rye"},
	{"report", `{"tables":{"other":[{"a":1}],"topics":[{"topic":"1","title":"rye"}]}}`, "", "1=rye"},
	{"unknown keys", `{"uid":"1","claim":"rye is a grain"}`, "", "error: no column or key names the query (the names are uid"},
	{"mapped keys", `{"uid":"1","claim":"rye is a grain"}`, "query=claim", "1=rye is a grain"},
	{"repeated key", `{"id":"1","query":"a","Query":"b"}`, "", "error: twice"},
	{"synonyms", "Question ID;Query Text\nq1;rye\n", "", "q1=rye"},
	{"topic as a subject", "topic,qid,query\nold grains,1,rye\n", "", "1=rye"},
	{"one column", "query\nrye, oats\nwheat\n", "", "1=rye oats|2=wheat"},
	{"two ids", "a_id,b_id,query\n1,2,rye\n", "", "error: several columns"},
	{"duplicate id", "qid,query\n1,rye\n1,oats\n", "", "error: stdin:3: topic 1 is also at"},
	{"positions", "rye\tx\t1\noats\ty\t2\n", "topic=3,query=1", "1=rye|2=oats"},
	{"unknown column", "qid,query\n1,rye\n", "query=x", "error: no such column"},
	{"query that is a header", "1\tquery\n2\trye\n", "", "1=query|2=rye"},
}

// loadQueries returns "id=query" for each topic, joined by bars.
func loadQueries(t *testing.T, content string, opts topics.Options) (string, error) {
	opts.Stdin = strings.NewReader(content)
	all, _, err := topics.Load(t.Context(), "-", opts)
	var queries []string
	for _, topic := range all {
		queries = append(queries, topic.ID+"="+topic.Query(titleField))
	}
	return strings.Join(queries, "|"), err
}

func TestFormats(t *testing.T) {
	for _, c := range formatCases {
		var opts topics.Options
		if c.columns != "" {
			var err error
			if opts.Columns, err = topics.ParseColumns(c.columns); err != nil {
				t.Fatal(err)
			}
		}
		actual, err := loadQueries(t, c.content, opts)
		if message, isError := strings.CutPrefix(c.expected, "error: "); isError {
			if err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%s: got %q and %v, expected the error %s", c.name, actual, err, message)
			}
		} else if err != nil || actual != c.expected {
			t.Errorf("%s: got %q and %v, expected %q", c.name, actual, err, c.expected)
		}
	}
}

func TestParquetTopics(t *testing.T) {
	type row struct {
		ID    int64  `parquet:"_id"`
		Title string `parquet:"title"`
		Text  string `parquet:"text"`
	}
	var content bytes.Buffer
	if err := parquet.Write(&content, []row{{7, "", "rye -wheat"}}); err != nil {
		t.Fatal(err)
	}
	if actual, err := loadQueries(t, content.String(), topics.Options{}); actual != "7=rye wheat" {
		t.Errorf("got %q and %v", actual, err)
	}
}

func TestCranfieldQueriesAreNumberedAsInTheQrels(t *testing.T) {
	content := ".I 001\n.W\na\n.I 002\n.W\nb\n.I 004\n.W\nc\n"
	for id := 144; id <= 365; id++ {
		content += fmt.Sprintf(".I %d\n.W\nd\n", id)
	}
	for source, expected := range map[topics.IDSource]string{"": "1=a|2=b|3=c|4=d", topics.FileIDs: "1=a|2=b|4=c|144=d"} {
		if actual, err := loadQueries(t, content, topics.Options{IDs: source}); !strings.HasPrefix(actual, expected) {
			t.Errorf("IDs %q: got %.30q and %v, expected %s", source, actual, err, expected)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range formatCases {
		f.Add(c.content, c.columns)
	}
	f.Fuzz(func(t *testing.T, content, list string) {
		columns, _ := topics.ParseColumns(list)
		if _, err := loadQueries(t, content, topics.Options{Columns: columns}); err != nil && !strings.HasPrefix(err.Error(), "stdin") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
