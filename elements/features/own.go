package features

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// ownValues returns the column of a table that a feature names.
func (x *Extractor) ownValues(path string, s *spec.Spec) (map[string]float64, error) {
	name := s.Text("column")
	t, err := x.table(path, strings.ToLower(s.Name))
	if err != nil {
		return nil, err
	}
	return t.values(name)
}

func (x *Extractor) warn(code diag.Code, format string, args ...any) {
	x.Warnings = group.AppendNew(x.Warnings, code.Warnf(format, args...))
}

func (x *Extractor) documentValue(s *spec.Spec) (column, error) {
	byID, err := x.ownValues(x.DocumentValues, s)
	if err != nil {
		return nil, err
	}
	values, known, name := make([]float64, x.ix.Documents), map[int]bool{}, filepath.Base(x.DocumentValues)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if doc, err := x.ix.Find(id); err == nil {
			values[doc], known[doc] = byID[id], true
		} else if !errors.Is(err, elements.ErrNotFound) {
			return nil, err
		}
	}
	if len(known) == 0 {
		id, _ := x.ix.ID(0)
		return nil, fmt.Errorf("%s names no document of the index: it needs a column of ids such as %s", name, id)
	} else if len(known) < len(values) {
		x.warn(diag.Assumed, "%s has no value for %s of %s, which count as 0.", name, words.Thousands(len(values)-len(known)), words.Count(len(values), "document"))
	}
	return eachRow(func(r *Rows, row int) float64 { return values[r.Documents()[row]] }), nil
}

func (x *Extractor) topicValue(s *spec.Spec) (column, error) {
	byID, err := x.ownValues(x.TopicValues, s)
	return func(r *Rows, values []float64) error {
		value, ok := byID[r.topic]
		if fill(values, value); ok || len(values) == 0 {
			return nil
		} else if r.topic == "" {
			return ErrNoTopicID.Errorf("the feature topic-value needs a topic's id")
		}
		return fmt.Errorf("%s has no value for this topic: add one", filepath.Base(x.TopicValues))
	}, err
}

// lexicon is the mean weight of an element's words, of which those not in the list weigh 0.
func (x *Extractor) lexicon(s *spec.Spec) (column, error) {
	scope := scopeOf(s)
	byWord, err := x.ownValues(x.Lexicon, s)
	if err != nil {
		return nil, err
	}
	type occurrence struct {
		position uint32
		weight   float64
	}
	var all []occurrence
	for term, weights := range x.termsOf(byWord) {
		entry, err1 := x.ix.Term(term)
		positions, _, err2 := x.ix.Positions(entry)
		if err := cmp.Or(err1, err2); err != nil {
			return nil, err
		}
		for _, position := range positions {
			all = append(all, occurrence{position, stat.Mean(weights, nil)})
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no word of %s is in the index", filepath.Base(x.Lexicon))
	}
	slices.SortFunc(all, func(a, b occurrence) int { return cmp.Compare(a.position, b.position) })
	return eachRow(func(r *Rows, row int) (sum float64) {
		start, end := x.span(r, row, scope)
		for at := sort.Search(len(all), func(i int) bool { return all[i].position >= start }); at < len(all) && all[at].position < end; at++ {
			sum += all[at].weight
		}
		return sum / float64(end-start)
	}), nil
}

// termsOf returns the weights of the words that share each term.
func (x *Extractor) termsOf(byWord map[string]float64) map[string][]float64 {
	byTerm := map[string][]float64{}
	var unused []string
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		start, end := text.NextWord(word, 0)
		next, _ := text.NextWord(word, end)
		if term, isStop := x.ix.Analyzer.Term(word[start:end]); start == end || next < len(word) || isStop {
			unused = append(unused, word)
		} else {
			byTerm[term] = append(byTerm[term], byWord[word])
		}
	}
	if unused != nil {
		x.warn(diag.Excluded, "The lexicon's stop words and phrases were excluded: %s.", words.List(unused))
	}
	return byTerm
}
