package syntax

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// Construct is a kind of query syntax. [Weight], [Proximity] and [FieldTerm] each have one
// supported spelling, and the others have none.
type Construct string

// The constructs of Lucene, Indri, Galago, Terrier and similar engines.
const (
	Weight             Construct = "term weight"
	Proximity          Construct = "proximity operator"
	Fuzzy              Construct = "fuzzy term"
	Wildcard           Construct = "wildcard"
	RegularExpression  Construct = "regular expression"
	FieldTerm          Construct = "field term"
	Range              Construct = "range"
	Boolean            Construct = "Boolean operator"
	Group              Construct = "group of terms"
	StructuredOperator Construct = "structured operator"
)

// UnsupportedError is the first use of unsupported syntax in a query.
type UnsupportedError struct {
	Construct Construct
	// Text is the part of the query that has the construct.
	Text string
	// Column is the position of Text in the query, in characters from 1.
	Column int
	// IsInNEXI is true for the terms of an about(), where [Literal] is no remedy.
	IsInNEXI bool
}

func (e *UnsupportedError) Error() string {
	advice := "to search for its words, write " + quoteFragment(Literal(e.Text))
	if !hasWord(e.Text) {
		advice = "remove it"
	}
	if spelling, ok := supportedSpellings[e.Construct]; ok {
		advice = "write " + spelling + "; " + advice
	}
	return fmt.Sprintf("unsupported query syntax at column %d: %s is a %s: %s", e.Column, quoteFragment(e.Text), e.Construct, advice)
}

var supportedSpellings = map[Construct]string{
	Boolean:   "+word to require a word and -word to exclude one",
	Weight:    `word^0.5 or "a b"^2, with no space and a weight above 0 and at most 1e9`,
	Proximity: `"a b"~8, with no space and a distance of at most 1000000`,
	FieldTerm: `field:word or field:"a b", for each word or phrase`,
}

// quoteFragment quotes a part of a query without escaping the quotation marks in it.
func quoteFragment(fragment string) string {
	const maxLength = 60
	if runes := []rune(fragment); len(runes) > maxLength {
		fragment = string(runes[:maxLength]) + "…"
	}
	return "'" + fragment + "'"
}

// Check returns an [*UnsupportedError] if a query uses the syntax of another engine.
// Otherwise it returns the ambiguous parts: those that resemble an operator and are read
// as text, such as x^2 and -20. indexFields are as for [Split].
func Check(query string, dialect Dialect, indexFields ...string) (ambiguous []string, err error) {
	triggers := findTriggers(query)
	if triggers == "" && !hasOperatorWord(query) {
		return nil, nil
	}
	p := parseQuery(query, dialect, indexFields)
	p.classifyText()
	ambiguous = p.literalSigns
	var first *finding
	for f := range p.findConstructs(triggers) {
		if !p.isOperator(f.confidence) {
			ambiguous = append(ambiguous, query[f.start:f.end])
		} else if first == nil || f.start < first.start {
			first = &f
		}
	}
	if first == nil {
		return ambiguous, nil
	}
	// The error cites whole words.
	start := len(strings.TrimRightFunc(query[:first.start], func(r rune) bool { return !unicode.IsSpace(r) }))
	end := len(query) - len(strings.TrimLeftFunc(query[first.end:], func(r rune) bool { return !unicode.IsSpace(r) }))
	return nil, &UnsupportedError{Construct: first.construct, Text: query[start:end], Column: 1 + utf8.RuneCountInString(query[:start])}
}

// isOperator reports whether a match with the given confidence is an operator in this query.
// A topic that is a sentence has none, so that a file of questions always parses.
func (p *parsedQuery) isOperator(c confidence) bool {
	isTopic := p.dialect == Title || p.dialect == Prose
	switch c {
	case certain:
		return !isTopic || !isSentence(p.spans, p.hasFunctionWord)
	case likely:
		return !p.isSentence
	case possible:
		return !p.isSentence && !isTopic
	}
	return false
}

// DescribeAmbiguous returns a note on the ambiguous parts that [Check] returned, or "" if there are none.
func DescribeAmbiguous(ambiguous []string) string {
	if len(ambiguous) == 0 {
		return ""
	}
	return "Searched as words, not as operators: " + words.List(ambiguous) + "."
}

// confidence is the evidence that a match is an operator.
type confidence uint8

const (
	// none is ordinary text.
	none confidence = iota
	// unlikely is read as text, and reported as ambiguous.
	unlikely
	// possible is likely, except in a topic, where it is reported as ambiguous.
	possible
	// likely is an operator except in a sentence, where it is reported as ambiguous.
	likely
	// certain is an operator except in a topic that is a sentence.
	certain
)

// finding is a construct at a byte range of the query.
type finding struct {
	construct  Construct
	confidence confidence
	start, end int
}

// findTriggers returns the different characters of query that may be part of an operator. It
// omits ordinary punctuation, so that most queries need no pattern matching.
func findTriggers(query string) (triggers string) {
	for offset, r := range query {
		if isASCIIAlphanumeric(r) || r == ' ' || !strings.ContainsRune(triggerCharacters, r) || strings.ContainsRune(triggers, r) {
			continue
		}
		previous, rest := getLastRune(query[:offset]), query[offset+1:]
		next, isTrigger := getFirstRune(rest), true
		switch r {
		case '-':
			isTrigger = !isWordRune(previous)
		case '?', '!':
			isTrigger = !unicode.IsSpace(next)
		case ':':
			isTrigger = !unicode.IsSpace(next) && !startsWithNumber(query[strings.LastIndexAny(query[:offset], " \t\n(:")+1:])
		case '.':
			isTrigger = next == '(' || unicode.IsLower(next)
		}
		if isTrigger {
			triggers += string(r)
		}
	}
	return triggers
}

func (p *parsedQuery) findConstructs(triggers string) iter.Seq[finding] {
	return func(yield func(finding) bool) {
		for _, f := range p.invalidOperands {
			if !yield(f) {
				return
			}
		}
		masked := p.getMasked()
		for _, r := range getRules() {
			if !strings.ContainsAny(triggers, r.triggers) || r.substrings != nil && !containsAny(masked, r.substrings...) {
				continue
			}
			for _, match := range r.pattern.FindAllStringSubmatchIndex(masked, -1) {
				f := finding{r.construct, r.confidence, match[2], match[3]}
				if r.classify != nil {
					f.confidence = r.classify(masked[f.start:f.end], masked[f.end:])
				}
				if f.confidence != none && !yield(f) {
					return
				}
			}
		}
		p.findOperatorWords(yield)
	}
}

// literalPattern matches a URL, and a character that is escaped with a backslash.
var literalPattern = lazyregexp.New(`(?i)(?:\b[a-z][a-z0-9+.-]*://|\bwww\.|\b[a-z0-9-]+\.[a-z]{2,}/)\S*|\\[[:punct:]]`)

// getMasked returns the result of maskLiterals, without the operators that have been resolved.
func (p *parsedQuery) getMasked() string {
	if p.masked == "" {
		p.masked = p.maskLiterals()
	}
	return p.masked
}

// maskLiterals returns the query with underscores in place of the text that cannot hold an
// operator: the inside of phrases, URLs and escaped characters. Byte offsets do not change.
func (p *parsedQuery) maskLiterals() string {
	masked := []byte(strings.ReplaceAll(p.query, `"`, "'"))
	mask := func(start, end int) { copy(masked[start:end], strings.Repeat("_", end-start)) }
	for _, s := range p.spans {
		if s.IsPhrase {
			mask(s.start, s.end)
			masked[s.start], masked[s.end-1] = '"', '"'
		}
	}
	if strings.ContainsAny(p.query, `/\.`) {
		for _, match := range literalPattern.FindAllIndex(masked, -1) {
			mask(match[0], match[1])
		}
	}
	return string(masked)
}
