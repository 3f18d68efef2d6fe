package topics_test

import (
	"encoding/csv"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/testenv"
)

var titleField = []topics.Field{topics.Title}

func TestQueryFollowsTheSourceOfTheText(t *testing.T) {
	for content, expected := range map[string]string{
		"1\tcalcium levels at -20 degrees":                                                   "calcium levels at 20 degrees",
		"1\tolympics -2008 +rowing":                                                          `olympics 2008 +"rowing"`,
		`<inex_topic topic_id="1"><title>olympics -2008</title></inex_topic>`:                `olympics -"2008"`,
		`<inex-topic-file><topic id="1"><title>rye -1</title></topic></inex-topic-file>`:     `rye -"1"`,
		`{"id": "1", "question": "drugs NOT approved -yet, as \"safe\""}`:                    "drugs not approved yet as safe",
		"1\t//hats.example/warm":                                                             "hats example warm",
		"1\t//sec[about(., rye)]":                                                            "//sec[about(., rye)]",
		"<top><num>1<title>What is -ology?<desc>Description: not part of the query.\n</top>": "What is ology",
	} {
		all, err := topics.Parse("f", content)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := all[0].CheckSyntax(titleField); err != nil || all[0].Query(titleField) != expected {
			t.Errorf("%s: query = %q, %v; expected %q", content, all[0].Query(titleField), err, expected)
		}
	}
}

func TestEveryFieldRejectsUnsupportedSyntax(t *testing.T) {
	for _, field := range topics.Fields {
		for _, query := range []string{"mucus^0", `"a b"~`, "title:(x y)", "#uw8(a b)"} {
			topic := topics.Topic{Text: map[topics.Field]string{field: query}}
			_, err := topic.CheckSyntax([]topics.Field{field})
			if _, ok := errors.AsType[*syntax.UnsupportedError](err); !ok {
				t.Errorf("%s %q: error = %v, expected an UnsupportedError", field, query, err)
			}
		}
	}
}

func TestPublicTopicsPassTheSyntaxCheck(t *testing.T) {
	var all []topics.Topic
	for _, file := range strings.Fields(`trec-files/topics.adhoc.51-100.txt trec-files/topics.adhoc.401-450.txt trec-files/topics.web.201-250.txt
		trec-files/topics.dl19-doc.txt trec-files/topics.covid-round1.xml ap89/query_desc.51-100.short.txt vaswani/query-text.trec cystic-fibrosis/topics.tsv
		inex2010/2003-topic100-title-edited.xml inex2010/2004-topic127-title-edited.xml inex2010/2009-topics.xml inex2010/2010-topics.xml
		wikipedia2009/topics.txt llm-dl/dl19/topics.tsv llm-dl/dl20/topics.tsv`) {
		read, err := topics.Read(testenv.Data(t, file), "", nil)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, read...)
	}
	content, err := os.ReadFile(testenv.Data(t, "chunking/questions_df.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		all = append(all, topics.Topic{Text: map[topics.Field]string{topics.Title: row[0]}})
	}
	for _, topic := range all {
		for field, text := range topic.Text {
			ambiguous, err := topic.CheckSyntax([]topics.Field{field})
			if err == nil {
				_, err = search.CheckQuery(topic.Query([]topics.Field{field}))
			}
			if err != nil {
				t.Errorf("topic %s, %s %q: %v", topic.ID, field, text, err)
			} else if ambiguous != nil {
				t.Logf("topic %s, %s: ambiguous parts %q", topic.ID, field, ambiguous)
			}
		}
	}
	t.Logf("%d topics", len(all))
}
