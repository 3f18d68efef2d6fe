package inspect

import (
	"cmp"
	"context"
	"slices"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
)

// Term is a word with its inverted list. A stop word has no counts.
type Term struct {
	Word, Stem string
	IsStopword bool
	// Occurrences is the collection frequency, and UnitCount the number of default units that have the term.
	Occurrences, UnitCount int
	// Postings has an entry for each document that has the term.
	Postings []Posting
}

// Posting is the occurrences of a term in a document.
type Posting struct {
	Document string
	// DocumentLength and Positions count the document's indexed words, from 0.
	DocumentLength int
	Positions      []uint32
}

func readTerms(ctx context.Context, ix *index.Index, texts []string) (terms []Term, err error) {
	for _, content := range texts {
		for start, end := range text.Words(content) {
			term, err := readTerm(ix, content[start:end])
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			terms = append(terms, term)
		}
	}
	return terms, nil
}

func readTerm(ix *index.Index, word string) (Term, error) {
	term := Term{Word: word}
	term.Stem, term.IsStopword = ix.Analyzer.Term(word)
	if term.IsStopword {
		return term, nil
	}
	entry, entryErr := ix.Term(term.Stem)
	units, unitsErr := ix.DefaultUnits()
	if err := cmp.Or(entryErr, unitsErr); err != nil {
		return Term{}, err
	}
	list, err := ix.Postings(entry, units)
	if err != nil {
		return Term{}, err
	}
	term.Occurrences, term.UnitCount = entry.Occurrences, list.Units
	term.Postings, err = readPostings(ix, entry)
	return term, err
}

func readPostings(ix *index.Index, entry index.Term) (postings []Posting, err error) {
	positions, _, positionsErr := ix.Positions(entry)
	starts, startsErr := ix.Starts()
	if err := cmp.Or(positionsErr, startsErr); err != nil {
		return nil, err
	}
	for len(positions) > 0 {
		number := starts.Document(positions[0])
		id, err := ix.ID(number)
		if err != nil {
			return nil, err
		}
		count, _ := slices.BinarySearch(positions, starts[number+1])
		relative := make([]uint32, count)
		for i, position := range positions[:count] {
			relative[i] = position - starts[number]
		}
		postings = append(postings, Posting{Document: id, DocumentLength: int(starts[number+1] - starts[number]), Positions: relative})
		positions = positions[count:]
	}
	return postings, nil
}
