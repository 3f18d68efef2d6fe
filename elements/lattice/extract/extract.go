// Package extract finds the terms of an English text: its nouns, and the collocations that
// Justeson and Katz (1995) describe by their parts of speech.
//
// The tagger is prose's averaged perceptron (github.com/jdkato/prose).
package extract

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/jdkato/prose/v3/tag"

	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
)

const (
	// reach is how many tokens on each side of a word of the query are tagged.
	reach = 20
	// budget is the most tokens that are tagged in one text.
	budget = 200
)

// patterns are a noun, and Justeson and Katz's: A is an adjective, N a noun, P a preposition.
var patterns = []string{"N", "AN", "NN", "AAN", "ANN", "NAN", "NNN", "NPN"}

var loadTagger = sync.OnceValues(func() (*tag.Tagger, error) { return tag.New() })

// Found is a term of a text, and how often it was seen.
type Found struct {
	terms.Term
	Count int
}

// Finder finds the terms near a query's words. It is not safe for concurrent use.
type Finder struct {
	tagger   *tag.Tagger
	analyzer *text.Analyzer
	query    []terms.Term
	sought   map[string]bool
	known    map[string]*word
	tokens   []token
	sentence []tag.Token
}

// word is what the analyzer makes of a token. Punctuation has no key.
type word struct {
	text, key string
	// stems has one for each part of a word with hyphens, but for stop words.
	stems    []string
	isSought bool
	// isVague is for stop words, numbers and initials, which no term may hold.
	isVague bool
}

type token struct {
	*word
	endsSentence bool
}

// NewFinder returns a finder for the terms that [terms.OfQuery] gave.
func NewFinder(query []terms.Term, analyzer *text.Analyzer) (*Finder, error) {
	tagger, err := loadTagger()
	f := &Finder{tagger: tagger, analyzer: analyzer, query: query, sought: map[string]bool{}, known: map[string]*word{}}
	for _, t := range query {
		for _, stem := range t.Words() {
			f.sought[stem] = true
		}
	}
	return f, err
}

// Find returns the terms of a text, given as its blocks, which no term reaches out of.
// The query's own terms count anywhere. Others count near those, or else near the start.
func (f *Finder) Find(blocks []string) []Found {
	f.tokens = f.tokens[:0]
	for _, block := range blocks {
		f.cut(block)
	}
	found, places := f.ofQuery(), map[string]int{}
	for i, t := range found {
		places[t.Key] = i
	}
	own := len(found)
	count := func(run []token) {
		t := termOf(run)
		at, seen := places[t.Key]
		if !seen {
			at, places[t.Key], found = len(found), len(found), append(found, Found{Term: t})
		}
		if at >= own {
			found[at].Count++
		}
	}
	for _, window := range f.windows() {
		for len(window) > 0 {
			n := slices.IndexFunc(window, func(t token) bool { return t.endsSentence }) + 1
			if n == 0 {
				n = len(window)
			}
			f.match(window[:n], count)
			window = window[n:]
		}
	}
	return found
}

func (f *Finder) add(spelling string) {
	w := f.known[spelling]
	if w == nil {
		w = &word{text: strings.Clone(spelling)}
		w.key = terms.Key(w.text, f.analyzer)
		w.stems = strings.Fields(w.key)
		w.isSought = slices.ContainsFunc(w.stems, func(stem string) bool { return f.sought[stem] })
		w.isVague = w.key == "" || utf8.RuneCountInString(w.text) < 2 || !strings.ContainsFunc(w.text, unicode.IsLetter)
		f.known[w.text] = w
	}
	f.tokens = append(f.tokens, token{w, spelling == "." || spelling == "?" || spelling == "!"})
}

// cut appends a block's tokens: its words, whole across hyphens, and its punctuation.
func (f *Finder) cut(block string) {
	for at := 0; at < len(block); {
		start, end := text.NextWord(block, at)
		for end < len(block) && block[end] == '-' {
			next, nextEnd := text.NextWord(block, end)
			if next != end+1 || next == len(block) {
				break
			}
			end = nextEnd
		}
		gap := block[at:start]
		if at = end; (gap == "'" || gap == "’") && block[start:end] == "s" {
			f.add("'s")
			continue
		} else if gap = strings.TrimSpace(gap); gap != "" {
			_, size := utf8.DecodeRuneInString(gap)
			f.add(gap[:size])
		}
		if start < end {
			f.add(block[start:end])
		}
	}
	if len(f.tokens) > 0 {
		f.tokens[len(f.tokens)-1].endsSentence = true
	}
}

// ofQuery counts the query's own terms.
func (f *Finder) ofQuery() (found []Found) {
	var stems []string
	for _, t := range f.tokens {
		if t.isSought {
			stems = append(stems, t.stems...)
		}
		if t.endsSentence || !t.isSought && t.key != "" {
			if len(stems) > 0 && stems[len(stems)-1] != "" {
				stems = append(stems, "")
			}
		}
	}
	for _, t := range f.query {
		words, count := t.Words(), 0
		for i := 0; i+len(words) <= len(stems); i++ {
			if slices.Equal(stems[i:i+len(words)], words) {
				count++
			}
		}
		if count > 0 {
			found = append(found, Found{t, count})
		}
	}
	return found
}

// windows returns the stretches around the first words of the query.
func (f *Finder) windows() (windows [][]token) {
	start, end, left := 0, 0, budget
	for i := 0; i < len(f.tokens) && left > 0; i++ {
		if !f.tokens[i].isSought {
			continue
		} else if i-reach > end {
			windows, start, end = append(windows, f.tokens[start:end]), i-reach, i-reach
		}
		further := min(i+reach+1, len(f.tokens))
		left, end = left-(further-end), further
	}
	if end == 0 {
		end = min(budget, len(f.tokens))
	}
	return append(windows, f.tokens[start:end])
}

// match tags a sentence, and hands on each run of it that fits a pattern.
func (f *Finder) match(sentence []token, use func(run []token)) {
	f.sentence = f.sentence[:0]
	for _, t := range sentence {
		f.sentence = append(f.sentence, tag.Token{Text: t.text})
	}
	f.tagger.TagTokens(f.sentence)
	classes := make([]byte, len(sentence))
	for i, t := range sentence {
		switch penn := f.sentence[i].Tag; {
		case penn == "IN":
			classes[i] = 'P'
		case t.isVague:
		// What people search for is a thing, so their "parking" is no verb.
		case strings.HasPrefix(penn, "NN"), t.isSought && penn == "VBG":
			classes[i] = 'N'
		case strings.HasPrefix(penn, "JJ"):
			classes[i] = 'A'
		}
	}
	for i := range classes {
		for _, pattern := range patterns {
			if end := i + len(pattern); end <= len(classes) && string(classes[i:end]) == pattern {
				use(sentence[i:end])
			}
		}
	}
}

func termOf(run []token) terms.Term {
	t := terms.Term{Key: run[0].key, Label: run[0].text}
	for _, next := range run[1:] {
		if t.Label += " " + next.text; next.key != "" {
			t.Key += " " + next.key
		}
	}
	return t
}
