package feedback

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/overlap"
)

// stopwordID stands for a word that has no term.
const stopwordID = -1

// termCounter counts the terms of texts. It stems each distinct word once.
type termCounter struct {
	analyzer     *text.Analyzer
	words, terms intern.Table
	termIDByWord []int32
	// counts is indexed by term id, and is 0 except at countedIDs.
	counts, countedIDs []int32
}

// countSpan counts the indexed words that start in a range of a document's code points.
func (c *termCounter) countSpan(doc *docs.Parsed, span overlap.Interval) {
	byteRange := overlap.Interval{Start: findByteOffset(doc.Document, span.Start), End: findByteOffset(doc.Document, span.End)}
	first, _ := slices.BinarySearchFunc(doc.Pieces, byteRange.Start, func(p docs.Piece, start int) int { return int(p.End) - start })
	for _, piece := range doc.Pieces[first:] {
		if int(piece.Start) >= byteRange.End {
			return
		}
		upToEnd := doc.Text[:piece.End]
		for start, end := text.NextWord(upToEnd, int(piece.Start)); start < min(end, byteRange.End); start, end = text.NextWord(upToEnd, end) {
			if start >= byteRange.Start {
				c.countWord(upToEnd[start:end])
			}
		}
	}
}

// findByteOffset converts an offset in code points. It decodes from the last start tag before that.
func findByteOffset(doc *elements.Document, offset int) int {
	if offset >= int(doc.Elements[0].Length) {
		return len(doc.Text)
	}
	element := doc.Elements[max(0, sort.Search(len(doc.Elements), func(i int) bool { return int(doc.Elements[i].Offset) > offset })-1)]
	byteOffset := int(element.Start)
	for range offset - int(element.Offset) {
		_, size := utf8.DecodeRuneInString(doc.Text[byteOffset:])
		byteOffset += size
	}
	return byteOffset
}

func (c *termCounter) countWord(word string) {
	wordID, isNew := c.words.ID(word)
	if isNew {
		c.termIDByWord = append(c.termIDByWord, c.addTerm(word))
	}
	termID := c.termIDByWord[wordID]
	if termID == stopwordID {
		return
	}
	if c.counts[termID]++; c.counts[termID] == 1 {
		c.countedIDs = append(c.countedIDs, termID)
	}
}

func (c *termCounter) addTerm(word string) (termID int32) {
	term, isStopword := c.analyzer.Term(word)
	if isStopword {
		return stopwordID
	}
	termID, isNew := c.terms.ID(term)
	if isNew {
		c.counts = append(c.counts, 0)
	}
	return termID
}

// takeTerms returns the counted terms but excludedTerms, and resets the counts.
func (c *termCounter) takeTerms(excludedTerms []string) []weightedTerm {
	for _, term := range excludedTerms {
		if termID, ok := c.terms.Find(term); ok {
			c.counts[termID] = 0
		}
	}
	terms := make([]weightedTerm, 0, len(c.countedIDs))
	for _, termID := range c.countedIDs {
		if c.counts[termID] > 0 {
			terms = append(terms, weightedTerm{c.terms.At(termID), float64(c.counts[termID])})
		}
		c.counts[termID] = 0
	}
	c.countedIDs = c.countedIDs[:0]
	return terms
}
