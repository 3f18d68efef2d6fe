// Package clicks learns from a log of searches which terms belong with which results.
//
// A click says little by itself, since people click what comes first. It does say that
// the result was preferred to those that were seen and skipped (Radlinski and Joachims,
// 2005). A ranking SVM turns such preferences into [Weights], and those adapt the terms
// of a query's results in the four steps of Lungley (2008).
package clicks

import (
	"fmt"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/words"
)

// Search is a query, and what became of its results.
type Search struct {
	// User is who searched, and Visit the same for the searches of one of their sittings. Each
	// is "" if it is not known.
	User, Visit, Query string
	// Results are in the order in which they were shown.
	Results []Result
}

// Result is a result that was shown. Its item has only a document and a path.
type Result struct {
	elements.Item
	Clicked bool
	// Opened are the items that the searcher went on to from this one.
	Opened []elements.Item
	// Label is a person's grade, if IsLabelled.
	Label      float64
	IsLabelled bool
}

// Rule is the evidence for a preference.
type Rule uint8

const (
	// SkippedAbove prefers a clicked result to one above it that was not clicked.
	SkippedAbove Rule = iota
	// SkippedNext prefers it to the one right below, if that was not clicked.
	SkippedNext
	// Opened prefers an item that was opened from a result to all that the result is.
	Opened
	// Earlier prefers a clicked result, for an earlier query of the visit, to what that
	// query's searcher skipped, or without a click there to its first two results.
	Earlier
)

func (r Rule) String() string {
	return [...]string{"skipped_above", "skipped_next", "opened", "earlier_query"}[r]
}

// Preference says that one item answers a query better than another.
type Preference struct {
	// Search is the place in the log of the query.
	Search        int
	Better, Worse elements.Item
	Rule
}

// maxChain is how many earlier queries a click speaks for.
const maxChain = 3

// MaxPreferences is the most that a log may imply. One for a long query counts once for
// every four terms.
const MaxPreferences = 5_000_000

// Preferences returns what a log's clicks imply. A visit's searches must be in order.
func Preferences(log []Search, analyzer *text.Analyzer) ([]Preference, error) {
	queries, count, size := termsOf(log, analyzer), 0, 0
	eachPreference(log, queries, func(p Preference) bool {
		count, size = count+1, size+max(1, (len(queries[p.Search])+3)/4)
		return size <= MaxPreferences
	})
	if size > MaxPreferences {
		return nil, fmt.Errorf("the clicks imply more preferences than the limit of %s: learn from fewer searches, or from their top results", words.Thousands(MaxPreferences))
	}
	all := make([]Preference, 0, count)
	eachPreference(log, queries, func(p Preference) bool {
		all = append(all, p)
		return true
	})
	return all, nil
}

// eachPreference goes on while use returns true.
func eachPreference(log []Search, queries [][]terms.Term, use func(Preference) bool) {
	chains := map[[2]string][]int{}
	for at, s := range log {
		var chosen []elements.Item
		for rank, r := range s.Results {
			if !r.Clicked {
				continue
			}
			opened := slices.DeleteFunc(slices.Clone(r.Opened), func(item elements.Item) bool { return item == r.Item || slices.Contains(chosen, item) })
			chosen = append(append(chosen, r.Item), opened...)
			for other, skipped := range s.Results[:min(rank+2, len(s.Results))] {
				rule := SkippedAbove
				if other > rank {
					rule = SkippedNext
				}
				if skipped.Clicked || skipped.Item == r.Item {
					continue
				} else if !use(Preference{at, r.Item, skipped.Item, rule}) {
					return
				}
				for _, item := range opened {
					if item != skipped.Item && !use(Preference{at, item, skipped.Item, Opened}) {
						return
					}
				}
			}
		}
		if s.Visit == "" {
			continue
		}
		// A query that got a click, and has no word of the next, was for something else.
		visit := [2]string{s.User, s.Visit}
		chain := chains[visit]
		if n := len(chain); n > 0 && log[chain[n-1]].lastClick() >= 0 && !shareWord(queries[chain[n-1]], queries[at]) {
			chain = nil
		}
		for _, earlier := range chain {
			if !log[earlier].passedOver(earlier, chosen, use) {
				return
			}
		}
		if len(chain) == maxChain {
			chain = slices.Delete(chain, 1, 2) // the first query stays
		}
		chains[visit] = append(chain, at)
	}
}

func termsOf(log []Search, analyzer *text.Analyzer) [][]terms.Term {
	all, known := make([][]terms.Term, len(log)), map[string][]terms.Term{}
	for i, s := range log {
		if known[s.Query] == nil {
			known[s.Query] = terms.OfQuery(s.Query, analyzer)
		}
		all[i] = known[s.Query]
	}
	return all
}

func shareWord(a, b []terms.Term) bool {
	for _, t := range a {
		for _, word := range t.Words() {
			if slices.ContainsFunc(b, func(other terms.Term) bool { return slices.Contains(other.Words(), word) }) {
				return true
			}
		}
	}
	return false
}

func (s Search) lastClick() int {
	for rank, r := range slices.Backward(s.Results) {
		if r.Clicked {
			return rank
		}
	}
	return -1
}

// passedOver prefers the items that were chosen later to the results that s saw and skipped.
func (s Search) passedOver(at int, chosen []elements.Item, use func(Preference) bool) bool {
	skipped := slices.DeleteFunc(slices.Clone(s.Results[:min(max(2, s.lastClick()+2), len(s.Results))]), func(r Result) bool {
		return r.Clicked || slices.Contains(chosen, r.Item)
	})
	for _, item := range chosen {
		if slices.ContainsFunc(s.Results, func(r Result) bool { return r.Clicked && r.Item == item }) {
			continue // counted already
		}
		for _, r := range skipped {
			if !use(Preference{at, item, r.Item, Earlier}) {
				return false
			}
		}
	}
	return true
}
