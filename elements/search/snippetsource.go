package search

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
)

const (
	// maxScannedFragments is the most fragments that an element may have, for its whole text to
	// be searched for a snippet.
	maxScannedFragments = 4
	// maxCandidateFragments is how many fragments of a longer element are searched.
	maxCandidateFragments = 4
)

// fragmentSnipper makes snippets in large documents, of which it reads only a few fragments.
type fragmentSnipper struct {
	*snipper
	ix     *index.Index
	parser docs.Parser
	blocks *docs.Blocks
	// positions has those of each term, once a long element needs them.
	positions [][]uint32

	fragments *index.Fragments
	// parsed is the text of loaded, which begins at the code point offset of the document.
	parsed *docs.Parsed
	loaded index.FragmentRange
	offset int
}

// snipDocument sets snippets[i] for each i in indexes, which are results in the document id. It
// returns the indexes that need the whole document: all if that is small.
func (s *fragmentSnipper) snipDocument(id string, results []Result, indexes []int, snippets []Snippet) (remaining []int, err error) {
	number, err := s.ix.Find(id)
	if err != nil {
		return nil, err
	}
	if s.fragments, err = s.ix.GetFragments(number); s.fragments == nil || err != nil {
		return indexes, err
	}
	title := s.fragments.GetTitle()
	s.parsed = nil
	slices.SortFunc(indexes, func(a, b int) int { return results[a].Offset - results[b].Offset })
	for _, i := range indexes {
		snippet, isFound, err := s.snipResult(&results[i])
		if err != nil {
			return nil, err
		}
		if !isFound {
			remaining = append(remaining, i)
		}
		snippets[i], snippets[i].DocumentTitle = snippet, title
	}
	return remaining, nil
}

// snipResult reports false if no element has the span, the depth and the tag of r.
func (s *fragmentSnipper) snipResult(r *Result) (snippet Snippet, isFound bool, err error) {
	if r.Length <= 0 || r.Offset < 0 {
		return Snippet{}, false, nil
	}
	whole := s.fragments.FindSpan(r.Offset, r.Length)
	if whole.End-whole.First <= maxScannedFragments {
		return s.snipRange(r, whole, whole)
	}
	bounds, err := s.boundFragments(whole)
	if err != nil {
		return Snippet{}, false, err
	}
	best := fragmentBound{termCount: -1}
	for _, candidate := range bounds[:maxCandidateFragments] {
		if compareBounds(candidate, best) >= 0 {
			break
		}
		// With the fragment's neighbours, a window may cross its ends.
		around := index.FragmentRange{First: max(whole.First, candidate.fragment-1), End: min(whole.End, candidate.fragment+2)}
		found, isFound, err := s.snipRange(r, around, whole)
		if err != nil || !isFound {
			return Snippet{}, false, err
		}
		if candidate.termCount = s.termCount; compareBounds(candidate, best) < 0 {
			snippet, best = found, candidate
		}
	}
	return snippet, true, nil
}

// snipRange returns the best snippet in the part of r that lies in part. All of r lies in whole.
func (s *fragmentSnipper) snipRange(r *Result, part, whole index.FragmentRange) (snippet Snippet, isFound bool, err error) {
	if s.parsed == nil || part != s.loaded {
		s.parsed = nil
		if _, s.offset, err = s.fragments.Parse(&s.parser, part); err != nil {
			return Snippet{}, false, err
		}
		s.parsed, s.loaded = s.blocks.Apply(&s.parser), part
	}
	element, isFound := s.findElement(r)
	if !isFound {
		return Snippet{}, false, nil
	}
	text := docs.Readable(s.parsed.Document, s.parsed.Pieces, element)
	return s.snipExcerpt(text, part.First > whole.First, part.End < whole.End), true, nil
}

// findElement returns the element of s.parsed that is r, or the part of r in s.loaded.
func (s *fragmentSnipper) findElement(r *Result) (element int, isFound bool) {
	all, depth := s.parsed.Elements, max(1, r.Path.Depth())
	start, end := max(0, r.Offset-s.offset), min(int(all[0].Length), r.Offset+r.Length-s.offset)
	element = sort.Search(len(all), func(i int) bool { return int(all[i].Offset) >= start })
	for ; element < len(all) && int(all[element].Offset) == start; element++ {
		e := &all[element]
		if int(e.Offset+e.Length) != end || r.Path != "" && e.Tag != r.Path.Tag() {
			continue
		}
		ancestorCount := 0
		for parent := e.Parent; parent >= 0; parent = all[parent].Parent {
			ancestorCount++
		}
		if ancestorCount+1 == depth {
			return element, true
		}
	}
	return 0, false
}

// fragmentBound is an upper bound on the different terms in a window that starts in a fragment.
type fragmentBound struct{ fragment, termCount int }

// compareBounds sorts the most terms first, and then the earliest fragment.
func compareBounds(a, b fragmentBound) int {
	return cmp.Or(b.termCount-a.termCount, a.fragment-b.fragment)
}

// boundFragments returns the sorted bounds of the fragments in r. They come from the positions of
// the terms, which skip stop words, so a window of positions contains the window of words.
func (s *fragmentSnipper) boundFragments(r index.FragmentRange) ([]fragmentBound, error) {
	if err := s.readPositions(); err != nil {
		return nil, err
	}
	bounds := make([]fragmentBound, r.End-r.First)
	for i := range bounds {
		bounds[i].fragment = r.First + i
	}
	start, end := s.fragments.GetPosition(r.First), s.fragments.GetPosition(r.End)
	var remaining [][]uint32
	for _, positions := range s.positions {
		first, _ := slices.BinarySearch(positions, start)
		if last, _ := slices.BinarySearch(positions, end); first < last {
			remaining = append(remaining, positions[first:last])
		}
	}
	// Each step takes the least position, and counts the terms that occur within a window of it.
	for current := 0; len(remaining) > 0; {
		least := 0
		for term := range remaining {
			if remaining[term][0] < remaining[least][0] {
				least = term
			}
		}
		position, termCount := remaining[least][0], 0
		for _, positions := range remaining {
			termCount += one(positions[0]-position < snippetWords)
		}
		for position >= s.fragments.GetPosition(r.First+current+1) {
			current++
		}
		bounds[current].termCount = max(bounds[current].termCount, termCount)
		if remaining[least] = remaining[least][1:]; len(remaining[least]) == 0 {
			remaining = slices.Delete(remaining, least, least+1)
		}
	}
	slices.SortFunc(bounds, compareBounds)
	return bounds, nil
}

func (s *fragmentSnipper) readPositions() error {
	if s.positions != nil {
		return nil
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(s.terms))) {
		term, err := s.ix.Term(text)
		if err != nil {
			return err
		}
		positions := make([]uint32, term.Occurrences)
		if err := s.ix.ReadPositions(term, positions, nil); err != nil {
			return err
		}
		s.positions = append(s.positions, positions)
	}
	return nil
}
