package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/overlap"
)

const (
	snippetWords = 30
	// leadWords is how many words a snippet shows before its first match.
	leadWords = 6
)

// Snippet is the stretch of a result that holds most of the query.
type Snippet struct {
	Text string
	// Matches are the bytes of Text that are words of the query.
	Matches []overlap.Interval
	// DocumentTitle is the title of the result's document, or "".
	DocumentTitle string
}

// Marked returns the text with marks around the matches.
func (s Snippet) Marked(before, after string) string {
	var b strings.Builder
	from := 0
	for _, m := range s.Matches {
		b.WriteString(s.Text[from:m.Start] + before + s.Text[m.Start:m.End] + after)
		from = m.End
	}
	return b.String() + s.Text[from:]
}

// Snippets returns a snippet for each of some results of a query, reading each document once. Of
// a large document in an embedded index, it reads only the parts around the results.
func Snippets(ctx context.Context, c Collection, query Query, results []Result) ([]Snippet, error) {
	m := &snipper{analyzer: c.Analyzer(), terms: query.ListTerms(), known: map[string]int{}}
	snippets, places := make([]Snippet, len(results)), map[string][]int{}
	for i, r := range results {
		places[r.Document] = append(places[r.Document], i)
	}
	if ix, err := c.GetIndex(); err == nil {
		inFragments := &fragmentSnipper{snipper: m, ix: ix, blocks: docs.NewBlocks(ix.Layout)}
		for _, id := range slices.Sorted(maps.Keys(places)) {
			remaining, err := inFragments.snipDocument(id, results, places[id], snippets)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if places[id] = remaining; len(remaining) == 0 {
				delete(places, id)
			}
		}
	}
	return snippets, c.Visit(ctx, slices.Sorted(maps.Keys(places)), func(doc *docs.Parsed) error {
		title := doc.Title()
		for _, i := range places[doc.ID] {
			path := results[i].Path
			if _, found := doc.Find(path); !found {
				path = "" // a legacy text lacks the elements that the current one has from entities
			}
			all, err := doc.Readable(path)
			if err != nil {
				return err
			}
			snippets[i] = m.snipExcerpt(all, false, false)
			snippets[i].DocumentTitle = title
		}
		return nil
	})
}

type snipper struct {
	analyzer *text.Analyzer
	terms    []string
	known    map[string]int // a word's place in terms, or -1
	words    []snippetWord
	// termCount is the number of different terms in the last snippet.
	termCount int
}

type snippetWord struct{ start, end, term int }

// snipExcerpt returns the best snippet of all, which may have more text before and after it.
func (m *snipper) snipExcerpt(all string, hasTextBefore, hasTextAfter bool) Snippet {
	m.words = m.words[:0]
	for start, end := range text.Words(all) {
		place, ok := m.known[all[start:end]]
		if !ok {
			term, isStop := m.analyzer.Term(all[start:end])
			if place = slices.Index(m.terms, term); isStop {
				place = -1
			}
			m.known[strings.Clone(all[start:end])] = place
		}
		m.words = append(m.words, snippetWord{start, end, place})
	}
	var first int
	first, m.termCount = m.bestWindow()
	window, from := m.words[first:min(len(m.words), first+snippetWords)], 0
	var s Snippet
	if len(window) > 0 && (first > 0 || hasTextBefore) {
		from, s.Text = window[0].start, "… "
	}
	for _, w := range window {
		if w.term >= 0 {
			s.Matches = append(s.Matches, overlap.Interval{Start: len(s.Text) + w.start - from, End: len(s.Text) + w.end - from})
		}
	}
	if len(window) > 0 && (first+len(window) < len(m.words) || hasTextAfter) {
		return Snippet{Text: s.Text + all[from:window[len(window)-1].end] + " …", Matches: s.Matches}
	}
	return Snippet{Text: s.Text + all[from:], Matches: s.Matches}
}

// bestWindow returns the first word of the earliest window with the most different terms, and their number.
func (m *snipper) bestWindow() (best, most int) {
	var seen []int
	for i, w := range m.words {
		if w.term < 0 {
			continue
		}
		first := max(0, min(i-leadWords, len(m.words)-snippetWords))
		seen = seen[:0]
		for _, w := range m.words[first:min(len(m.words), first+snippetWords)] {
			if w.term >= 0 && !slices.Contains(seen, w.term) {
				seen = append(seen, w.term)
			}
		}
		if len(seen) > most {
			best, most = first, len(seen)
		}
	}
	return best, most
}
