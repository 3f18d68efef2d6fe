package search

import (
	"iter"
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// matches are the ranges of positions at which a clause occurs. Match i runs from starts[i] to
// lasts[i]+tail inclusive, and both slices ascend. Matches of a fixed length share one slice.
type matches struct {
	starts, lasts []uint32
	tail          uint32
	isWindow      bool
}

// newFixedMatches returns matches that each have wordCount words.
func newFixedMatches(starts []uint32, wordCount int) matches {
	return matches{starts: starts, lasts: starts, tail: uint32(wordCount - 1)}
}

// countIn returns the number of matches that lie wholly inside each of units.
func (m matches) countIn(units *index.Units) index.List {
	return units.CountRanges(m.starts, m.lasts, m.tail+1)
}

// filter returns the matches for whose first and last position keep returns true.
func (m matches) filter(keep func(first, last uint32) bool) matches {
	kept := matches{tail: m.tail, isWindow: m.isWindow}
	for i, start := range m.starts {
		if keep(start, m.lasts[i]+m.tail) {
			kept.starts, kept.lasts = append(kept.starts, start), append(kept.lasts, m.lasts[i])
		}
	}
	return kept
}

// noField is the field of a window that starts in one field and ends in another.
const noField = -1

// getField returns the field in which match i counts. A phrase counts in that of its first word.
func (m *matches) getField(i int, fields *index.FieldMap) int {
	field := fields.At(m.starts[i])
	if m.isWindow && fields.At(m.lasts[i]) != field {
		return noField
	}
	return field
}

// splitByField yields the matches of each field except the body, and those of [noField].
func (m matches) splitByField(fields *index.FieldMap) iter.Seq2[int, matches] {
	return func(yield func(int, matches) bool) {
		byField := make([]matches, 1+len(fields.Names))
		for i, start := range m.starts {
			if field := m.getField(i, fields); field != 0 {
				own := &byField[field-noField]
				own.starts, own.lasts, own.tail = append(own.starts, start), append(own.lasts, m.lasts[i]), m.tail
			}
		}
		for i, own := range byField {
			if len(own.starts) > 0 && !yield(i+noField, own) {
				return
			}
		}
	}
}

// findPhrases returns the matches of a phrase, given the occurrences of its terms and the gap
// before each. The rarest term proposes the candidates.
func findPhrases(lists []occurrences, gaps []index.Gap) matches {
	rarest := 0
	for i, list := range lists {
		if len(list.positions) < len(lists[rarest].positions) {
			rarest = i
		}
	}
	starts := make([]uint32, 0, len(lists[rarest].positions))
	for i, position := range lists[rarest].positions {
		if position >= uint32(rarest) && (rarest == 0 || lists[rarest].gaps[i] == gaps[rarest]) {
			starts = append(starts, position-uint32(rarest))
		}
	}
	for offset, list := range lists {
		if offset == rarest {
			continue
		}
		keptCount, cursor := 0, 0
		for _, start := range starts {
			position := start + uint32(offset)
			if cursor = seek(list.positions, cursor, position); cursor == len(list.positions) {
				break
			}
			if list.positions[cursor] == position && (offset == 0 || list.gaps[cursor] == gaps[offset]) {
				starts[keptCount] = start
				keptCount++
			}
		}
		starts = starts[:keptCount]
	}
	return newFixedMatches(starts, len(lists))
}

// windowTerm is a distinct term of a window, with a cursor into its positions.
type windowTerm struct {
	positions []uint32
	// count is how often the clause has the term.
	count, cursor int
}

// findWindows returns the matches of a clause with a Window. getPositions returns those of the
// clause's term i. documentStarts has the first position of each document, and the end of the last.
func findWindows(c Clause, getPositions func(i int) []uint32, documentStarts []uint32) matches {
	var terms []windowTerm
	indexByTerm := make(map[string]int, len(c.Terms))
	for i, term := range c.Terms {
		if _, ok := indexByTerm[term]; !ok {
			indexByTerm[term], terms = len(terms), append(terms, windowTerm{positions: getPositions(i)})
		}
		terms[indexByTerm[term]].count++
	}
	slices.SortFunc(terms, func(a, b windowTerm) int { return len(a.positions) - len(b.positions) })
	m, nextDocument := matches{isWindow: true}, 0
	addMatch := func(first, last uint32) {
		if nextDocument = seek(documentStarts, nextDocument, first+1); last < documentStarts[nextDocument] {
			m.starts, m.lasts = append(m.starts, first), append(m.lasts, last)
		}
	}
	if len(c.Terms) == 2 && len(terms) == 2 {
		visitPairWindows(terms[0].positions, terms[1].positions, uint32(c.Window), addMatch)
	} else {
		visitMinimalWindows(terms, uint32(c.Window), addMatch)
	}
	return m
}

// visitPairWindows is visitMinimalWindows for two distinct terms, of which dependence models
// have many. A minimal window is then two occurrences with neither term between them.
func visitPairWindows(rare, common []uint32, window uint32, visit func(first, last uint32)) {
	next := 0
	for i, position := range rare {
		next = seek(common, next, position)
		if next > 0 && position-common[next-1] < window && (i == 0 || rare[i-1] < common[next-1]) {
			visit(common[next-1], position)
		}
		if next < len(common) && common[next]-position < window && (i+1 == len(rare) || common[next] < rare[i+1]) {
			visit(position, common[next])
		}
	}
}

// visitMinimalWindows calls visit, in ascending order, for each range of at most window positions
// that has all terms and contains no shorter such range (Clarke, Cormack and Burkowski 1995).
func visitMinimalWindows(terms []windowTerm, window uint32, visit func(first, last uint32)) {
	for from := uint32(0); ; {
		// last ends the first range that starts at or after from and has all terms.
		last := from
		for i := range terms {
			t := &terms[i]
			if t.cursor = seek(t.positions, t.cursor, from); t.cursor+t.count > len(t.positions) {
				return
			}
			last = max(last, t.positions[t.cursor+t.count-1])
		}
		if last-from >= window {
			from = last - window + 1
			continue
		}
		first := last
		for _, t := range terms {
			first = min(first, t.positions[seek(t.positions, t.cursor, last+1)-t.count])
		}
		visit(first, last)
		from = first + 1
	}
}
