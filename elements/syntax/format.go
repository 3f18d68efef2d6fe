package syntax

import (
	"encoding/hex"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrel/xrel/elements/text"
)

// StopWordPlaceholder stands for any stop word in a phrase.
const StopWordPlaceholder = "_"

// WordKind says how a word of a token becomes a term.
type WordKind uint8

const (
	// PlainWord is analysed as the words of documents are.
	PlainWord WordKind = iota
	// VerbatimTerm is written =term=, and is an index term already.
	VerbatimTerm
	// StopWord is the [StopWordPlaceholder].
	StopWord
)

// Words yields the words of the token.
func (t Token) Words() iter.Seq2[string, WordKind] {
	return func(yield func(string, WordKind) bool) {
		for part, kind := range t.splitParts {
			if kind != PlainWord {
				if !yield(part, kind) {
					return
				}
				continue
			}
			for start, end := range text.Words(part) {
				if !yield(part[start:end], PlainWord) {
					return
				}
			}
		}
	}
}

// splitParts yields the verbatim terms and placeholders of the token, and the text between them.
func (t Token) splitParts(yield func(string, WordKind) bool) {
	if !strings.ContainsAny(t.Text, "=_") {
		yield(t.Text, PlainWord)
		return
	}
	for part := range strings.FieldsSeq(t.Text) {
		kind := PlainWord
		if term, ok := parseVerbatimTerm(part); ok {
			part, kind = term, VerbatimTerm
		} else if part == StopWordPlaceholder && t.IsPhrase {
			kind = StopWord
		}
		if !yield(part, kind) {
			return
		}
	}
}

// isVerbatimRune reports whether a verbatim term has r without percent-encoding. Terms are in
// lower case, so a heading such as =History= is ordinary text.
func isVerbatimRune(r rune) bool { return (isWordRune(r) || unicode.IsMark(r)) && !unicode.IsUpper(r) }

func parseVerbatimTerm(word string) (term string, ok bool) {
	if len(word) < 3 || word[0] != '=' || word[len(word)-1] != '=' {
		return "", false
	}
	encoded := word[1 : len(word)-1]
	if strings.ContainsFunc(encoded, func(r rune) bool { return r != '%' && !isVerbatimRune(r) }) {
		return "", false
	}
	term, err := url.PathUnescape(encoded)
	return term, err == nil
}

// FormatVerbatimTerm returns the word that is read as exactly term, with no stemming or stop list.
func FormatVerbatimTerm(term string) string {
	word := []byte{'='}
	for term != "" {
		r, size := utf8.DecodeRuneInString(term)
		if isVerbatimRune(r) {
			word = append(word, term[:size]...)
		} else {
			for i := range size {
				word = hex.AppendEncode(append(word, '%'), []byte{term[i]})
			}
		}
		term = term[size:]
	}
	return string(append(word, '='))
}

// normalizeText returns the words of the token without punctuation.
func (t Token) normalizeText() string {
	var parts []string
	for part, kind := range t.splitParts {
		switch kind {
		case PlainWord:
			part = Literal(part)
		case VerbatimTerm:
			part = FormatVerbatimTerm(part)
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

// Format returns the token as a part of a [Typed] query. Text must have no punctuation, apart
// from verbatim terms and placeholders. It adds quotation marks wherever the reading of an
// operator would depend on the rest of the query. indexFields are as for [Split].
func (t Token) Format(indexFields ...string) string {
	weight := ""
	if t.Weight > 0 && t.Weight != 1 {
		weight = strconv.FormatFloat(t.Weight, 'f', -1, 64)
	}
	isFieldAmbiguous := t.Field != "" && !isKnownField(t.Field, indexFields)
	if isFieldAmbiguous && weight == "" {
		weight = "1" // a weighted phrase is an operand in any context
	}
	isSignAmbiguous := t.Sign == '-' || t.Sign == '+' && (isShortWord(t.Text) || !unicode.IsLetter(getFirstRune(t.Text)))
	isWeightAmbiguous := weight != "" && classifyWeight(t.Text, weight) != certain
	// A CSV cell that starts with an equals sign would be escaped as a spreadsheet formula.
	isFormula := strings.HasPrefix(t.Text, "=")
	formatted := t.Text
	if t.IsPhrase || isFormula || t.IsProximity || isFieldAmbiguous || isWeightAmbiguous || isSignAmbiguous && t.Field == "" {
		formatted = `"` + formatted + `"`
	}
	if t.Field != "" {
		formatted = t.Field + ":" + formatted
	}
	if t.Sign != 0 {
		formatted = string(t.Sign) + formatted
	}
	if t.IsProximity {
		formatted += "~" + strconv.Itoa(t.Slop)
	}
	if weight != "" {
		formatted += "^" + weight
	}
	return formatted
}
