package search

import (
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// arena hands out slices from memory that the next query uses again. A nil arena
// allocates each.
type arena[T any] struct {
	memory []T
	used   int
}

// take returns n values, which may be left from earlier.
func (a *arena[T]) take(n int) []T {
	if a == nil {
		return make([]T, n)
	} else if a.used+n > len(a.memory) {
		a.memory, a.used = make([]T, 2*len(a.memory)+n), 0
	}
	a.used += n
	return a.memory[a.used-n : a.used : a.used]
}

// reader fetches the lists of one query, and decodes each term's positions at most once.
type reader struct {
	ix       *index.Index
	fieldMap func() (*index.FieldMap, error)
	space    *arena[uint32]
	// needsGaps is true if the query has a phrase.
	needsGaps bool
	byTerm    map[string]occurrences
	// byClause is keyed by [Clause.getMatchKey].
	byClause map[string]matches
}

// occurrences are the positions of a term, and the gap before each.
type occurrences struct {
	positions []uint32
	gaps      []index.Gap
}

func (s *Searcher) newReader(clauses []Clause, space *arena[uint32]) *reader {
	return &reader{ix: s.ix, fieldMap: s.fieldMap, space: space, needsGaps: slices.ContainsFunc(clauses, Clause.isPhrase)}
}

// postings returns a clause's postings in some units, and its count in the collection.
func (rd *reader) postings(c Clause, units *index.Units) (_ index.List, occurrences int, _ error) {
	if len(c.Terms) == 1 && c.Field == "" {
		if entry, err := rd.ix.Term(c.Terms[0]); err != nil {
			return index.List{}, 0, err
		} else if units.HasList(entry) {
			list, err := rd.ix.Postings(entry, units)
			return list, entry.Occurrences, err
		} else if _, err := rd.readEntry(c.Terms[0], entry); err != nil {
			return index.List{}, 0, err
		}
	}
	m, err := rd.positions(c)
	return m.countIn(units), len(m.starts), err
}

// positions returns the matches of a clause in the collection. They must not be changed.
func (rd *reader) positions(c Clause) (matches, error) {
	if len(c.Terms) == 1 && c.Field == "" {
		o, err := rd.readTerm(c.Terms[0])
		return newFixedMatches(o.positions, 1), err
	}
	key := c.getMatchKey()
	if m, ok := rd.byClause[key]; ok {
		return m, nil
	}
	m, err := rd.matchTerms(c)
	if err == nil && c.Field != "" {
		m, err = rd.restrictToField(m, c)
	}
	if err != nil {
		return matches{}, err
	}
	if rd.byClause == nil {
		rd.byClause = map[string]matches{}
	}
	rd.byClause[key] = m
	return m, nil
}

// matchTerms returns the matches of a clause in any field.
func (rd *reader) matchTerms(c Clause) (_ matches, err error) {
	lists := make([]occurrences, len(c.Terms))
	for i, term := range c.Terms {
		if lists[i], err = rd.readTerm(term); err != nil {
			return matches{}, err
		}
	}
	if len(lists) == 1 {
		return newFixedMatches(lists[0].positions, 1), nil
	}
	if c.isPhrase() {
		return findPhrases(lists, c.Gaps), nil
	}
	documentStarts, err := rd.ix.Starts()
	if err != nil {
		return matches{}, err
	}
	return findWindows(c, func(i int) []uint32 { return lists[i].positions }, documentStarts), nil
}

func (rd *reader) restrictToField(m matches, c Clause) (matches, error) {
	field, err := c.FindField(rd.ix.NamesOfFields())
	if err != nil {
		return matches{}, err
	}
	fields, err := rd.fieldMap()
	if err != nil {
		return matches{}, err
	}
	return m.filter(func(first, last uint32) bool { return fields.At(first) == field && fields.At(last) == field }), nil
}

func (rd *reader) readTerm(term string) (occurrences, error) {
	o, ok := rd.byTerm[term]
	if ok {
		return o, nil
	}
	entry, err := rd.ix.Term(term)
	if err != nil {
		return occurrences{}, err
	}
	return rd.readEntry(term, entry)
}

// readEntry is readTerm for a term that has been looked up.
func (rd *reader) readEntry(term string, entry index.Term) (occurrences, error) {
	o, ok := rd.byTerm[term]
	if ok {
		return o, nil
	}
	if o.positions = rd.space.take(entry.Occurrences); rd.needsGaps {
		o.gaps = make([]index.Gap, entry.Occurrences)
	}
	if err := rd.ix.ReadPositions(entry, o.positions, o.gaps); err != nil {
		return occurrences{}, err
	}
	if rd.byTerm == nil {
		rd.byTerm = map[string]occurrences{}
	}
	rd.byTerm[term] = o
	return o, nil
}
