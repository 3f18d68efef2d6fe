package topics_test

import (
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/testenv"
)

var styles = map[string]string{
	"old TREC":    "<top>\n<head> Tipster\n<num> Number: 051\n<title> Topic: rye &amp; wheat\n<desc> Description:\nOn bread.\n</top>",
	"closed TREC": "<top><num>51</num><title>\nrye & wheat\n</title></top>",
	"web TREC":    `<track><topic number="51"><query>rye &amp; wheat</query><subtopic>x</subtopic></topic></track>`,
	"INEX 2003":   `<inex_topic topic_id="51"><title>rye &amp; wheat</title></inex_topic>`,
	"INEX 2009":   `<!DOCTYPE f [<!ENTITY amp "ampersand">]><inex-topic-file><topic id="51"><title>rye &amp; wheat</title></topic></inex-topic-file>`,
	"TSV":         "51\trye & wheat\r\n",
	"numbered":    "\n51.   rye & wheat  \n",
	"semicolon":   "51;rye & wheat\n",
	"table":       "Topics\nQID,Query\n51,rye & wheat\n",
	"JSON Lines":  `{"_id": "51", "text": "rye & wheat"}`,
}

func TestStyles(t *testing.T) {
	for style, text := range styles {
		if got, err := topics.Parse("f", text); len(got) != 1 || got[0].ID != "51" || got[0].Text[topics.Title] != "rye & wheat" {
			t.Errorf("%s: got %v, %v", style, got, err)
		}
	}
}

func TestDropBoilerplate(t *testing.T) {
	got := topics.DropBoilerplate("Document will discuss or report a will, or will cite a report on documents.")
	if got = strings.Join(strings.Fields(got), " "); got != "a will, a report on documents." {
		t.Errorf("got %q", got)
	}
}

func TestPublicTopics(t *testing.T) {
	for _, c := range []struct {
		file      string
		count     int
		id, title string
	}{
		{"trec-files/topics.adhoc.51-100.txt", 50, "51", "Airbus Subsidies"},
		{"trec-files/topics.adhoc.401-450.txt", 50, "401", "foreign minorities, Germany"},
		{"trec-files/topics.web.201-250.txt", 50, "201", "raspberry pi"},
		{"trec-files/topics.dl19-doc.txt", 43, "156493", "do goldfish grow"},
		{"ap89/query_desc.51-100.short.txt", 25, "85", "Document will discuss allegations, or"},
		{"inex2010/2003-topic100-title-edited.xml", 1, "100", "strumming"},
		{"vaswani/query-text.trec", 93, "1", "MEASUREMENT OF"},
		{"cystic-fibrosis/topics.tsv", 99, "1", "What are the effects"},
		{"wikipedia2009/topics.txt", 7, "2009011", "olive oil"},
	} {
		got, err := topics.Read(testenv.Data(t, c.file), "", nil)
		if len(got) != c.count || got[0].ID != c.id || !strings.HasPrefix(got[0].Text[topics.Title], c.title) {
			t.Errorf("%s: got %d topics and %v", c.file, len(got), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range styles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := topics.Parse("f", text)
		for _, topic := range all {
			if strings.Contains(topic.Query(topics.Fields), "\n") {
				t.Errorf("the query of %v has a line end", topic)
			}
		}
	})
}
