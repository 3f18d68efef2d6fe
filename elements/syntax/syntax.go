// Package syntax tells the operators of a keyword query from the punctuation of natural
// language. [Split] finds the supported operators, [Check] rejects those of other search
// engines, and [Literal] removes both.
package syntax

import (
	"strings"
	"unicode"

	"github.com/xrel/xrel/elements/text"
)

// Dialect is the source of a text. It decides how an ambiguous character is read.
type Dialect uint8

const (
	// Typed is a query from a command line, a page or a program.
	Typed Dialect = iota
	// Title is the title of a topic. If it is a sentence, a sign before a word is punctuation.
	Title
	// Keywords is an INEX title or the terms of NEXI's about(), which are never sentences.
	Keywords
	// Prose is a description, a narrative or a question. Signs and quotation marks are punctuation in it.
	Prose
)

// Token is a quoted phrase, or the text up to the next space or phrase.
type Token struct {
	// Text has neither the operators nor the quotation marks.
	Text string
	// Sign is '+' for a required token, '-' for an excluded one, and otherwise 0.
	Sign byte
	// IsPhrase is true for a quoted phrase, and for a word with a Field or a Weight, such as e-mail^2.
	IsPhrase bool
	// Field is the name in name:word, or "".
	Field string
	// IsProximity is true for "a b"~N, and Slop is N.
	IsProximity bool
	Slop        int
	// Weight is W in word^W, or 0 if the token has none.
	Weight float64
}

func (t Token) hasOperator() bool { return t.Field != "" || t.IsProximity || t.Weight > 0 }

// Split returns the tokens of a query. It accepts any text: call [Check] first.
// indexFields are the fields of the index, if they are known. They tell name:word from punctuation.
func Split(query string, dialect Dialect, indexFields ...string) []Token {
	parsed := parseQuery(query, dialect, indexFields)
	tokens := make([]Token, 0, len(parsed.spans))
	for _, s := range parsed.spans {
		switch {
		case dialect == Prose && !s.hasOperator():
			tokens = append(tokens, Token{Text: s.Text})
		case dialect == Keywords && s.Token == Token{Text: "OR"}:
			// Unsigned tokens are alternatives already.
		default:
			tokens = append(tokens, s.Token)
		}
	}
	return tokens
}

// Normalize returns a query that means in every dialect but [Prose] what the given
// query means in its own. The result passes [Check] with the same indexFields.
func Normalize(query string, dialect Dialect, indexFields ...string) string {
	if !mayHaveOperator(query) {
		return Literal(query)
	}
	return normalizeTokens(query, dialect, indexFields...)
}

// mayHaveOperator reports whether query has a quotation mark, an operator character, OR, or a token that starts with a sign.
func mayHaveOperator(query string) bool {
	for offset, r := range query {
		switch {
		case isASCIIAlphanumeric(r) || r == ' ':
		case r == '+' || r == '-':
			if unicode.IsSpace(getLastRune(query[:offset])) {
				return true
			}
		case strings.ContainsRune(quotationMarks+operatorCharacters+"=", r):
			return true
		}
	}
	return strings.Contains(query, "OR")
}

func normalizeTokens(query string, dialect Dialect, indexFields ...string) string {
	var parts []string
	for _, token := range Split(query, dialect, indexFields...) {
		if dialect == Prose && !token.hasOperator() {
			token.Text = Literal(token.Text)
		} else {
			token.Text = token.normalizeText()
		}
		if token.Text == "" {
			continue
		}
		token.IsPhrase = token.IsPhrase || token.Sign != 0
		parts = append(parts, token.Format(indexFields...))
	}
	return strings.Join(parts, " ")
}

// Literal returns a query that searches for the words of content and has no operator.
func Literal(content string) string {
	var query strings.Builder
	query.Grow(len(content))
	previousEnd := 0
	for start, end := range text.Words(content) {
		if query.Len() > 0 && start > previousEnd {
			query.WriteByte(' ')
		}
		word := content[start:end]
		if isOperatorWord(word) {
			word = strings.ToLower(word)
		}
		query.WriteString(word)
		previousEnd = end
	}
	return query.String()
}

// Require returns a token that makes the words of content required, after any query.
func Require(content string) string {
	words := Literal(content)
	if strings.Contains(words, " ") || isShortWord(words) || startsWithNumber(words) {
		return `+"` + words + `"`
	}
	return "+" + words
}
