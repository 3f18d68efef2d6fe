package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/testenv"
)

// luceneStopwords is the stop list of Lucene's EnglishAnalyzer, which Anserini uses.
const luceneStopwords = "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with"

// The expected values are the mean AP of Terrier 5.11 and Anserini 1.5.0, from the benchmark effectiveness.
func TestEffectivenessIsNearThePeers(t *testing.T) {
	cysticFibrosis, vaswani := testenv.Data(t, "cystic-fibrosis"), testenv.Data(t, "vaswani")
	stopwordsPath := filepath.Join(t.TempDir(), "stopwords.txt")
	if err := os.WriteFile(stopwordsPath, []byte(strings.ReplaceAll(luceneStopwords, " ", "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	vaswaniDocuments, vaswaniTopics := filepath.Join(vaswani, "doc-text.trec"), filepath.Join(vaswani, "query-text.trec")
	const bm25, rm3, bo1, sdm, dph, terrierRM3 = "--model=bm25", "--expand=rm3", "--expand=bo1", "--proximity=sdm", "--model=dph", "--expand=rm3(docs=3,weight=0.6)"
	for _, test := range []struct {
		name, topics            string
		indexArgs, judgmentArgs []string
		expectedAPByFlag        map[string]float64
		tolerance               float64
	}{
		{
			name: "Terrier on cystic-fibrosis", topics: filepath.Join(cysticFibrosis, "topics.tsv"),
			indexArgs:        []string{cysticFibrosis, "--record", "RECORD", "--id", "RECORDNUM"},
			judgmentArgs:     []string{filepath.Join(cysticFibrosis, "judgments.csv"), "--consensus", "majority"},
			expectedAPByFlag: map[string]float64{bm25: 0.3566, rm3: 0.4051, bo1: 0.4077, sdm: 0.3565, dph: 0.3389}, tolerance: 0.02,
		},
		{
			name: "Terrier on vaswani", topics: vaswaniTopics,
			indexArgs: []string{vaswaniDocuments}, judgmentArgs: []string{filepath.Join(vaswani, "qrels")},
			expectedAPByFlag: map[string]float64{bm25: 0.2965, terrierRM3: 0.2984, bo1: 0.3046, sdm: 0.2979, dph: 0.2836}, tolerance: 0.008,
		},
		{
			name: "Anserini on vaswani", topics: vaswaniTopics,
			indexArgs: []string{vaswaniDocuments, "--stopwords", stopwordsPath}, judgmentArgs: []string{filepath.Join(vaswani, "qrels")},
			expectedAPByFlag: map[string]float64{bm25: 0.2855, rm3: 0.2755, sdm: 0.2838}, tolerance: 0.002,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			indexDirectory, runPath := t.TempDir(), filepath.Join(t.TempDir(), "method.run")
			tablesOf(t, slices.Concat([]string{"index", "--index", indexDirectory}, test.indexArgs)...)
			for flag, expected := range test.expectedAPByFlag {
				tablesOf(t, "search", "--index", indexDirectory, "--topics", test.topics, "--task", "document", flag, "--run", runPath)
				actual := tablesOf(t, slices.Concat([]string{"eval"}, test.judgmentArgs, []string{runPath, "-m", "AP"})...)["summary"][0]["value"].(float64)
				if math.Abs(actual-expected) > test.tolerance {
					t.Errorf("%s: mean AP = %.4f, expected %.4f within %g", flag, actual, expected, test.tolerance)
				}
			}
		})
	}
}
