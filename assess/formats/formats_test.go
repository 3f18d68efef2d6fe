package formats_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
)

// read returns the judgments of a file as "topic/item/assessor=grade", or its error.
func read(content string, opts formats.Options) string {
	var b assess.Builder
	if err := formats.Read(&b, "f", strings.NewReader(content), formats.Owner{Name: "me"}, opts); err != nil {
		return err.Error()
	}
	set, err := b.Build(assess.Options{})
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, j := range set.All() {
		lines = append(lines, fmt.Sprintf("%s/%s/%s=%s", j.Topic, j.Item, j.Assessor.Name, set.Label(j.Grade)))
	}
	return strings.Join(lines, " ")
}

func workbook(t *testing.T, sheets map[string][][]any) string {
	f := excelize.NewFile()
	for _, name := range []string{"Notes", "ann", "bob"} {
		for i, row := range sheets[name] {
			f.NewSheet(name)
			f.SetSheetRow(name, fmt.Sprintf("B%d", i+2), &row)
		}
	}
	buffer, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "topic,document,assessor,grade\n1,007,Zoë,2\n1,007,b,0\n1,d2,Zoë,1\n1,d2,b,1\n"
	const want = "1/007/Zoë=2 1/007/b=0 1/d2/Zoë=1 1/d2/b=1"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	w.Write([]byte(clean))
	w.Close()
	for name, content := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":        utf16,
		"gzip":          zipped.String(),
		"semicolons":    strings.ReplaceAll(clean, ",", ";"),
		"spaces":        strings.ReplaceAll(clean, ",", "  "),
		"title":         "Grades of each document, by topic\nRound,2\n\n" + clean,
		"empty rows":    strings.ReplaceAll(clean, "\n", "\n,,,\n\n"),
		"padding":       strings.NewReplacer(",", " , ", "\n", " \n").Replace(clean),
		"capitals":      strings.Replace(clean, "topic,document,assessor,grade", "QID,Doc ID,JUDGES,Labels", 1),
		"loose accent":  strings.Replace(clean, "d2,Zoë", "d2,Zoe\u0308", 1),
		"joined files":  strings.Replace(clean, "1,d2", "topic,document,assessor,grade\n1,d2", 1),
		"query and qid": "query,qid,item,rater,score,label\nwhy,1,007,Zoë,0.3,2.0\nwhy,1,007,b,0.1,0\nwhy,1,d2,Zoë,0.2,1\nwhy,1,d2,b,0.5,1\n",
		"wide":          "Topic,Item,Text,Zoë,b,Mean\n1,007,one thing,2,0,1\n1,d2,another,1,1,1\nTotal,,,3,1,\n",
		"JSON Lines": `{"qid":1,"doc":"007","judge":"Zo\u00eb","grade":2}` + "\n" + `{"grade":"0","judge":"b","doc":"007","qid":1}` + "\n\n" +
			`{"qid":1,"doc":"d2","judge":"Zoë","grade":1.0,"why":{"a":[1]}}{"qid":"1","doc":"d2","judge":"b","grade":1}`,
		"workbook": workbook(t, map[string][][]any{
			"Notes": {{"Please fill in the next sheet"}},
			"ann":   {{"Round 2"}, {"topic", "document", "assessor", "grade"}, {1, "007", "Zoë", 2}, {1, "007", "b", 0}, {}, {1, "d2", "Zoë", 1.0}, {1, "d2", "b", "1"}},
		}),
	} {
		if got := read(content, formats.Options{}); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

var shapes = []struct{ name, content, want string }{
	{"two columns of E and S", "doc,E,S\nd,3,3.0\ne,0,0\nf,,\n", "/d/me=E3S3 /e/me=E0S0 /f/me="},
	{"an illegal point", "doc,E,S\nd,3,3\ne,0,2\n", "f:3: exhaustivity"},
	{"raters called E and S", "doc,A,E\nd,3,2\ne,0,2\n", "/d/A=3 /d/E=2 /e/A=0 /e/E=2"},
	{"passages", "doc,offset,length,grade\nd,0,10,1\nd,,,0\n", "/d 0:10/me=1 /d/me=0"},
	{"cannot judge", "doc,grade\nd,Cannot judge\ne,0\nf,NA\n", "/d/me=cannot judge /e/me=0 /f/me="},
	{"decimal commas", "doc;grade\nd;0,5\ne;1\n", "/d/me=0.5 /e/me=1"},
	{"an unquoted comma", "doc,grade\nd,1\ne,0,5\nf,1\n", "f:3: the row has 3 cells"},
	{"a short row", "topic,doc,judge,grade\n1,d,a,1\n1,e\n", "f:3: the row has 2 cells"},
	{"no grade column", "doc,judge,verdict\nd,a,1\n", "f:1: no column holds the grade"},
	{"two grade columns", "doc,label,relevance\nd,1,0\n", "f:1: columns 2 (label) and 3 (relevance)"},
	{"long or wide", "doc,label,gpt\nd,1,0\ne,0,1\nf,1,0\n", `f:1: the column "gpt" holds grades`},
	{"wide without ids", "ann,bob\nyes,no\nno,no\n", "/1/ann=yes /1/bob=no /2/ann=no /2/bob=no"},
	{"wide with unnamed ids", "nr,ann,bob\n1,1,0\n2,0,0\n3,1,1\n4,0,1\n5,0,0\n6,1,1\n", "/1/ann=1 /1/bob=0 /2/ann=0"},
	{"wide with row names", ",ann,bob\n0,1,0\n1,0,0\n", "/0/ann=1 /0/bob=0 /1/ann=0 /1/bob=0"},
	{"wide with word ids", "page,ann,bob,kind\nx,1,0,news\ny,0,0,news\n", "/x/ann=1 /x/bob=0 /y/ann=0 /y/bob=0"},
	{"ids or grades", "essay,ann,bob\n1,1,2\n2,3,3\n3,3,3\n", `f:1: the column "essay" counts the rows`},
	{"row numbers", "#,doc,ann,bob,Same\n1,a,1,1,1\n2,b,0,1,0\n", "/a/ann=1 /a/bob=1 /b/ann=0"},
	{"a probability", "doc,human,gpt,p\na,1,1,0.9\nb,0,0,0.2\nc,1,1,0.7\nd,0,0,0.1\ne,1,1,0.8\n", `f:1: the column "p" holds values of another kind`},
	{"an assessor or a remark", "doc,ann,Mary Round,bob\na,1,1,1\nb,0,0,1\n", `f:1: the column "Mary Round" has the header of metadata`},
	{"sorted scores", "Ann,Bob\n12,12\n15,14\n17,17\n20,21\n26,25\n31,31\n", "/1/Ann=12 /1/Bob=12"},
	{"a summary", "doc,ann,bob\nmax,1,1\nb,0,1\nCount,2,2\nStd Dev,0.5,0\n", "/max/ann=1 /max/bob=1 /b/ann=0 /b/bob=1."},
	{"a heading as the id", "doc,ann,bob\nb,0,1\n# One,1,1\n# a comment\n", "/b/ann=0 /b/bob=1 /# One/ann=1 /# One/bob=1."},
	{"plus and minus", "doc,ann,bob\na,+,-\nb,-,+\n", "/a/ann=+ /a/bob=-"},
	{"wide E and S", "doc,ann_E,ann_S,bob E,bob S\na,3,3,3,2\nb,0,0,1,1\n", "/a/ann=E3S3 /a/bob=E3S2 /b/ann=E0S0"},
	{"an assessor called judge", "doc,human,judge\na,1,1\nb,0,1\n", "/a/human=1 /a/judge=1"},
	{"assessors as rows", ",doc1,doc2\nAnn,1,2\nBob,2,2\n", "f:1: the columns may be items"},
	{"a response beside grades", "id,response,human,gpt\n1,Paris,1,1\n2,Rome,0,1\n", "f:1: the grades may be in"},
	{"a nested grade", `{"doc":"a","label":{"score":1}}`, "f:1: the JSON is nested"},
	{"a stray quote", "doc\ttext\tann\tbob\na\tone\t1\t1\nb\t\"He said so\t0\t0\nc\tis 5\"\t2\t1\n", "f:3: a quote opens here"},
	{"the grade Average", ",Good,Average\nGood,1,0\nAverage,0,1\n", "/1/rows=Good /1/columns=Good /2/rows=Average /2/columns=Average."},
	{"counts from pandas", "ann,0.0,1.0\n0,1,0\n1,0,1\n", "/1/rows=0 /1/columns=0 /2/rows=1"},
	{"counts of assessors", "item,0,1,2\na,3,0,0\nb,1,1,1\n", "f:1: the columns seem to be grades"},
	{"counts", "a \\ b,0,1,Total\n0,1,,1\n1,1,0,1\nTotal,2,0,2\n", "/1/a=0 /1/b=0 /2/a=1 /2/b=0"},
	{"counts with a slip", ",yes,no\nyes,1,2\nnot,3,4\n", "f:1: this may be a wide table, or a table of counts"},
	{"qrels", "# round 1\n1 0 a 1\n1\t0\tb\t0\n", "1/a/me=1 1/b/me=0"},
	{"qrels with rounds", "1 0.5 a 1\n1 1 b 0\n2 1 c 0\n", "1/a/me=1 1/b/me=0 2/c/me=0"},
	{"qrels with a fraction", "1 Q0 a 0.9\n1 Q0 b 0\n", "1/a/me=0.9 1/b/me=0"},
	{"qrels cut short", "1 0 a 1\n1 0 b 1\n1 0 c\n", "f:3: a line of qrels has 4 fields"},
	{"qrels with a word", "1 0 a 1\n1 0 b yes\n", `f:2: the grade "yes" is not a number`},
	{"qrels or assessors", "1 1 a 1\n1 2 a 0\n1 1 b 0\n1 1 c 0\n", "f:2: line 1 has this document too"},
	{"votes", "1\t20_a\t685\t0\n2\t20_a\t703\t1\n3\t20_b\t685\t1\n", "f:1: no judgments found: the table has 4 columns and no header, and is not TREC qrels"},
	{"passage qrels", "9 Q0 111 30 500 12 200:10 12:20 \r\n9 Q0 222 7 800 \r\n", "f:2: a line of passage qrels"},
	{"a run", "1 Q0 a 1 2.5 bm25\n", "f:1: this is a run"},
	{"Latin-1", "doc,grade\n\nZo\xeb,1\n", "f:3: not UTF-8"},
	{"bad JSON", "{\"doc\":1,\"grade\":1}\n{\"doc\":,}\n", "f:2: malformed JSON"},
	{"INEX 2004", "<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE assessments SYSTEM 'absent.dtd'>\n<assessments pool='9' topic-id='150'><file file='x/\xe9'>" +
		"<path path='/a' exhaustiveness='3' specificity='1'/><path path='/a/b' inpool='true'/><path path='/a/c' exhaustiveness='U' specificity='U'/></file></assessments>",
		"150/x/é /a[1]/me=E3S1 150/x/é /a[1]/b[1]/me= 150/x/é /a[1]/c[1]/me="},
	{"INEX 2002", `<assessments topic="1"><file file="x"><path path="/a" relevance="3" coverage="E"/></file></assessments>`, "1/x /a[1]/me=3E"},
	{"INEX with an illegal point", "<assessments topic='1'>\n<file file='x'>\n<path path='/a' exhaustiveness='0' specificity='2'/></file></assessments>", "f:3: exhaustivity"},
	{"INEX cut short", "<assessments topic='1'>\n<file file='x'>\n", "f:3: malformed XML"},
}

func TestShapes(t *testing.T) {
	for _, c := range shapes {
		if got := read(c.content, formats.Options{}); !strings.HasPrefix(got+".", c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestSheetsAreAssessors(t *testing.T) {
	content := workbook(t, map[string][][]any{"ann": {{"item", "grade"}, {"d", 1}}, "bob": {{"item", "grade"}, {"d", 0}}})
	if got := read(content, formats.Options{}); got != "/d/ann=1 /d/bob=0" {
		t.Errorf("got %s", got)
	}
	batches := workbook(t, map[string][][]any{"ann": {{"item", "grade"}, {"d", 1}}, "bob": {{"item", "grade"}, {"e", 0}}})
	if got := read(batches, formats.Options{}); got != "/d/me=1 /e/me=0" {
		t.Errorf("with no item in common: got %s", got)
	}
	if got := read(content, formats.Options{Sheet: "BOB"}); got != "/d/me=0" {
		t.Errorf("with one sheet picked: got %s", got)
	}
}

func TestColumns(t *testing.T) {
	for _, c := range []struct{ content, columns, want string }{
		{"Page,Name,x,Verdict\nd,ann,9,1\n", "document=page,assessor=Name,grade=4", "/d/ann=1"},
		{"1\t20_a\t685\t0\n2\t20_a\t703\t1\n", "document=2,assessor=3,grade=4", "/20_a/685=0 /20_a/703=1"},
		{"document,grade\nd,1\n", "document=2,assessor=3,grade=4", "/d/me=1"},
		{"doc,x,y,z\nd,1,0,1\n", "assessor=x,assessor=z", "/d/x=1 /d/z=1"},
		{"doc,who,grade\nd,ann,1\n", "assessor=Name", "f:1: there is no such column as \"Name\""},
	} {
		columns, err := formats.ParseColumns(c.columns)
		if got := read(c.content, formats.Options{Columns: columns}); err != nil || !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, %v; want %s", c.columns, got, err, c.want)
		}
	}
}

// Any input gives judgments or an error, and the same every time.
func FuzzRead(f *testing.F) {
	for _, c := range shapes {
		f.Add(c.content, uint8(0))
	}
	f.Add("9 Q0 a 30 500 12 200:10 12:20\n9 Q0 b 0 800\n", uint8(0))
	f.Add(`<assessments topic="1" version="2"><file name="a"><element path="/a" exhaustivity="?" size="9" rsize="3"/></file></assessments>`, uint8(0))
	f.Fuzz(func(t *testing.T, content string, mode uint8) {
		opts := formats.Options{
			KeepExtras: mode&1 != 0, NoHeader: mode&2 != 0,
			Layout: []formats.Layout{"", formats.Long, formats.Wide, formats.Counts}[mode>>2&3],
			Format: []formats.Format{"", formats.Qrels, formats.JSONL, formats.TSV}[mode>>4&3],
		}
		if first, second := read(content, opts), read(content, opts); first != second || first == "" {
			t.Errorf("got %.200q, then %.200q", first, second)
		}
	})
}
