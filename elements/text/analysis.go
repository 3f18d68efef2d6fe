package text

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"

	"github.com/xrel/xrel/internal/words"
)

// Analysis says how words become terms. An index stores it whole, so that queries
// are analysed as the documents were.
type Analysis struct {
	// Stemmer is one of [Stemmers].
	Stemmer string `json:"stemmer"`
	// Classes maps words to their roots, where the user gave stem classes.
	Classes map[string]string `json:"classes,omitempty"`
	// Stopwords are left out.
	Stopwords []string `json:"stopwords"`
}

// The stemmers that are not Snowball's.
const (
	Porter     = "porter"
	NoStemming = "none"
)

// English returns the default analysis: Porter's stemmer and the built-in stop list.
func English() Analysis { return Analysis{Stemmer: Porter, Stopwords: EnglishStopwords()} }

var snowball = map[string]func(*snowballstem.Env) bool{
	"arabic": arabic.Stem, "danish": danish.Stem, "dutch": dutch.Stem, "english": english.Stem, "finnish": finnish.Stem,
	"french": french.Stem, "german": german.Stem, "hungarian": hungarian.Stem, "irish": irish.Stem, "italian": italian.Stem,
	"norwegian": norwegian.Stem, "portuguese": portuguese.Stem, "romanian": romanian.Stem, "russian": russian.Stem,
	"spanish": spanish.Stem, "swedish": swedish.Stem, "tamil": tamil.Stem, "turkish": turkish.Stem,
}

// Stemmers lists the stemmers: porter, none, and Snowball's languages.
func Stemmers() []string {
	return append([]string{Porter, NoStemming}, slices.Sorted(maps.Keys(snowball))...)
}

// maxTermBytes is where very long words are cut.
const maxTermBytes = 100

// Analyzer applies an [Analysis]. It is safe for concurrent use.
type Analyzer struct {
	Analysis
	stop map[string]bool
}

// NewAnalyzer checks an analysis.
func NewAnalyzer(a Analysis) (*Analyzer, error) {
	if !slices.Contains(Stemmers(), a.Stemmer) {
		return nil, fmt.Errorf("unknown stemmer %s: use one of %s, or a file of stem classes", words.Quote(a.Stemmer), strings.Join(Stemmers(), ", "))
	}
	an := &Analyzer{a, make(map[string]bool, len(a.Stopwords))}
	for _, word := range a.Stopwords {
		an.stop[Fold(word)] = true
	}
	return an, nil
}

// Fold returns a word in lower case and in Unicode's compatibility form, so that
// ligatures, full-width letters and loose accents match their usual spellings.
func Fold(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		word = strings.Map(func(r rune) rune {
			if isJoiner(r) {
				return -1
			} else if r == 'ς' {
				return 'σ'
			}
			return r
		}, norm.NFKC.String(word))
	}
	if word = strings.ToLower(word); len(word) > maxTermBytes {
		return strings.ToValidUTF8(word[:maxTermBytes], "")
	}
	return word
}

// Term returns the term for a word, and whether the word is a stop word.
func (a *Analyzer) Term(word string) (term string, isStop bool) {
	return a.analyzeFolded(Fold(word))
}

func (a *Analyzer) analyzeFolded(word string) (term string, isStop bool) {
	return a.stem(word), a.stop[word]
}

func (a *Analyzer) stem(word string) string {
	if root, ok := a.Classes[word]; ok {
		return root
	}
	switch {
	case a.Stemmer == NoStemming || len(word) < 3 || word[len(word)-1] <= '9':
		return word
	case a.Stemmer == Porter:
		return stemPorter(word)
	}
	env := snowballstem.NewEnv(word)
	if snowball[a.Stemmer](env); env.Current() == "" {
		return word
	}
	return env.Current()
}
