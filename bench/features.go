package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/search"
)

func init() { benchmarks["features"], benchmarks["pruning"] = featureCost, aggressivePruning }

// These are ten query-dependent features each: those that the first pass's postings
// give, and those that need positions too.
const (
	modelFeatures = "bm25 bm25(k1=0.9,b=0.4) bm25(b=1) okapi-tf tf-idf laplace jm dirichlet pl2 coverage"
	fieldFeatures = "bm25 tf-idf dirichlet pl2 bm25(field=title) bm25(field=body) bm25f pl2f proximity(window=1,order=query) proximity(window=8)"
)

// featureCost times ten features against the first pass alone, at a sample of 1,000: once
// as bare numbers of units, and once with the ids and paths that any caller needs.
func featureCost(l *lab) {
	fmt.Print("\nMicroseconds a query on one thread, for 1,000 elements\n\n| Corpus | Words | Gives | First pass | With ten models | With fields and proximity |\n|---|--:|---|--:|--:|--:|\n")
	for _, corpus := range l.corpora() {
		ix := l.openIndex(corpus)
		searcher := search.New(ix)
		short, long := drawQueries(ix, 500)
		for i, queries := range [][]string{short, long} {
			for _, withPaths := range []bool{false, true} {
				times := fastestMeans(queries, firstPass(searcher, withPaths), extraction(searcher, modelFeatures, withPaths), extraction(searcher, fieldFeatures, withPaths))
				fmt.Printf("| %s | %d | %s | %.0f | %.0f (%.2fx) | %.0f (%.2fx) |\n", filepath.Base(corpus), []int{3, 8}[i],
					map[bool]string{false: "units", true: "paths"}[withPaths], times[0], times[1], times[1]/times[0], times[2], times[2]/times[0])
			}
		}
		must(ix.Close())
	}
}

// aggressivePruning times the first pass of long queries, and counts the results that it keeps.
func aggressivePruning(l *lab) {
	fmt.Print("\nMicroseconds a query of 8 words, and the share of the safe results that are found\n\n| Corpus | Results | Safe | Aggressiveness 2 | 4 |\n|---|--:|--:|--:|--:|\n")
	for _, corpus := range l.corpora() {
		ix := l.openIndex(corpus)
		searcher := search.New(ix)
		_, queries := drawQueries(ix, 500)
		for _, k := range []int{20, 1000} {
			fmt.Printf("| %s | %d", filepath.Base(corpus), k)
			safe := map[string][]search.Scored{}
			for _, factor := range []float64{1, 2, 4} {
				found, kept, all := map[string][]search.Scored{}, 0, 0
				mean := fastestMeans(queries, func(query string) {
					best, _, err := searcher.Rank(search.Request{Query: query, K: k, Aggressiveness: factor})
					must(err)
					found[query] = best
				})[0]
				for query, best := range found {
					if factor == 1 {
						safe[query] = best
					}
					for _, s := range best {
						if all++; s.Score >= safe[query][len(best)-1].Score {
							kept++
						}
					}
				}
				fmt.Printf(" | %.0f (%.1f%%)", mean, 100*float64(kept)/float64(all))
			}
			fmt.Println(" |")
		}
		must(ix.Close())
	}
}

func firstPass(searcher *search.Searcher, withPaths bool) func(query string) {
	return func(query string) {
		var err error
		if r := (search.Request{Query: query, K: 1000, Task: search.Thorough}); withPaths {
			_, err = searcher.Search(context.Background(), r)
		} else {
			_, _, err = searcher.Rank(r)
		}
		must(err)
	}
}

func extraction(searcher *search.Searcher, names string, withPaths bool) func(query string) {
	x, err := features.New(context.Background(), searcher, features.Definition{Features: strings.Fields(names)}, nil)
	must(err)
	return func(query string) {
		rows, err := x.Extract(context.Background(), parseQuery(searcher, query))
		if must(err); withPaths {
			_, err = rows.Results(rows.Scores, search.Thorough, 1000)
			must(err)
		}
		rows.Release()
	}
}

// fastestTimes returns each way's microseconds for each query: the least of some passes,
// which take turns.
func fastestTimes(queries []string, ways ...func(query string)) [][]float64 {
	times := make([][]float64, len(ways))
	for i := range times {
		times[i] = slices.Repeat([]float64{math.Inf(1)}, len(queries))
	}
	for range 3 {
		for i, answer := range ways {
			for q, query := range queries {
				start := time.Now()
				answer(query)
				times[i][q] = min(times[i][q], float64(time.Since(start))/1e3)
			}
		}
	}
	return times
}

func fastestMeans(queries []string, ways ...func(query string)) (means []float64) {
	for _, times := range fastestTimes(queries, ways...) {
		means = append(means, stat.Mean(times, nil))
	}
	return means
}

func parseQuery(searcher *search.Searcher, queryText string) search.Query {
	query, err := search.ParseQuery(queryText, searcher.Analyzer())
	must(err)
	return query
}
