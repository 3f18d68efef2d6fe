package docs_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/xrel/xrel/elements/docs"
)

// readDocuments returns "id=text" for each document, and the first error.
func readDocuments(t *testing.T, c docs.Collection) (documents []string, err error) {
	var parser docs.Parser
	_, err = c.Walk(t.Context(), func(s *docs.Source) error {
		doc, err := parser.Read(s)
		if err != nil {
			return err
		}
		documents = append(documents, doc.ID+"="+doc.Text)
		// An index stores the markup, and parses it again.
		if stored, err := new(docs.Parser).Parse(parser.Markup); err != nil || stored.Text != doc.Text {
			t.Errorf("the stored markup %q has another text: %v", parser.Markup.Text, err)
		}
		return nil
	})
	return documents, err
}

func writeFile(t *testing.T, directory, name, content string) string {
	path := filepath.Join(directory, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

var formatCases = []struct{ name, file, content, columns, expected string }{
	{"MS MARCO", "c.tsv", "0\t\"Hats are warm\n1\tCaps are 7\"\n2\t\"Boots\"\n", "", `0="Hats are warm|1=Caps are 7"|2="Boots"`},
	{"tab in the text", "c.tsv", "0\ta b\tc\n1\t d e \r\n", "", "0=a b\tc|1= d e "},
	{"repeated row", "c.tsv", "0\ta b\n1\ta b\n0\ta b\n", "", "0=a b|1=a b"},
	{"trailing separator", "c.tsv", "0\ta b\t\n1\tc d\t\n", "", "0=a b|1=c d"},
	{"no extension", "c", "a\tone two\nb\tthree four", "", "a=one two|b=three four"},
	{"MS MARCO documents", "c.tsv", "D1\thttp://a\tA b\tc d\nD2\thttp://b\t\te f\n", "", "D1=c dhttp://aA b|D2=e fhttp://b"},
	{"DPR", "c.tsv", "id\ttext\ttitle\n1\t\"a \"\"b\"\"\"\tT\n2\t\"c d\"\tU\n", "", `1=a "b"T|2=c dU`},
	{"header and literal quotes", "c.tsv", "id\ttext\n1\t\"a\" b\n2\t\"c\"\n", "", `1="a" b|2="c"`},
	{"quoted line end", "c.tsv", "1\t\"a\nb c\"\n2\td e\n", "", "1=a\nb c|2=d e"},
	{"unknown header", "c.tsv", "key\tsentence\nk\ta b\nl\tc d\n", "", "k=a b|l=c d"},
	{"text that is a header", "c.tsv", "1\tBody\n2\tc d\n", "", "1=Body|2=c d"},
	{"title row and semicolons", "c.csv", "Export;\n\nText;Doc ID\na, b;x\n;\n", "", "x=a, b"},
	{"headerless CSV", "c.csv", "x,\"a, b\r\nc\"\r\ny,d e\r\n", "", "x=a, b\r\nc|y=d e"},
	{"carriage returns", "c.csv", "id,text\rx,a b\ry,c d\r", "", "x=a b|y=c d"},
	{"row numbers", "c.csv", ",docno,body\n0,x,a b\n1,y,c d\n", "", "x=a b|y=c d"},
	{"passage and parent", "c.csv", "docid,pid,passage\nD,p,a\nD,q,b\n", "", "p=aD|q=bD"},
	{"columns", "c.csv", "k,a,b\nx,one two,three four\n", "id=k,text=b,ignore=a", "x=three four"},
	{"positions", "c.tsv", "1\ta b\tc d\n", "text=3", "1=c da b"},
	{"id in the second column", "c.tsv", "a1\tx\nb1\ty\n", "id=2", "x=a1|y=b1"},
	{"two texts", "c.tsv", "1\ta b\tc d\n", "", "error: no header names the document's text"},
	{"no id", "c.csv", "label,text\n1,a b\n1,c d\n", "", "error: no header names the document's id"},
	{"prose under a header of ids", "c.csv", "subject,text\na b,c d\n", "", "error: no header names the document's id"},
	{"short row", "c.tsv", "1\ta b\nc d\n", "", "error: c.tsv:2: the row has 1 cell"},
	{"unquoted comma", "c.csv", "id,text\n1,a, b\n", "", "error: c.csv:2: the row has 3 cells"},
	{"unclosed quote", "c.csv", "id,text\n1,a\n2,\"b\n3,c\n", "", "error: c.csv:3: a quote opens here"},
	{"empty id", "c.csv", "id,text\n,a b\n", "", "error: c.csv:2: the row has no id"},
	{"invalid UTF-8", "c.tsv", "1\ta b\n2\tc \xe9 d\n", "", "error: c.tsv:2: not UTF-8"},
	{"too many columns", "c.csv", "id" + strings.Repeat(",x", 2000), "", "error: limit of 2,000 columns"},
	{"table or text", "c.txt", "1\ta b\n2\tc d\n", "", "error: could be a table"},
	{"XML in a text file", "c.txt", "<a>b</a>", "", "c=b"},
	{"text that starts with a tag", "c.txt", "<unk> a & b", "", "c=<unk> a & b"},
	{"Markdown that starts with HTML", "c.md", "<p>a</p>", "", "c=<p>a</p>"},
	{"SMART", "c.all", "\n.I 001\r\n.T \r\nT\r\n.W\r\na\r\n.In b\r\n.X\r\n1 5 1\r\n.I 2\r\n.W\r\nc", "", "1=a\n.In bT|2=c"},
	{"SMART without an id", "c.all", ".I 1\n.W\na\n.I\n.W\nb\n", "", "error: c.all:4: the record does not start"},
	{"pid and docid", "c.jsonl", `{"pid":"p","passage":"a","docid":"D"}`, "", "p=aD"},
	{"id and pid", "c.jsonl", `{"pid":"p","text":"a","id":"i"}`, "", "i=ap"},
	{"chosen key", "c.jsonl", `{"pid":"p","passage":"a","docid":"D"}`, "id=docid", "D=ap"},
	{"nested keys", "c.jsonl", `{"m":{"k":7},"z":"a","b":"c"}`, "id=m.k,text=z", "7=ac"},
	{"other keys on each line", "c.jsonl", `{"id":"a","text":"b"}` + "\n" + `{"docno":"c","body":"d"}`, "", "a=b|c=d"},
	{"passage without an id", "c.jsonl", `{"passage":"a b"}`, "", "error: the object has no id"},
}

func TestFormats(t *testing.T) {
	for _, c := range formatCases {
		collection := docs.Collection{Paths: []string{writeFile(t, t.TempDir(), c.file, c.content)}}
		if c.columns != "" {
			var err error
			if collection.Columns, err = docs.ParseColumns(c.columns); err != nil {
				t.Fatal(err)
			}
		}
		documents, err := readDocuments(t, collection)
		if message, isError := strings.CutPrefix(c.expected, "error: "); isError {
			if err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%s: got %q and %v, expected the error %s", c.name, documents, err, message)
			}
		} else if actual := strings.Join(documents, "|"); err != nil || actual != c.expected {
			t.Errorf("%s: got %q and %v, expected %q", c.name, actual, err, c.expected)
		}
	}
}

func generateText(random *rand.Rand) string {
	pieces := []string{"word ", "é", "😀", "\r\n", "\n", "\r", "\n\n", "<", "&amp;", "]]>", `"`, ",", "\t", "\x01", "\u0085", "\f", "# ", "```", "\ufeff"}
	text := "a b "
	for range random.IntN(30) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestTextFilesKeepTheirCodePoints(t *testing.T) {
	random, directory := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var expected []string
	for i := range 200 {
		text := generateText(random)
		writeFile(t, directory, fmt.Sprint(i, []string{".md", ".txt"}[i%2]), []string{"", "", "\ufeff"}[i%3]+text)
		expected = append(expected, fmt.Sprint(i, "=", text))
	}
	if actual, err := readDocuments(t, docs.Collection{Paths: []string{directory}}); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %q and %v, expected %q", actual, err, expected)
	}
}

// The tables exceed the sample and the scanner's buffer.
func TestTablesKeepTheirCodePoints(t *testing.T) {
	type row struct {
		ID        string    `parquet:"_id"`
		Text      string    `parquet:"text"`
		Embedding []float32 `parquet:"embedding,list"`
	}
	random, directory := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	var rows []row
	var expected []string
	records := [][]string{{"id", "text"}}
	for i := range 30000 {
		id, text := fmt.Sprint("d", i), generateText(random)
		rows, records, expected = append(rows, row{id, text, []float32{1}}), append(records, []string{id, text}), append(expected, id+"="+text)
	}
	paths := []string{filepath.Join(directory, "c.parquet")}
	if err := parquet.WriteFile(paths[0], rows); err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"header.csv", "header.tsv", "plain.csv", "plain.tsv"} {
		var content bytes.Buffer
		writer := csv.NewWriter(&content)
		writer.Comma = rune(",\t"[i%2])
		if err := writer.WriteAll(records[i/2:]); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, writeFile(t, directory, name, content.String()))
	}
	for _, path := range paths {
		if actual, err := readDocuments(t, docs.Collection{Paths: []string{path}}); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("%s: got %d documents and %v, expected the %d that were written", filepath.Base(path), len(actual), err, len(expected))
		}
	}
}

func FuzzFormats(f *testing.F) {
	for _, c := range formatCases {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, format := range []docs.Format{"", docs.Table, docs.SMART, docs.JSONLines, docs.Text} {
			_, err := readDocuments(t, docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(content), Format: format})
			if err != nil && !strings.HasPrefix(err.Error(), "stdin") {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	})
}
