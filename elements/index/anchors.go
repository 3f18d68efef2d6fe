package index

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xrel/xrel/internal/bulk"
)

// AnchorField is the field that holds the text of the links to a document.
const AnchorField = "anchor"

// The sections of [Anchors], one for each of its fields. An index without links has none.
const (
	anchorLinksSection       = "anchor-links"
	anchorLengthsSection     = "anchor-lengths"
	anchorStartsSection      = "anchor-starts"
	anchorWordsSection       = "anchor-words"
	anchorTermsSection       = "anchor-terms"
	anchorTermTextSection    = "anchor-term-text"
	anchorOccurrencesSection = "anchor-occurrences"
)

// Anchors is the text of the links that each document gets from the others. A link is an
// element with an attribute href, under any prefix.
type Anchors struct {
	// Links and Lengths have each document's number of links, and of indexed words in them.
	Links, Lengths []uint32

	// words has the terms of all links, as indexes into terms, with endOfLink after each link. They
	// are sorted by the document that they point to, whose first is words[starts[document]].
	words  []int32
	starts Starts
	// terms is sorted by text, and has one more record that marks the ends.
	terms    []anchorTerm
	termText []byte
	// occurrences has ascending indexes into words for each term.
	occurrences []uint32
}

const endOfLink = -1

type anchorTerm struct{ TextStart, FirstOccurrence uint32 }

// Anchors returns the text of the links between the documents.
func (ix *Index) Anchors() (*Anchors, error) {
	if _, hasLinks := ix.sections[anchorLinksSection]; !hasLinks {
		zeros := make([]uint32, ix.Documents)
		return &Anchors{Links: zeros, Lengths: zeros, terms: make([]anchorTerm, 1)}, nil
	}
	var a Anchors
	var errs [7]error
	a.Links, errs[0] = columnOf[uint32](ix, anchorLinksSection)
	a.Lengths, errs[1] = columnOf[uint32](ix, anchorLengthsSection)
	a.starts, errs[2] = columnOf[uint32](ix, anchorStartsSection)
	a.words, errs[3] = columnOf[int32](ix, anchorWordsSection)
	a.terms, errs[4] = columnOf[anchorTerm](ix, anchorTermsSection)
	a.termText, errs[5] = columnOf[byte](ix, anchorTermTextSection)
	a.occurrences, errs[6] = columnOf[uint32](ix, anchorOccurrencesSection)
	return &a, cmp.Or(errs[:]...)
}

func (a *Anchors) findTerm(term string) (index int, ok bool) {
	return sort.Find(len(a.terms)-1, func(i int) int {
		return cmp.Compare(term, bulk.String(a.termText[a.terms[i].TextStart:a.terms[i+1].TextStart]))
	})
}

// Postings returns the documents whose links hold some terms in a row, and how often.
func (a *Anchors) Postings(terms []string) (documents []int32, counts []uint32) {
	ids := make([]int32, len(terms))
	for i, term := range terms {
		index, ok := a.findTerm(term)
		if !ok {
			return nil, nil
		}
		ids[i] = int32(index)
	}
	for _, index := range a.occurrences[a.terms[ids[0]].FirstOccurrence:a.terms[ids[0]+1].FirstOccurrence] {
		if rest := a.words[index:]; !slices.Equal(rest[:min(len(rest), len(ids))], ids) {
			continue
		}
		if last := len(documents) - 1; last < 0 || a.starts[documents[last]+1] <= index {
			documents, counts = append(documents, int32(a.starts.Document(index))), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	return documents, counts
}
