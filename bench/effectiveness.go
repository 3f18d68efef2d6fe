package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
)

func init() { benchmarks["effectiveness"] = measureEffectiveness }

// testCollection has paths relative to XREL_DATA.
type testCollection struct {
	name, documents, topics, judgments string
	indexFlags, judgmentFlags          []string
}

var testCollections = []testCollection{
	{
		name: "cystic-fibrosis", documents: "cystic-fibrosis", topics: "cystic-fibrosis/topics.tsv", judgments: "cystic-fibrosis/judgments.csv",
		indexFlags: []string{"--record", "RECORD", "--id", "RECORDNUM"}, judgmentFlags: []string{"--consensus", "majority"},
	},
	{name: "vaswani", documents: "vaswani/doc-text.trec", topics: "vaswani/query-text.trec", judgments: "vaswani/qrels"},
}

// retrievalMethods starts with the baseline.
var retrievalMethods = []struct {
	name  string
	flags []string
}{
	{"bm25", nil},
	{"rm3", []string{"--expand", "rm3"}},
	{"bo1", []string{"--expand", "bo1"}},
	{"sdm", []string{"--proximity", "sdm"}},
	{"dph", []string{"--model", "dph"}},
}

var effectivenessPeers = []string{"terrier", "anserini"}

// measureEffectiveness prints the mean AP of xrel and of each peer whose jar TERRIER or ANSERINI names.
func measureEffectiveness(l *lab) {
	dataDirectory := os.Getenv("XREL_DATA")
	if dataDirectory == "" {
		log.Fatal("set XREL_DATA to the directory of the test collections")
	}
	for _, collection := range testCollections {
		directory, topicsPath := l.path("effectiveness/"+collection.name), filepath.Join(dataDirectory, collection.topics)
		indexDirectory := filepath.Join(directory, "xrel-index")
		must(os.RemoveAll(directory))
		must(os.MkdirAll(filepath.Join(directory, "runs"), 0o777))
		output(append([]string{l.xrel, "index", filepath.Join(dataDirectory, collection.documents), "--index", indexDirectory}, collection.indexFlags...)...)
		for _, method := range retrievalMethods {
			runPath := getRunPath(directory, "xrel", method.name)
			output(append([]string{l.xrel, "search", "--index", indexDirectory, "--topics", topicsPath, "--task", "document", "--run", runPath}, method.flags...)...)
		}
		writeTRECDocuments(indexDirectory, filepath.Join(directory, "documents", "all.trec"))
		writeTRECTopics(topicsPath, filepath.Join(directory, "topics.trec"))
		for _, peer := range effectivenessPeers {
			if jar := os.Getenv(strings.ToUpper(peer)); jar != "" {
				output("bench/peers/effectiveness.sh", peer, jar, directory)
			}
		}
		judgmentArgs := append([]string{filepath.Join(dataDirectory, collection.judgments)}, collection.judgmentFlags...)
		printEffectiveness(l, collection.name, directory, judgmentArgs)
	}
}

func getRunPath(directory, system, method string) string {
	return filepath.Join(directory, "runs", system+"-"+method+".run")
}

// printEffectiveness tests each of xrel's methods against BM25, and against each peer's version of it.
func printEffectiveness(l *lab, name, directory string, judgmentArgs []string) {
	fmt.Printf("\n### Mean AP on %s\n\n| Method | xrel | Against BM25 | p | Terrier | p | Anserini | p |\n|---|--:|--:|--:|--:|--:|--:|--:|\n", name)
	baselinePath := getRunPath(directory, "xrel", retrievalMethods[0].name)
	baselineAP := computeMeanAP(l, judgmentArgs, baselinePath)
	for _, method := range retrievalMethods {
		runPath := getRunPath(directory, "xrel", method.name)
		meanAP := computeMeanAP(l, judgmentArgs, runPath)
		cells := []string{method.name, fmt.Sprintf("%.4f", meanAP), "", ""}
		if runPath != baselinePath {
			cells[2], cells[3] = fmt.Sprintf("%+.4f", meanAP-baselineAP), formatPValue(l, judgmentArgs, baselinePath, runPath)
		}
		for _, peer := range effectivenessPeers {
			peerPath := getRunPath(directory, peer, method.name)
			if _, err := os.Stat(peerPath); err != nil {
				cells = append(cells, "", "")
				continue
			}
			cells = append(cells, fmt.Sprintf("%.4f", computeMeanAP(l, judgmentArgs, peerPath)), formatPValue(l, judgmentArgs, peerPath, runPath))
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
}

func computeMeanAP(l *lab, judgmentArgs []string, runPath string) float64 {
	return readFirstNumber("AP", slices.Concat([]string{l.xrel, "eval"}, judgmentArgs, []string{runPath, "--table", "scores"}))
}

func formatPValue(l *lab, judgmentArgs []string, pathA, pathB string) string {
	return fmt.Sprintf("%.2g", readFirstNumber("p", slices.Concat([]string{l.xrel, "compare", "--qrels"}, judgmentArgs, []string{pathA, pathB, "--table", "tests"})))
}

// readFirstNumber runs a command for the measure AP, and returns a column of its table's first row.
func readFirstNumber(column string, command []string) float64 {
	rows, err := csv.NewReader(strings.NewReader(output(append(command, "-m", "AP", "--format", "csv")...))).ReadAll()
	must(err)
	columnIndex := slices.Index(rows[0], column)
	if columnIndex < 0 {
		log.Fatalf("%v printed the columns %v, without %s", command, rows[0], column)
	}
	value, err := strconv.ParseFloat(rows[1][columnIndex], 64)
	must(err)
	return value
}

// writeTRECDocuments writes the text that xrel indexed, so that a peer reads no other.
func writeTRECDocuments(indexDirectory, path string) {
	ix, err := index.Open(indexDirectory)
	must(err)
	defer ix.Close()
	ids := make([]string, ix.Documents)
	for number := range ids {
		ids[number], err = ix.ID(number)
		must(err)
	}
	var markup strings.Builder
	removeMarkup := strings.NewReplacer("<", " ", ">", " ", "&", " ")
	must(search.New(ix).Visit(context.Background(), ids, func(doc *docs.Parsed) error {
		content, err := doc.Readable("")
		fmt.Fprintf(&markup, "<DOC>\n<DOCNO>%s</DOCNO>\n<TEXT>\n%s\n</TEXT>\n</DOC>\n", doc.ID, removeMarkup.Replace(content))
		return err
	}))
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, []byte(markup.String()), 0o666))
}

// writeTRECTopics writes only the words of each query, so that a peer reads no operators.
func writeTRECTopics(topicsPath, path string) {
	batch, err := pipeline.ReadTopics(context.Background(), topicsPath, pipeline.TopicOptions{})
	must(err)
	var markup strings.Builder
	for _, query := range batch.Queries {
		var words []string
		for start, end := range text.Words(query.Text) {
			words = append(words, text.Fold(query.Text[start:end]))
		}
		fmt.Fprintf(&markup, "<top>\n<num> Number: %s\n<title> %s\n\n<desc> Description:\n\n<narr> Narrative:\n\n</top>\n", query.TopicID, strings.Join(words, " "))
	}
	must(os.WriteFile(path, []byte(markup.String()), 0o666))
}
