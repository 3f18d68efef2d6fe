package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/lattice/contexts"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
	table "github.com/xrel/xrel/internal/sheet"
)

func init() { benchmarks["adaptation"] = adaptation }

func publicData(name string) string {
	if os.Getenv("XREL_DATA") == "" {
		log.Fatal("set XREL_DATA to the folder of the public data")
	}
	return filepath.Join(os.Getenv("XREL_DATA"), name)
}

// need is a topic, with the queries that its simulated searchers type.
type need struct {
	relevant    map[string]bool
	train, test []string
}

// adaptation measures what simulated clicks do to lattices on the Cystic Fibrosis collection.
func adaptation(l *lab) {
	data, random := publicData("cystic-fibrosis"), rand.New(rand.NewPCG(7, 8))
	output(l.xrel, "index", data, "--record", "RECORD", "--id", "RECORDNUM", "--index", l.path("cf"))
	ix, err := index.Open(l.path("cf"))
	must(err)
	defer ix.Close()
	searcher := search.New(ix)
	needs := readNeeds(data, searcher, random)
	learn := func(needs []need, searches int, isBlind bool) *clicks.Model {
		var log []clicks.Search
		for _, n := range needs {
			for range searches {
				log = append(log, n.simulate(searcher, random, isBlind))
			}
		}
		preferences, err := clicks.Preferences(log, ix.Analyzer)
		must(err)
		weights, err := clicks.Learn(log, preferences, ix.Analyzer, clicks.DefaultCost)
		must(err)
		return weights.Model(ix.Analyzer)
	}
	half := len(needs) / 2
	before := measure(searcher, needs, nil)
	fmt.Printf("\nSimulated clicks on %d topics\n\n| Learned from | Relevant under the top concepts | Change | Results there | Relevant ones there | Relevant in their first five |\n|---|--:|--:|--:|--:|--:|\n", len(needs))
	for _, row := range []struct {
		name  string
		after []outcome
	}{
		{"Nothing", before},
		{"10 other searches on the topic", measure(searcher, needs, learn(needs, 10, false))},
		{"100 other searches on the topic", measure(searcher, needs, learn(needs, 100, false))},
		{"100 whose clicks ignore relevance", measure(searcher, needs, learn(needs, 100, true))},
		{"100 on each of the other half of the topics", slices.Concat(measure(searcher, needs[:half], learn(needs[half:], 100, false)), measure(searcher, needs[half:], learn(needs[:half], 100, false)))},
	} {
		var mean outcome
		changes := make([]float64, len(needs))
		for i, o := range row.after {
			mean.add(o, len(needs))
			changes[i] = 100 * (o.share - before[i].share)
		}
		change, deviation := stat.MeanStdDev(changes, nil)
		fmt.Printf("| %s | %.1f%% | %+.1f ± %.1f | %.1f | %.1f | %.1f%% |\n", row.name, 100*mean.share, change, 1.984*stat.StdErr(deviation, float64(len(needs))), mean.under, mean.relevant, 100*mean.first)
	}
}

// readNeeds gives each topic up to 12 different queries of three of its words, a third of
// them for testing. A document is relevant if any judge found it so.
func readNeeds(data string, c search.Collection, random *rand.Rand) (needs []need) {
	all, err := topics.Read(filepath.Join(data, "topics.tsv"), "", nil)
	must(err)
	judgments, err := table.ReadFile(filepath.Join(data, "judgments.csv"), "")
	must(err)
	for _, topic := range all {
		n, words := need{relevant: map[string]bool{}}, terms.OfQuery(topic.Query([]topics.Field{topics.Title}), c.Analyzer())
		for _, row := range judgments {
			if row.Cell(0) == topic.ID && slices.ContainsFunc(row.Cells[2:], func(grade string) bool { return grade != "0" }) {
				n.relevant[row.Cell(1)] = true
			}
		}
		var queries []string
		for try := 0; try < 200 && len(queries) < 12; try++ {
			var typed []string
			for _, i := range slices.Sorted(slices.Values(random.Perm(len(words))[:min(3, max(1, len(words)-1))])) {
				typed = append(typed, words[i].Label)
			}
			if query := strings.Join(typed, " "); !slices.Contains(queries, query) {
				queries = append(queries, query)
			}
		}
		if held := max(1, len(queries)/3); len(queries) > 1 {
			n.test, n.train = queries[:held], queries[held:]
			needs = append(needs, n)
		}
	}
	return needs
}

// simulatedUsers numbers the users: each makes one search.
var simulatedUsers atomic.Int64

// simulate reads 20 results from the top. It clicks 80% of the relevant ones and 10% of the
// others, or if it is blind 30% of all. It stops after 30% of clicks, and after 5% of skips.
func (n need) simulate(c search.Collection, random *rand.Rand, isBlind bool) clicks.Search {
	s := clicks.Search{User: fmt.Sprint("user", simulatedUsers.Add(1)), Query: n.train[random.IntN(len(n.train))]}
	results, err := c.Search(context.Background(), search.Request{Query: s.Query, Task: search.WholeDocuments, K: 20})
	must(err)
	isReading := true
	for _, r := range results {
		chance, stop := 0.1, 0.05
		if isBlind {
			chance = 0.3
		} else if n.relevant[r.Document] {
			chance = 0.8
		}
		isClicked := isReading && random.Float64() < chance
		if isClicked {
			stop = 0.3
		}
		isReading = isReading && random.Float64() >= stop
		s.Results = append(s.Results, clicks.Result{Item: elements.Item{Document: r.Document, Path: r.Path}, Clicked: isClicked})
	}
	return s
}

// outcome counts the results under the top concepts: the three largest right below the top.
type outcome struct{ share, under, relevant, first float64 }

func (o *outcome) add(other outcome, of int) {
	n := float64(of)
	*o = outcome{o.share + other.share/n, o.under + other.under/n, o.relevant + other.relevant/n, o.first + other.first/n}
}

// measure returns each topic's mean over its test queries.
func measure(c search.Collection, needs []need, learned *clicks.Model) []outcome {
	outcomes := make([]outcome, len(needs))
	for i, n := range needs {
		for _, query := range n.test {
			l, err := contexts.Build(context.Background(), c, search.Request{Query: query, Task: search.WholeDocuments}, contexts.Options{Learned: learned})
			must(err)
			var o outcome
			d := l.Diagram()
			top := d.Nodes[0].Below[:min(3, len(d.Nodes[0].Below))]
			for object, r := range l.Results {
				relevant, isUnder := 0.0, false
				if n.relevant[r.Document] {
					relevant = 1
				}
				for _, node := range top {
					place := slices.Index(d.Nodes[node].Extent, object)
					if isUnder = isUnder || place >= 0; place >= 0 && place < 5 {
						o.first += relevant / float64(min(5, len(d.Nodes[node].Extent))*len(top))
					}
				}
				if isUnder {
					o.under, o.relevant = o.under+1, o.relevant+relevant
				}
			}
			o.share = o.relevant / max(1, o.under)
			outcomes[i].add(o, len(n.test))
		}
	}
	return outcomes
}
