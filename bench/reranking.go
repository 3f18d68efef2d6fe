package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
)

func init() {
	benchmarks["reranking-quality"], benchmarks["reranking"] = rerankingQuality, rerankingTime
}

// sampleSetting is a way to take and describe the samples of the Cystic Fibrosis topics.
type sampleSetting struct {
	name string
	features.Sampling
	withoutQuery bool
}

// The thresholds are about the topics' medians, which take no judgments to find.
var sampleSettings = []sampleSetting{
	{name: "20", Sampling: features.Sampling{Size: 20}},
	{name: "50", Sampling: features.Sampling{Size: 50}},
	{name: "100", Sampling: features.Sampling{Size: 100}},
	{name: "100, no query features", Sampling: features.Sampling{Size: 100}, withoutQuery: true},
	{name: "100, aggressiveness 2", Sampling: features.Sampling{Size: 100, Aggressiveness: 2}},
	{name: "300", Sampling: features.Sampling{Size: 300}},
	{name: "1,000"},
	{name: "1,000, no query features", withoutQuery: true},
	{name: "1,000, `cost(above=1600)`", Sampling: features.Sampling{Selective: "cost(above=1600)"}},
	{name: "1,000, `clarity(above=6.6)`", Sampling: features.Sampling{Selective: "clarity(above=6.6)"}},
}

func (s sampleSetting) definition() features.Definition {
	d := features.Definition{Features: []string{"default"}, Sample: s.Sampling}
	if d.Sample.Documents = true; s.withoutQuery {
		d.Features = []string{"default-text", "default-element"}
	}
	return d
}

func fibrosisFile(name string) string {
	if os.Getenv("XREL_DATA") == "" {
		log.Fatal("set XREL_DATA to the folder that holds cystic-fibrosis")
	}
	return filepath.Join(os.Getenv("XREL_DATA"), "cystic-fibrosis", name)
}

func (l *lab) indexFibrosis() *index.Index {
	return l.openIndex(fibrosisFile(""), "--record", "RECORD", "--id", "RECORDNUM", "--fields", "title=TITLE,major=MAJORSUBJ,minor=MINORSUBJ")
}

// fibrosisRows writes the labelled rows of a setting, and returns their file.
func (l *lab) fibrosisRows(s sampleSetting) string {
	definition := l.generate("features.toml", func(w *bufio.Writer) { must(toml.NewEncoder(w).Encode(s.definition())) })
	output(l.xrel, "features", fibrosisFile("judgments.csv"), "--consensus", "median", "--index", l.path("index"),
		"--topics", fibrosisFile("topics.tsv"), "--features", definition, "--letor", l.path("rows.letor"))
	return l.path("rows.letor")
}

// rerankingQuality cross-validates both learners by topic, and tests each against BM25.
func rerankingQuality(l *lab) {
	must(l.indexFibrosis().Close())
	output(l.xrel, "search", "--index", l.path("index"), "--topics", fibrosisFile("topics.tsv"), "--task", "document", "--run", l.path("bm25.run"))
	fmt.Print("\nCystic Fibrosis, five folds by topic\n\n| Sample | LambdaMART nDCG@10 | AP | SVM nDCG@10 | AP |\n|---|--:|--:|--:|--:|\n")
	var baseline [2]float64
	for _, s := range sampleSettings {
		rows := l.fibrosisRows(s)
		fmt.Print("| ", s.name)
		for _, learner := range []string{"lambdamart", "svm"} {
			output(l.xrel, "train", rows, "--learner", learner, "--folds", "5", "--run", l.path("learned.run"))
			var report struct {
				Tables struct {
					Rankings []struct {
						Run, Measure string
						Value        float64
					}
					Tests []struct{ P float64 }
				}
			}
			must(json.Unmarshal([]byte(output(l.xrel, "compare", "--qrels", fibrosisFile("judgments.csv"), "--consensus", "median",
				l.path("bm25.run"), l.path("learned.run"), "-m", "nDCG@10,AP", "--table", "rankings,tests", "--format", "json")), &report))
			for _, r := range report.Tables.Rankings {
				if measure := slices.Index([]string{"nDCG@10", "AP"}, r.Measure); r.Run == "bm25" {
					baseline[measure] = r.Value
				} else {
					fmt.Printf(" | %.4f (%.3f)", r.Value, report.Tables.Tests[measure].P)
				}
			}
		}
		fmt.Println(" |")
	}
	fmt.Printf("\nBM25 has %.4f and %.4f. In brackets is p, by the paired t test against it.\n", baseline[0], baseline[1])
}

// rerankingTime times a query from its words to its ten best results, by LambdaMART.
func rerankingTime(l *lab) {
	ix := l.indexFibrosis()
	defer ix.Close()
	all, err := topics.Read(fibrosisFile("topics.tsv"), "", nil)
	must(err)
	var queries []string
	for _, t := range all {
		queries = append(queries, t.Query([]topics.Field{topics.Title}))
	}
	searcher, names, models := search.New(ix), []string{"BM25 alone"}, map[bool]*learn.Model{}
	ways := []func(string){func(query string) {
		_, err := searcher.Search(context.Background(), search.Request{Query: query, Task: search.WholeDocuments})
		must(err)
	}}
	for _, s := range sampleSettings {
		if models[s.withoutQuery] == nil {
			rows := l.fibrosisRows(sampleSetting{Sampling: features.Sampling{Size: 100}, withoutQuery: s.withoutQuery})
			output(l.xrel, "train", rows, "--model", l.path("model.json"))
			models[s.withoutQuery], err = learn.ReadModel(context.Background(), l.path("model.json"), nil)
			must(err)
		}
		x, err := features.New(context.Background(), searcher, s.definition(), nil)
		must(err)
		reranker, err := x.Reranker(models[s.withoutQuery])
		must(err)
		names, ways = append(names, s.name), append(ways, func(query string) {
			_, err := reranker.Search(context.Background(), parseQuery(searcher, query), search.WholeDocuments, 10)
			must(err)
		})
	}
	fmt.Print("\nCystic Fibrosis, microseconds a query on one thread, with 100 trees\n\n| Sample | Mean | Slowest tenth |\n|---|--:|--:|\n")
	for i, times := range fastestTimes(queries, ways...) {
		slices.Sort(times)
		fmt.Printf("| %s | %.0f | %.0f |\n", names[i], stat.Mean(times, nil), stat.Mean(times[len(times)*9/10:], nil))
	}
}
