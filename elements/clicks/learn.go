package clicks

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/text"
)

// DefaultCost makes one skip count for little, and ten in a row drop a result.
const DefaultCost = 0.1

// Learn trains a ranking SVM on a log's preferences. It has a feature for each pair of an
// item and a term; under a query of n terms, those n features of an item are 1/√n. A higher
// cost trusts single clicks more.
func Learn(log []Search, preferences []Preference, analyzer *text.Analyzer, cost float64) (*Weights, error) {
	type feature struct {
		item elements.Item
		key  string
	}
	w, features, queries := &Weights{Searches: len(log), Preferences: len(preferences)}, map[feature]int{}, termsOf(log, analyzer)
	isShared := sharedTerms(log, queries)
	// The preferences of one search share their vectors.
	vectors := map[elements.Item]learn.Sparse{}
	vector := func(item elements.Item, query []terms.Term) learn.Sparse {
		if v, known := vectors[item]; known {
			return v
		}
		v := make(learn.Sparse, len(query))
		for i, t := range query {
			at, known := features[feature{item, t.Key}]
			if !known {
				at, features[feature{item, t.Key}] = len(w.All), len(w.All)
				w.All = append(w.All, Weight{Document: item.Document, Path: item.Path, Term: t.Label, IsPrivate: !isShared[t.Key]})
			}
			v[i] = learn.Entry{Feature: at, Value: 1 / math.Sqrt(float64(len(query)))}
		}
		vectors[item] = v
		return v
	}
	pairs := make([]learn.Pair, len(preferences))
	for i, p := range preferences {
		if i > 0 && p.Search != preferences[i-1].Search {
			clear(vectors)
		}
		pairs[i] = learn.Pair{Better: vector(p.Better, queries[p.Search]), Worse: vector(p.Worse, queries[p.Search])}
		for k, better := range pairs[i].Better {
			w.All[better.Feature].Wins++
			w.All[pairs[i].Worse[k].Feature].Losses++
		}
	}
	learned, err := learn.TrainPairs(pairs, len(w.All), cost)
	if err != nil {
		return nil, err
	}
	for i := range w.All {
		// The SVM's margin puts a sure winner at 1/2 and its loser at −1/2.
		w.All[i].Weight = math.Round(2e6*learned[i]) / 1e6
	}
	slices.SortFunc(w.All, func(a, b Weight) int { return cmp.Or(a.item().Compare(b.item()), strings.Compare(a.Term, b.Term)) })
	return w, nil
}

// sharedTerms has the keys of the terms that more than one user typed. A search without a
// user does not count, since it may be by any of them.
func sharedTerms(log []Search, queries [][]terms.Term) map[string]bool {
	firstUsers, isShared := map[string]string{}, map[string]bool{}
	for i, query := range queries {
		user := log[i].User
		if user == "" {
			continue
		}
		for _, t := range query {
			firstUsers[t.Key] = cmp.Or(firstUsers[t.Key], user)
			isShared[t.Key] = isShared[t.Key] || firstUsers[t.Key] != user
		}
	}
	return isShared
}
