package schema_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

var (
	runSchema        = schema.Schema{Name: "run", Fields: []schema.Field{schema.Topic, schema.Document, schema.Offset, schema.Length, schema.End, schema.Rank, schema.Score}}
	collectionSchema = schema.Schema{Name: "collection", Fields: []schema.Field{schema.Document, schema.Text}, HasUniqueKey: true}
)

func parseTable(text string) schema.Table {
	rows, _ := sheet.Delimited("f", text, ',').Head(schema.SampleRowCount)
	if len(rows) == 0 {
		return schema.Table{}
	}
	return schema.Table{Header: rows[0].Cells, Rows: rows[1:]}
}

// formatResolution returns the binding, the readings separated by " | ", or the error.
func formatResolution(s schema.Schema, table schema.Table, columns []schema.Column) string {
	binding, err := s.Resolve(table, columns)
	if ambiguity, ok := errors.AsType[*schema.AmbiguityError](err); ok {
		var readings []string
		for _, reading := range ambiguity.Readings {
			readings = append(readings, schema.FormatColumns(reading.Columns))
		}
		return strings.Join(readings, " | ")
	}
	if err != nil {
		return err.Error()
	}
	var bound []schema.Column
	for _, field := range s.Fields {
		if binding.Has(field) {
			bound = append(bound, table.NameColumn(field, binding.Index[field]))
		}
	}
	return schema.FormatColumns(bound)
}

var resolveCases = []struct {
	name          string
	schema        schema.Schema
	text, columns string
	expected      string
}{
	{"synonyms", runSchema, "Query,QID,Doc IDs,Scores\nx,1,a,2", "", "topic=QID,document=Doc IDs,score=Scores"},
	{"PyTerrier", runSchema, "qid,docid,docno\n1,10,11\n1,7,12", "", "topic=qid,document=docno"},
	{"two textual ids", runSchema, "docid,docno\na,x\nb,y", "", "document=docid | document=docno"},
	{"row counter", runSchema, "item_id,doc_id\n0,x\n1,y", "", "document=doc_id"},
	{"numbered items", runSchema, "id,score\n1,5\n2,4", "", "document=id,score=score"},
	{"row counter beside unknown ids", runSchema, "id,qid,job_id\n0,1,7\n1,1,5", "", "document=job_id | document=id"},
	{"passage and parent", runSchema, "docid,pid\nd,0\nd,1", "", "document=pid"},
	{"passage number within its parent", runSchema, "docid,chunk_id\nd,0\ne,0", "", "document=docid | document=chunk_id"},
	{"copied column", runSchema, "docid,doc_no\na,a\nb,b", "", "document=docid"},
	{"start and end", runSchema, "doc,start,end\nd,0,5", "", "document=doc,offset=start,end=end"},
	{"times of day", runSchema, "doc,start,end\nd,10:00,10:05", "", "document=doc"},
	{"Unix times", runSchema, "doc,start,end\nd,1700000000,1700000060", "", "document=doc"},
	{"length alone", runSchema, "doc,length\nd,5", "", "document=doc"},
	{"length before end", runSchema, "doc,offset,length,end\nd,1,5,6", "", "document=doc,offset=offset,length=length"},
	{"two conflicts", runSchema, "qid,query_id,doc,file\na,b,c,d", "", "topic=qid,document=doc | topic=qid,document=file | topic=query_id,document=doc | topic=query_id,document=file"},
	{"explicit columns", runSchema, "doc,a.b,c,rank\nd,1,x,1", "score=a.b,document=3,ignore=rank", "document=c,score=a.b"},
	{"unknown column", runSchema, "doc\nd", "score=x", `there is no such column as "x" (the header is doc)`},
	{"column of another file", runSchema, "doc\nd", "document=x", "document=doc"},
	{"unique key", collectionSchema, "id,docid,document\nx,a,one\nx,b,two", "", "document=docid,text=document"},
	{"generic key", collectionSchema, "docid,_id,text\na,x,one\nb,y,two", "", "document=_id,text=text"},
}

func TestResolve(t *testing.T) {
	for _, c := range resolveCases {
		var columns []schema.Column
		if c.columns != "" {
			var err error
			if columns, err = c.schema.ParseColumns(c.columns); err != nil {
				t.Fatal(err)
			}
		}
		if actual := formatResolution(c.schema, parseTable(c.text), columns); actual != c.expected {
			t.Errorf("%s: got %s, expected %s", c.name, actual, c.expected)
		}
	}
}

// Every reading that an error lists resolves without an error.
func FuzzResolve(f *testing.F) {
	for _, c := range resolveCases {
		f.Add(c.text)
	}
	f.Add("doc,doc,2\na,b,c")
	f.Fuzz(func(t *testing.T, text string) {
		table := parseTable(text)
		_, err := runSchema.Resolve(table, nil)
		ambiguity, ok := errors.AsType[*schema.AmbiguityError](err)
		if !ok {
			return
		}
		for _, reading := range ambiguity.Readings {
			columns, err := runSchema.ParseColumns(schema.FormatColumns(reading.Columns))
			if err == nil {
				_, err = runSchema.Resolve(table, columns)
			}
			if err != nil {
				t.Errorf("%s: %v", reading.Description, err)
			}
		}
	})
}
