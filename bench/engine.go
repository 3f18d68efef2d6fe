package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
)

func init() {
	benchmarks["engine-load"], benchmarks["engine-search"], benchmarks["engine-same"] = engineLoading, engineSearching, engineSameness
}

// The other two use what engine-load leaves of the last of CORPORA.
const benchIndex = "xrel-bench"

func engineURL() string {
	if os.Getenv("XREL_TEST_ENGINE") == "" {
		log.Fatal("set XREL_TEST_ENGINE to the URL that .ci/opensearch prints")
	}
	return os.Getenv("XREL_TEST_ENGINE")
}

// firstRow runs xrel, and returns the first row of its first table.
func (l *lab) firstRow(args ...string) map[string]string {
	rows, err := csv.NewReader(strings.NewReader(output(slices.Concat([]string{l.xrel}, args, []string{"--format", "csv"})...))).ReadAll()
	must(err)
	row := map[string]string{}
	for i, name := range rows[0] {
		row[name] = rows[1][i]
	}
	return row
}

func engineLoading(l *lab) {
	fmt.Print("\n| Collection | Engine | Seconds | Units | Words | Bytes of XML | Bytes of index |\n|---|---|--:|--:|--:|--:|--:|\n")
	for _, corpus := range l.corpora() {
		for i, target := range [][]string{{l.path("engine-index")}, {benchIndex, "--engine", engineURL(), "--shards", "2"}} {
			var seconds []float64
			var row map[string]string
			for range l.runs {
				start := time.Now()
				row = l.firstRow(append([]string{"index", corpus, "--index"}, target...)...)
				seconds = append(seconds, time.Since(start).Seconds())
			}
			fmt.Printf("| %s | %s | %.2f | %s | %s | %s | %s |\n", filepath.Base(corpus), []string{"embedded", "OpenSearch"}[i], median(seconds), row["units"], row["tokens"], row["source_bytes"], row["bytes"])
		}
	}
}

func (l *lab) bothEngines() (*search.Searcher, *opensearch.Index) {
	ix, err := index.Open(l.path("engine-index"))
	must(err)
	config, err := opensearch.FromEnvironment(engineURL())
	must(err)
	cluster, err := opensearch.Connect(config)
	must(err)
	remote, err := cluster.Open(context.Background(), benchIndex)
	must(err)
	return search.New(ix), remote
}

// drawWordRuns draws runs of words from the documents, so common words are as common in them.
func drawWordRuns(s *search.Searcher, random *rand.Rand, count, length int) (queries []string) {
	for len(queries) < count {
		id, err := s.Index().ID(random.IntN(s.Index().Documents))
		must(err)
		doc, err := search.Fetch(context.Background(), s, id)
		must(err)
		var kept []string
		all := docs.Readable(doc.Document, doc.Pieces, 0)
		for start, end := range text.Words(all) {
			if _, isStop := s.Analyzer().Term(all[start:end]); !isStop {
				kept = append(kept, all[start:end])
			}
		}
		if len(kept) > length {
			queries = append(queries, strings.Join(kept[random.IntN(len(kept)-length):][:length], " "))
		}
	}
	return queries
}

// engineSearching asks no query twice, so that the server's cache of answers is of little help.
func engineSearching(l *lab) {
	local, _ := l.bothEngines()
	random := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0))
	fmt.Print("\n| Model | Query | Results | Embedded, a second | OpenSearch, a second |\n|---|---|--:|--:|--:|\n")
	for _, c := range []struct {
		model, format     string
		words, k, queries int
	}{
		{"bm25", "%s", 3, 10, 300}, {"bm25", "%s", 8, 10, 200}, {"bm25", "%s", 3, 1000, 100}, {"bm25", `"%s"`, 2, 10, 300},
		{"bm25f", "%s", 3, 10, 300}, {"dirichlet", "%s", 3, 10, 300}, {"jm", "%s", 3, 10, 300},
	} {
		queries := drawWordRuns(local, random, c.queries*l.size, c.words)
		topics := l.generate("engine-topics.txt", func(w *bufio.Writer) {
			for i, query := range queries {
				fmt.Fprintf(w, "%d\t"+c.format+" .\n", i+1, query)
			}
		})
		rate := func(source ...string) float64 {
			start := time.Now()
			output(append([]string{l.xrel, "search", "--topics", topics, "--model", c.model, "-k", fmt.Sprint(c.k), "--run", l.path("engine.run"), "--index"}, source...)...)
			return float64(len(queries)) / time.Since(start).Seconds()
		}
		fmt.Printf("| %s | "+c.format+" | %d | %.0f | %.0f |\n", c.model, fmt.Sprint(c.words, " words"), c.k, rate(l.path("engine-index")), rate(benchIndex, "--engine", engineURL()))
	}
}

// engineSameness compares focused runs, for the lines of the file TOPICS and 100 drawn queries.
func engineSameness(l *lab) {
	local, remote := l.bothEngines()
	queries := drawWordRuns(local, rand.New(rand.NewPCG(1, 2)), 100, 3)
	topics, err := os.ReadFile(cmp.Or(os.Getenv("TOPICS"), os.DevNull))
	must(err)
	for line := range strings.Lines(string(topics)) {
		_, query, _ := strings.Cut(line, " ")
		queries = append(queries, query)
	}
	fmt.Print("\n| Model | Queries | Results | Inside another | Top 10 in common | Top 1,000 in common |\n|---|--:|--:|--:|--:|--:|\n")
	for _, name := range opensearch.Models() {
		model, err := search.ParseModel(name)
		must(err)
		var results, contained int
		var common, all [2]int
		for _, query := range queries {
			var lists [2][]elements.Item
			for i, engine := range []search.Engine{local, remote} {
				found, err := engine.Search(context.Background(), search.Request{Query: query, Model: model, K: 1000})
				must(err)
				for _, r := range found {
					lists[i] = append(lists[i], r.Item)
				}
			}
			results, contained = results+len(lists[1]), contained+elements.Overlap(lists[1]).Contained
			for i, depth := range []int{10, 1000} {
				for _, item := range lists[0][:min(depth, len(lists[0]))] {
					if all[i]++; slices.Contains(lists[1][:min(depth, len(lists[1]))], item) {
						common[i]++
					}
				}
			}
		}
		fmt.Printf("| %s | %d | %d | %d | %d of %d | %d of %d |\n", name, len(queries), results, contained, common[0], all[0], common[1], all[1])
	}
}
