package formats_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/schema"
)

// readExports returns the judgments of files, whose owners are f0, f1 and so on, as
// "topic/item/assessor=grade", followed by the warnings.
func readExports(t testing.TB, columns string, files ...string) (string, error) {
	opts := formats.Options{Tasks: new(formats.TaskIndex)}
	if columns != "" {
		var err error
		if opts.Columns, err = formats.ParseColumns(columns); err != nil {
			t.Fatal(err)
		}
	}
	var b assess.Builder
	for i, content := range files {
		name := fmt.Sprint("f", i)
		if err := formats.Read(&b, name, strings.NewReader(content), formats.Owner{Name: name}, opts); err != nil {
			return "", err
		}
	}
	set, err := b.Build(assess.Options{})
	if err != nil {
		return "", err
	}
	var parts []string
	for _, j := range set.All() {
		parts = append(parts, fmt.Sprintf("%s/%s/%s=%s", j.Topic, j.Item, j.Assessor.Name, set.Label(j.Grade)))
	}
	return fmt.Sprint(strings.Join(parts, " "), " ", set.Warnings), nil
}

func formatTask(id int, data string, annotations ...string) string {
	return fmt.Sprintf(`{"id":%d,"data":{%s},"total_annotations":2,"project":3,"annotations":[%s]}`+"\n", id, data, strings.Join(annotations, ","))
}

func formatAnnotation(user int, results ...string) string {
	return fmt.Sprintf(`{"completed_by":%d,"result":[%s]}`, user, strings.Join(results, ","))
}

func formatResult(question, value string) string {
	return fmt.Sprintf(`{"from_name":%q,"to_name":"text","value":{%s}}`, question, value)
}

const (
	turkHeader        = "HITId,WorkerId,AssignmentStatus,Input.query_id,Input.doc_id,"
	labelStudioHeader = "annotation_id,annotator,created_at,id,lead_time,"
)

var (
	yesResult = formatResult("rel", `"choices":["yes"]`)
	noResult  = formatResult("rel", `"choices":["no"]`)
)

// exportCases have the expected judgments or error, and a part of the expected warnings.
var exportCases = []struct{ name, content, columns, expected, warning string }{
	{
		name: "doccano labels",
		content: `{"id":1,"text":"a b","query_id":7,"doc_id":12345678901234567890,"label":["yes"],"comments":[],"Comments":[]}
{"id":2,"text":"c","query_id":7,"doc_id":"e","label":[],"Comments":[]}
{"id":3,"text":"d","query_id":7,"doc_id":"f","label":["no","yes"],"Comments":[]}`,
		expected: "7/12345678901234567890/f0=yes 7/e/f0= [", warning: "1 multi-label answer",
	},
	{
		name:     "doccano with several labels",
		content:  `{"id":1,"text":"a","label":["x, y","z"]}{"id":2,"text":"b","label":["z"]}{"id":3,"text":"c","label":["w","z"]}`,
		expected: `f0: 2 answers have several labels under "label"`,
	},
	{
		name:    "doccano with one label selected",
		content: `{"id":1,"text":"a","label":["x, y","z"]}{"id":2,"text":"b","label":["z"]}`, columns: "grade=label.x y",
		expected: "/1/f0=1 /2/f0=0 [",
	},
	{
		name:     "doccano spans count UTF-16 units",
		content:  `{"id":1,"text":"😀 red hat","label":[[3,6,"A"]]}{"id":2,"text":"b","label":[]}`,
		expected: "/1/f0=1 /1 2:3/f0=1 /2/f0= [",
	},
	{
		name:     "doccano entities with several labels",
		content:  `{"id":1,"text":"red hat","entities":[{"label":"A","start_offset":0,"end_offset":3},{"label":"B","start_offset":4,"end_offset":7}],"relations":[]}`,
		expected: "f0: the spans have several labels",
	},
	{
		name:     "a long table with a list of tags",
		content:  `{"id":"d","text":"a","labels":["x"],"grade":1}`,
		expected: "/d/f0=1 [",
	},
	{
		name:     "doccano with every user",
		content:  `{"id":1,"text":"a","annotations":[{"label":4,"user":1},{"label":5,"user":2}],"meta":{},"annotation_approver":null}`,
		expected: "/1/1=4 /1/2=5 [",
	},
	{
		name:     "one document id on different texts",
		content:  `{"id":1,"text":"first part","doc_id":"d","label":["yes"]}` + "\n" + `{"id":2,"text":"second part","doc_id":"d","label":["yes"]}`,
		expected: `f0:2: an earlier task has the doc_id "d" too`,
	},
	{
		name: "Label Studio choices",
		content: formatTask(1, `"passage":"a b"`, formatAnnotation(1, yesResult, formatResult("why", `"text":["because"]`)), formatAnnotation(2, noResult)) +
			formatTask(2, `"passage":"c d"`, `{"completed_by":{"id":1},"was_cancelled":true,"result":[`+noResult+`]}`, formatAnnotation(2)),
		expected: "/1/1=yes /1/2=no /2/2= [", warning: "1 cancelled annotation. Questions not read: why.",
	},
	{
		name:     "Label Studio predictions",
		content:  `{"id":1,"data":{"qid":"q","docno":"d"},"annotations":[` + formatAnnotation(1, formatResult("stars", `"rating":3`)) + `],"predictions":[{"model_version":"1","result":[` + formatResult("stars", `"rating":2`) + "," + yesResult + `]}]}`,
		expected: "q/d/1=3 q/d/model:1=2 [",
	},
	{
		name:     "Label Studio questions",
		content:  formatTask(1, `"text":"a"`, formatAnnotation(1, yesResult, formatResult("stars", `"rating":3`))),
		expected: "f0: the Label Studio export has 2 questions (rel, stars)",
	},
	{
		name:     "a second question after the sample",
		content:  strings.Repeat(formatTask(1, `"text":"a"`, formatAnnotation(1, yesResult)), 1001) + formatTask(2, `"text":"b"`, formatAnnotation(1, formatResult("stars", `"rating":3`))),
		expected: "f0: the Label Studio export has 2 questions",
	},
	{
		name: "Label Studio spans in either unit",
		content: formatTask(1, `"body":"😀 red\r\nhat"`,
			formatAnnotation(1, formatResult("s", `"start":2,"end":5,"text":"red","labels":["A"]`)),
			formatAnnotation(2, formatResult("s", `"start":3,"end":6,"text":"red","labels":["A"]`)),
			formatAnnotation(3, formatResult("s", `"start":2,"end":9,"text":"red\\nhat","labels":["A"]`)), formatAnnotation(4)),
		expected: "/1/1=1 /1 2:3/1=1 /1/2=1 /1 2:3/2=1 /1/3=1 /1 2:8/3=1 /1/4=0 [",
	},
	{
		name:     "a span that contradicts its quote",
		content:  formatTask(1, `"text":"red hat"`, formatAnnotation(1, formatResult("s", `"start":1,"end":4,"text":"red","labels":["A"]`))),
		expected: "f0:1: the spans, from 1 to 4 first, do not match",
	},
	{
		name:     "Label Studio boxes",
		content:  formatTask(1, `"image":"a.png"`, formatAnnotation(1, formatResult("box", `"x":1,"y":2,"rectanglelabels":["A"]`))),
		expected: "f0: no question of the Label Studio export has choices",
	},
	{
		name: "JSON-MIN",
		content: `[{"text":"a","source":"web","id":1,"rel":"yes","annotator":1,"annotation_id":1,"lead_time":2.5},
{"text":"b","source":"web","id":2,"rel":"no","annotator":1,"annotation_id":2,"lead_time":3},
{"text":"c","source":"web","id":3,"annotator":null,"annotation_id":null,"lead_time":null}]`,
		expected: "/1/1=yes /2/1=no [", warning: "1 unannotated task",
	},
	{
		name:     "JSON-MIN spans after white space",
		content:  `[{"text":"  red hat","id":1,"s":[{"start":2,"end":5,"text":"red","labels":["A"]}],"annotator":1,"annotation_id":1,"lead_time":2}]`,
		expected: "/1/1=1 /1 2:3/1=1 [",
	},
	{
		name:     "Label Studio CSV",
		content:  labelStudioHeader + "rel,source,text\n1,1,t,1,2,yes,web,a\n2,2,t,1,2,no,web,a\n3,1,t,2,2,no,news,b\n",
		expected: "/1/1=yes /1/2=no /2/1=no [",
	},
	{
		name:     "Label Studio CSV of one assessor",
		content:  labelStudioHeader + "rel,source,text\n1,1,t,1,2,yes,web,a\n3,1,t,2,2,no,news,b\n",
		expected: "f0: the Label Studio export has 2 questions (rel, source)",
	},
	{
		name:     "Label Studio CSV whose question is called topic",
		content:  labelStudioHeader + "source,text,topic\n1,1,t,1,2,web,a,sport\n3,1,t,2,2,news,b,music\n",
		expected: "f0: the Label Studio export has 2 questions (source, topic)",
	},
	{
		name: "Label Studio CSV with free text",
		content: labelStudioHeader + "rel,text,why\n1,1,t,1,2,yes,a,it says so twice\n2,2,t,1,2,no,a,it is about caps\n3,1,t,2,2,no,b,there is no hat\n" +
			"4,2,t,2,2,no,b,I see no hat\n5,1,t,3,2,no,c,the hat is blue\n6,2,t,3,2,no,c,this is an advertisement\n",
		expected: "/1/1=yes /1/2=no /2/1=no", warning: "Questions not read: why.",
	},
	{
		name:     "Mechanical Turk with respelled headers",
		content:  "hit_id,worker_id,assignment_status,input_doc,answer_rel\nH,W1,Approved,d,1\nH,W2,Rejected,d,0\n",
		expected: "/d/W1=1 [", warning: "1 rejected assignment",
	},
	{
		name:     "Label Studio CSV ratings",
		content:  labelStudioHeader + "stars,text\n1,1,t,1,2,\"[{\"\"rating\"\": 4}]\",a\n",
		expected: "/1/1=4 [",
	},
	{
		name: "Prodigy decisions",
		content: `{"text":"a","label":"REL","_task_hash":-7,"answer":"accept","_annotator_id":"r1"}
{"text":"a","label":"REL","_task_hash":-7,"answer":"reject","_session_id":"r2"}
{"text":"b","label":"REL","_task_hash":8,"answer":"ignore","_annotator_id":"r1"}`,
		expected: "/-7/r1=yes /-7/r2=no [", warning: "1 ignored task",
	},
	{
		name:     "Prodigy labels",
		content:  `{"text":"a","meta":{"doc_id":"d"},"label":"A","_task_hash":1,"answer":"accept"}{"text":"a","meta":{"doc_id":"d"},"label":"B","_task_hash":2,"answer":"reject"}`,
		expected: "f0: the Prodigy export has 2 questions (A, B)",
	},
	{
		name:    "Prodigy under the columns of a table",
		content: `{"text":"a","label":"A","_task_hash":1,"answer":"accept","_annotator_id":"r1"}`, columns: "grade=answer,assessor=_annotator_id,document=_task_hash",
		expected: "/1/r1=yes [",
	},
	{
		name:     "Prodigy choices",
		content:  `{"text":"a","options":[{"id":0},{"id":2}],"accept":[2],"_task_hash":1,"answer":"accept"}{"text":"b","options":[],"accept":[0],"_task_hash":2,"answer":"reject"}`,
		expected: "/1/f0=2 [", warning: "1 rejected task",
	},
	{
		name: "Prodigy spans count code points",
		content: `{"text":"😀 red","_view_id":"ner_manual","spans":[{"start":2,"end":5,"label":"A"}],"_input_hash":5,"_task_hash":1,"answer":"accept","_annotator_id":"r1"}
{"text":"😀 red","_view_id":"ner_manual","_input_hash":5,"_task_hash":2,"answer":"accept","_annotator_id":"r2"}`,
		expected: "/5/r1=1 /5 2:3/r1=1 /5/r2=0 [",
	},
	{
		name:     "Argilla",
		content:  `[{"id":"x","fields":{"text":"a"},"metadata":{},"suggestions":{"rel":{"value":"no","score":0.6,"agent":"m"}},"responses":{"rel":[{"value":"yes","user_id":"u1"},{"value":"no","user_id":"u2"}],"notes":[{"value":"hard","user_id":"u1"}]}}]`,
		expected: "/x/model:m=no /x/u1=yes /x/u2=no [",
	},
	{
		name:     "Argilla flattened",
		content:  `{"id":"x","text":"a","rel.responses":[1,2,0],"rel.responses.users":["u1","u2","u3"],"rel.responses.status":["submitted","draft","submitted"]}`,
		expected: "/x/u1=1 /x/u3=0 [", warning: "1 draft",
	},
	{
		name:     "Argilla from the server",
		content:  `{"id":"x","fields":{"body":"red hat"},"responses":[{"user_id":"u1","status":"submitted","values":{"s":{"value":[{"label":"A","start":4,"end":7}]}}},{"user_id":"u2","status":"discarded"}]}`,
		expected: "/x/u1=1 /x 4:3/u1=1 [", warning: "1 discarded response",
	},
	{
		name:     "Mechanical Turk",
		content:  turkHeader + "Answer.rel,Answer.comments,Approve,Reject\nH,W1,Approved,7,d,2,{}\nH,W2,Rejected,7,d,0,\nH,W3,Submitted,7,d,1,fine\nH,W4,Submitted,7,d,1,,,too fast\n",
		expected: "7/d/W1=2 7/d/W3=1 [", warning: "2 rejected assignments",
	},
	{
		name:     "Mechanical Turk radio buttons",
		content:  turkHeader + "Answer.rel.yes,Answer.rel.no\nH,W1,Approved,7,d,true,false\nH,W2,Approved,7,d,FALSE,TRUE\n",
		expected: "7/d/W1=yes 7/d/W2=no [",
	},
	{
		name:     "Mechanical Turk forms",
		content:  turkHeader + "Answer.taskAnswers\nH,W1,Approved,7,d," + `"[{""rel"":{""label"":""yes""}}]"` + "\n",
		expected: "7/d/W1=yes [",
	},
	{
		name:     "Mechanical Turk questions",
		content:  turkHeader + "Answer.a,Answer.b\nH,W1,Approved,7,d,1,0\n",
		expected: "f0: the Mechanical Turk batch has 2 questions",
	},
	{
		name:    "a misspelled question",
		content: turkHeader + "Answer.a\nH,W1,Approved,7,d,1\n", columns: "grade=b",
		expected: `f0: the Mechanical Turk batch has no question or label "b"`,
	},
	{
		name:     "unknown JSON",
		content:  `{"id":1,"project":3,"round":1,"things":[{"words":"a"}]}{"id":2,"project":3,"round":2,"things":[]}`,
		expected: "f0:1: the JSON is nested, and of no known format (its keys are id, project, round, things.words)",
	},
	{
		name:     "unknown JSON with a checked mapping",
		content:  `{"id":"d","votes":[{"user":{"name":"r1"},"label":1},{"user":{"name":"r2"},"label":0}]}`,
		expected: "f0:1: the JSON is nested",
	},
	{
		name:     "paths through arrays",
		content:  `{"queries":[{"id":7,"docs":[{"id":"d","v":[{"who":"r1","g":{"n":1}},{"who":"r2","g":{"n":0}}]},{"id":"e","v":[]}]}]}`,
		columns:  "assessor=queries.docs.v.who,grade=queries.docs.v.g.n",
		expected: "7/d/r1=1 7/d/r2=0 [", warning: "1 object without an element",
	},
	{
		name:    "paths as assessors",
		content: `{"doc":"d","v":{"a":1,"b":0}}{"doc":"e","v":{"a":0}}`, columns: "assessor=v.a,assessor=v.b",
		expected: "/d/v.a=1 /d/v.b=0 /e/v.a=0 [",
	},
	{
		name:    "parallel arrays",
		content: `{"doc":"d","a":[{"who":"r1"},{"who":"r2"}],"b":[{"g":1},{"g":0}]}`, columns: "assessor=a.who,grade=b.g",
		expected: `f0:1: "a" has 2 elements`,
	},
	{
		name:    "a misspelled path",
		content: `{"doc":"d","a":{"b":1}}`, columns: "grade=a.c",
		expected: `f0: there is no plain value at "a.c" (the keys are doc, a.b)`,
	},
	{
		name:     "flat objects with metadata",
		content:  `{"doc":"d","r1":1,"r2":0,"meta":{"page":4}}{"doc":"e","r1":0,"r2":0,"meta":{"page":5}}`,
		expected: "/d/r1=1 /d/r2=0 /e/r1=0 /e/r2=0 [",
	},
}

func TestExports(t *testing.T) {
	for _, c := range exportCases {
		actual, err := readExports(t, c.columns, c.content)
		if err != nil {
			actual = err.Error()
		}
		if !strings.HasPrefix(actual, c.expected) || !strings.Contains(actual, c.warning) {
			t.Errorf("%s: got %s\nexpected %s with %q", c.name, actual, c.expected, c.warning)
		}
		ambiguity, ok := errors.AsType[*schema.AmbiguityError](err)
		if !ok {
			continue
		}
		for _, reading := range ambiguity.Readings {
			columns := schema.FormatColumns(reading.Columns)
			if _, err := readExports(t, columns, c.content); err != nil {
				t.Errorf("%s: the suggested columns %s give %v", c.name, columns, err)
			}
		}
	}
}

func TestTasksOfSeveralExportsAreMatchedByData(t *testing.T) {
	first := `{"id":1,"text":"a","label":["yes"]}{"id":2,"text":"b","label":["no"]}`
	for second, expected := range map[string]string{
		`{"id":8,"text":"b","label":["no"]}{"id":9,"text":"c","label":["no"]}`:  "/2/f1=no /9/f1=no",
		`{"id":1,"text":"b","label":["no"]}{"id":2,"text":"a","label":["yes"]}`: "/2/f1=no /1/f1=yes",
		`{"id":1,"text":"c","label":["no"]}`:                                    `f1:1: the task "1" has other data here than in f0`,
	} {
		actual, err := readExports(t, "", first, second)
		if err != nil {
			actual = err.Error()
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("%s: got %s, expected %s", second, actual, expected)
		}
	}
}

func TestUTF16SpansBecomeCodePoints(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("aé語😀𝄞 ")
	for range 200 {
		text := make([]rune, 2+random.IntN(20))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		start := random.IntN(len(text) - 1)
		end := start + 1 + random.IntN(len(text)-start)
		content := fmt.Sprintf(`{"id":1,"text":"%s","label":[[%d,%d,"A"]]}`, string(text), len(utf16.Encode(text[:start])), len(utf16.Encode(text[:end])))
		actual, err := readExports(t, "", content)
		if expected := fmt.Sprintf("/1 %d:%d/", start, end-start); !strings.Contains(actual, expected) {
			t.Fatalf("%s: got %s, %v; expected %s", content, actual, err, expected)
		}
	}
}

// Any input gives judgments or an error, and the same each time.
func FuzzExports(f *testing.F) {
	for _, c := range exportCases {
		if len(c.content) < 2000 {
			f.Add(c.content, c.columns)
		}
	}
	f.Fuzz(func(t *testing.T, content, columns string) {
		if _, err := formats.ParseColumns(columns); err != nil {
			columns = ""
		}
		first := fmt.Sprint(readExports(t, columns, content, content))
		if second := fmt.Sprint(readExports(t, columns, content, content)); first != second {
			t.Errorf("got %.200q, then %.200q", first, second)
		}
	})
}
