package formats_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/schema"
)

const qualtricsExport = `StartDate,Status,Progress,ResponseId,RecipientEmail,Q1_1,Q1_2,Q2_Page Submit,Q3
Start Date,Response Type,Progress,Response ID,Recipient Email,Topic 7: hats - a,Topic 7: hats - b,Timing - Page Submit,Any comments?
"{""ImportId"":""startDate""}","{""ImportId"":""status""}",{},{},{},{},{},{},{}
2026-05-01 09:00:00,Survey Preview,100,R_0,,1,1,2.5,
2026-05-01 10:00:00,IP Address,100,R_1,,2,0,31.2,none
2026-05-01 11:00:00,IP Address,50,R_2,,1,,12.9,too long
`

var layoutCases = []struct{ name, content, expected string }{
	{"perfect agreement", "doc,ann,bob\na,0,0\nb,2,2\nc,1,1\n", "/a/ann=0 /a/bob=0 /b/ann=2 /b/bob=2 /c/ann=1 /c/bob=1."},
	{"one grade on five items", "doc,ann,bob,cy\na,0,3,4\nb,0,4,4\nc,0,5,3\nd,0,3,5\ne,0,4,4\n", "/a/ann=0 /a/bob=3 /a/cy=4 /b/ann=0"},
	{"numbered items, wide", "item,ann,bob\n1,1,2\n2,2,2\n3,3,1\n", "/1/ann=1 /1/bob=2 /2/ann=2"},
	{"items named like the assessors", "item,A,B\na,0,1\nb,2,2\nc,1,1\n", "/a/A=0 /a/B=1"},
	{"a date without an id", "date,ann,bob\n2026-05-01,0,1\n2026-05-02,2,2\n", "/2026-05-01/ann=0"},
	{"a survey in a fence", "```\nTimestamp,Username,Q [a],Q [b]\n5/1/2026 9:00:00,x,1,0\n```\n", "/a/x=1 /b/x=0."},
	{"assessors with brackets", "ann [expert],bob [novice]\n0,1\n2,2\n", "/1/ann [expert]=0"},
	{"a timestamp without an id", "Timestamp,x,y\n2026-05-01,0,1\n2026-05-02,2,2\n", "survey  | assessor=x,assessor=y."},
	{"numbered items, long", "id,label\n1,1\n2,0\n3,1\n", "/1/me=1 /2/me=0 /3/me=1."},
	{"numbered assessors", "doc,worker_id,grade\na,1,2\nb,2,1\n", "/a/1=2 /b/2=1."},
	{"a row number as the document", "item_id,doc,judge,grade\n1,a,x,0\n2,a,y,1\n3,b,x,1\n4,b,y,1\n", "document=doc | document=item_id."},
	{"an end before its start", "doc,start,end\na,1,5\na,9,7\n", "f:3: the end 7 is not greater than the start 9"},
	{"highlights beside a column", "doc,start,end,verdict\na,1,5,2\na,7,9,1\n", "ignore=verdict | grade=verdict."},
	{"two ambiguities", "doc,file,label,gpt\na,x,0,1\nb,y,1,0\n", "document=doc,grade=label | document=doc,assessor=label,assessor=gpt | document=file,grade=label"},
	{
		"Google Forms", "Timestamp,Username,How relevant? [a],How relevant? [b],Comments\n2026/05/01 9:00:00 AM GMT+1,x@example.org,high,low,fine\n2026/05/01 9:30:00 AM GMT+1,y@example.org,some,low,\n",
		"/a/x@example.org=high /b/x@example.org=low /a/y@example.org=some /b/y@example.org=low.",
	},
	{"a repeated question", "Timestamp,Relevant?,Relevant?\n5/1/2026 9:00:00,1,0\n", "/Relevant?/f#1=1 /Relevant? (2)/f#1=0."},
	{
		"Microsoft Forms", "ID,Start time,Completion time,Email,Name,Red hat,Points - Red hat,Blue cap\n1,5/1/26 9:00,5/1/26 9:05,anonymous,,2,,0\n2,5/1/26 9:10,5/1/26 9:15,anonymous,,1,,0\n",
		"/Red hat/f#1=2 /Blue cap/f#1=0 /Red hat/f#2=1 /Blue cap/f#2=0.",
	},
	{"Qualtrics", qualtricsExport, "7/a/R_1=2 7/b/R_1=0 7/a/R_2=1."},
	{"a question beside a grid", "Timestamp,Years,Q [a],Q [b]\n5/1/2026 9:00:00,2,1,0\n5/1/2026 9:10:00,1,2,0\n", "survey ignore=Years | survey ."},
	{"a form for each judgment", "Timestamp,Assessor,Document,Grade\n5/1/2026 9:00:00,ann,a,1\n", "/a/ann=1."},
	{"a transposed table", "assessor,doc1,doc2\nann,1,0\nbob,1,1\n", "/doc1/ann=1 /doc2/ann=0 /doc1/bob=1 /doc2/bob=1."},
	{"R's quoted and bare NA", "doc,ann,bob\na,\"NA\",NA\nb,EA,PA\n", "/a/ann=NA /b/ann=EA /b/bob=PA."},
	{"write.table with a space in a cell", "\"doc\" \"grade\"\n\"4\" \"a b\" 1\n\"9\" \"c\" NA\n", "/a b/me=1 /c/me=."},
	{"write.table without quotes", "doc\tgrade\n1\ta\t1\n2\tb\t0\n3\tc\t1\n", "/a/me=1 /b/me=0 /c/me=1."},
}

// formatReadings returns the readings of an ambiguous table, or else its judgments or its error.
func formatReadings(content string) string {
	err := formats.Read(new(assess.Builder), "f", strings.NewReader(content), formats.Owner{Name: "me"}, formats.Options{})
	ambiguity, ok := errors.AsType[*formats.AmbiguityError](err)
	if !ok {
		return read(content, formats.Options{})
	}
	var readings []string
	for _, reading := range ambiguity.Readings {
		readings = append(readings, strings.TrimPrefix(reading.Layout+" "+schema.FormatColumns(reading.Columns), " "))
	}
	return strings.Join(readings, " | ")
}

func TestLayouts(t *testing.T) {
	for _, c := range layoutCases {
		if actual := formatReadings(c.content) + "."; !strings.HasPrefix(actual, c.expected) {
			t.Errorf("%s:\n     got %s\nexpected %s", c.name, actual, c.expected)
		}
	}
}

func TestSheetsThatMayNotBeJudgments(t *testing.T) {
	judgments := [][]any{{"doc", "x", "y"}, {"a", 0, 1}, {"b", 2, 2}, {"c", 1, 0}}
	for _, c := range []struct {
		name     string
		other    [][]any
		isHidden bool
		expected error
	}{
		{"a hidden list of choices", [][]any{{"choices"}, {0}, {1}, {2}}, true, nil},
		{"hidden judgments", judgments, true, formats.ErrHiddenSheet},
		{"means by topic", [][]any{{"topic", "x", "y"}, {1, 0.75, 1.25}, {2, 1.5, 0.2}}, false, formats.ErrSummarySheet},
		{"statistics", [][]any{{"", "x", "y"}, {"count", 3, 3}, {"mean", 1, 1}}, false, nil},
	} {
		book := excelize.NewFile()
		book.NewSheet("other")
		for tab, rows := range map[string][][]any{"Sheet1": judgments, "other": c.other} {
			for i, row := range rows {
				book.SetSheetRow(tab, fmt.Sprint("A", i+1), &row)
			}
		}
		book.SetSheetVisible("other", !c.isHidden)
		data, _ := book.WriteToBuffer()
		var b assess.Builder
		err := formats.Read(&b, "f", data, formats.Owner{Name: "me"}, formats.Options{})
		if !errors.Is(err, c.expected) || err == nil && b.Len() != 6 {
			t.Errorf("%s: got %d judgments and %v, expected the error %v", c.name, b.Len(), err, c.expected)
		}
	}
}

// No suggested reading leads to another ambiguity.
func FuzzReadings(f *testing.F) {
	for _, c := range layoutCases {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		findAmbiguity := func(opts formats.Options) (*formats.AmbiguityError, bool) {
			return errors.AsType[*formats.AmbiguityError](formats.Read(new(assess.Builder), "f", strings.NewReader(content), formats.Owner{Name: "me"}, opts))
		}
		ambiguity, ok := findAmbiguity(formats.Options{})
		if !ok {
			return
		}
		for _, reading := range ambiguity.Readings {
			if next, ok := findAmbiguity(formats.Options{Layout: formats.Layout(reading.Layout), Columns: reading.Columns}); ok {
				t.Errorf("%v gives: %v", reading, next)
			}
		}
	})
}
