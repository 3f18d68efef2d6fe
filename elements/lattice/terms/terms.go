// Package terms has the words and collocations that a lattice's attributes are, and the terms
// of a query. The package extract finds them in text.
package terms

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
)

// Term is a word or a collocation.
type Term struct {
	// Key is the same for all forms of the term, and Label is one of those.
	Key, Label string
}

// Words returns the keys of the term's words.
func (t Term) Words() []string { return strings.Split(t.Key, " ") }

// Key returns the key for a label: the index's terms for its words, without stop words.
func Key(label string, analyzer *text.Analyzer) string {
	var stems []string
	for start, end := range text.Words(label) {
		if stem, isStop := analyzer.Term(label[start:end]); !isStop {
			stems = append(stems, stem)
		}
	}
	return strings.Join(stems, " ")
}

// OfQuery returns the different words and phrases that a query looks for.
func OfQuery(query string, analyzer *text.Analyzer) (all []Term) {
	typed := map[string]string{}
	for start, end := range text.Words(query) {
		if stem, isStop := analyzer.Term(query[start:end]); !isStop && typed[stem] == "" {
			typed[stem] = text.Fold(query[start:end])
		}
	}
	var clauses []search.Clause
	if nexi.Is(query) {
		for _, stem := range search.Terms(query, analyzer) {
			clauses = append(clauses, search.Clause{Terms: []string{stem}})
		}
	} else {
		clauses = splitWindows(search.ParseClauses(query, analyzer))
	}
	for _, c := range clauses {
		labels := make([]string, len(c.Terms))
		for i, stem := range c.Terms {
			labels[i] = cmp.Or(typed[stem], stem)
		}
		if t := (Term{strings.Join(c.Terms, " "), strings.Join(labels, " ")}); c.Presence != search.Excluded && !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	return all
}

// splitWindows replaces each window with its words, since they need not form a phrase.
func splitWindows(clauses []search.Clause) (split []search.Clause) {
	for _, clause := range clauses {
		if clause.Window == 0 {
			split = append(split, clause)
			continue
		}
		for _, stem := range clause.Terms {
			split = append(split, search.Clause{Terms: []string{stem}, Presence: clause.Presence})
		}
	}
	return split
}

// Refine returns a query whose results must also hold some terms, given by their labels.
func Refine(query string, labels []string) string {
	if query = strings.TrimSpace(query); len(labels) == 0 {
		return query
	}
	required := make([]string, len(labels))
	for i, label := range labels {
		required[i] = syntax.Require(label)
	}
	more, open := strings.Join(required, " "), strings.LastIndexByte(query, '[')
	switch {
	case !nexi.Is(query):
		return query + " " + more
	case open >= 0 && strings.HasSuffix(query, "]"):
		return query[:open] + "[(" + query[open+1:len(query)-1] + ") and about(., " + more + ")]"
	}
	return query + "[about(., " + more + ")]"
}
