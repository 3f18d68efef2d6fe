package search

import (
	"cmp"
	"context"
)

// Frequency selects what [Capabilities.CountTerms] counts.
type Frequency uint8

const (
	// UnitFrequency is df: the number of ranked units that hold a term.
	UnitFrequency Frequency = iota
	// CollectionFrequency is ctf: the number of a term's occurrences in the collection.
	CollectionFrequency
)

// TermCounts are the frequencies of some terms, with the totals that they are relative to.
type TermCounts struct {
	// Frequencies has an entry for each term.
	Frequencies []int
	// UnitCount is the number of ranked units, and UnitTokens the sum of their lengths.
	UnitCount, UnitTokens int
	// CollectionTokens is the number of indexed words in the collection.
	CollectionTokens int
}

// CountTerms implements [Capabilities].
func (s *Searcher) CountTerms(ctx context.Context, terms []string, frequency Frequency, opts Options) (TermCounts, error) {
	if err := cmp.Or(opts.Normalize(), ctx.Err()); err != nil {
		return TermCounts{}, err
	}
	set, err := s.unitsFor(&opts)
	if err != nil {
		return TermCounts{}, err
	}
	counts := TermCounts{Frequencies: make([]int, len(terms)), UnitCount: len(set.All), UnitTokens: set.Tokens, CollectionTokens: s.ix.Tokens}
	for i, term := range terms {
		entry, err := s.ix.Term(term)
		if err != nil {
			return TermCounts{}, err
		}
		if frequency == CollectionFrequency {
			counts.Frequencies[i] = entry.Occurrences
			continue
		}
		list, err := s.ix.Postings(entry, set.Units)
		if err != nil {
			return TermCounts{}, err
		}
		counts.Frequencies[i] = list.Units
	}
	return counts, nil
}
