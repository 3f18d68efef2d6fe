package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrel/xrel/elements/text"
)

const quotationMarks = `"“”„«»`

// operatorCharacters start a weight, a slop, and the value of a field term.
const operatorCharacters = "^~:"

// span is a token and its byte range in the query. A phrase's range includes its quotation marks.
type span struct {
	Token
	start, end int
}

type parsedQuery struct {
	query   string
	dialect Dialect
	spans   []span
	// fieldNames are the fields of the index, or nil.
	fieldNames []string
	// masked is set by getMasked.
	masked string
	// invalidOperands have a weight or a slop that is out of range.
	invalidOperands []finding
	// isSentence is true for a question, and for a statement with final punctuation.
	isSentence      bool
	hasFunctionWord bool
	isClassified    bool
	// literalSigns are the tokens that start with a sign which was read as punctuation.
	literalSigns []string
}

func parseQuery(query string, dialect Dialect, indexFields []string) *parsedQuery {
	p := &parsedQuery{query: query, dialect: dialect, fieldNames: indexFields, spans: make([]span, 0, 1+strings.Count(query, " "))}
	p.scanSpans()
	if strings.ContainsAny(query, operatorCharacters) {
		p.resolveOperators()
	}
	if dialect != Prose && slices.ContainsFunc(p.spans, func(s span) bool { return hasSign(s.Text) }) {
		p.classifyText()
		p.resolveSigns()
	}
	return p
}

// classifyText sets isSentence and hasFunctionWord, once. Only ambiguous queries need them.
func (p *parsedQuery) classifyText() {
	if p.isClassified {
		return
	}
	p.isClassified = true
	p.hasFunctionWord = slices.ContainsFunc(p.spans, func(s span) bool { return !s.IsPhrase && isFunctionWord(s.Text) })
	p.isSentence = p.dialect == Prose || p.dialect != Keywords && isSentence(p.spans, p.hasFunctionWord)
}

// scanSpans cuts the query at spaces and phrases.
func (p *parsedQuery) scanSpans() {
	start := 0
	appendText := func(end int) {
		if end > start {
			p.spans = append(p.spans, span{Token{Text: p.query[start:end]}, start, end})
		}
	}
	for offset := 0; offset < len(p.query); {
		if isASCIIAlphanumeric(rune(p.query[offset])) {
			offset++
			continue
		}
		r, size := utf8.DecodeRuneInString(p.query[offset:])
		if unicode.IsSpace(r) {
			appendText(offset)
			start = offset + size
		} else if content, end, ok := cutPhrase(p.query, offset, r); ok {
			appendText(offset)
			p.spans = append(p.spans, span{Token{Text: content, IsPhrase: true}, offset, end})
			start, size = end, end-offset
		}
		offset += size
	}
	appendText(len(p.query))
}

// cutPhrase returns the phrase that the character mark opens at offset. An inch mark, an
// escaped mark and a mark that is not closed open none.
func cutPhrase(query string, offset int, mark rune) (content string, end int, ok bool) {
	if mark < utf8.RuneSelf && mark != '"' || !strings.ContainsRune(quotationMarks, mark) {
		return "", 0, false
	}
	before, rest := query[:offset], query[offset+utf8.RuneLen(mark):]
	previous, next := getLastRune(before), getFirstRune(rest)
	isInchMark := unicode.IsDigit(previous) || unicode.IsSpace(next) && unicode.IsDigit(getLastRune(strings.TrimSuffix(before, " ")))
	isClosingMark := !unicode.IsSpace(previous) && (unicode.IsSpace(next) || strings.ContainsRune(",;:?!)", next))
	length := strings.IndexAny(rest, quotationMarks)
	if isInchMark || isClosingMark || previous == '\\' || length < 0 {
		return "", 0, false
	}
	content = rest[:length]
	end = len(query) - len(rest) + length + utf8.RuneLen(getFirstRune(rest[length:]))
	// The next mark opens another phrase if it stands between a space and a word.
	lastRune := getLastRune(strings.TrimRight(content, "+-("))
	return content, end, !(unicode.IsSpace(lastRune) && isWordRune(getFirstRune(query[end:])))
}

// resolveSigns moves each + and - that is an operator into the Sign of its token.
func (p *parsedQuery) resolveSigns() {
	lastUnsigned, lastDash := -1, -1
	for index, s := range p.spans {
		if (!s.IsPhrase || s.hasOperator() && s.Sign == 0) && !hasSign(s.Text) && hasWord(s.Text) {
			lastUnsigned = index
		}
		if rest, ok := strings.CutSuffix(strings.TrimRight(s.Text, ",.;"), "-"); ok && !s.IsPhrase && unicode.IsLetter(getLastRune(rest)) {
			lastDash = index
		}
	}
	resolved := make([]span, 0, len(p.spans))
	for index, s := range p.spans {
		isHyphen := s.start > 0 && !unicode.IsSpace(getLastRune(p.query[:s.start])) && strings.HasPrefix(s.Text, "-") && p.dialect != Keywords
		switch {
		case s.IsPhrase || !hasSign(s.Text) || isHyphen:
		case len(s.Text) == 1 && index+1 < len(p.spans) && p.spans[index+1].start == s.end:
			p.spans[index+1].Sign = s.Text[0]
			continue
		case !hasWord(s.Text) || strings.IndexByte("+-/=<>", s.Text[1]) >= 0:
		case p.isSignOperator(index, index > lastUnsigned, index <= lastDash):
			s.Sign, s.Text = s.Text[0], s.Text[1:]
		default:
			p.literalSigns = append(p.literalSigns, s.Text)
		}
		resolved = append(resolved, s)
	}
	p.spans = resolved
}

// isSignOperator decides the sign before the word at index. isTrailing says that no unsigned
// word follows, and hasClosingDash that a word from there on ends in a dash.
func (p *parsedQuery) isSignOperator(index int, isTrailing, hasClosingDash bool) bool {
	isMinus, word := p.spans[index].Text[0] == '-', p.spans[index].Text[1:]
	if isMinus && index > 0 && !p.spans[index-1].IsPhrase && expectsOperand(p.spans[index-1].Text) {
		return false
	}
	switch {
	case p.dialect == Keywords:
		return true
	case startsWithNumber(word), isMinus && hasClosingDash:
		return false
	case p.dialect == Title && isMinus && (len(word) == 1 || !isTrailing && (p.hasFunctionWord || isShortWord(word))):
		return false
	case !p.isSentence:
		return true
	case p.dialect == Title, isShortWord(word), strings.ContainsRune("?.!", getLastRune(word)):
		return false
	}
	return !isMinus || isTrailing
}

func hasSign(token string) bool { return token != "" && (token[0] == '+' || token[0] == '-') }

func hasWord(token string) bool {
	start, _ := text.NextWord(token, 0)
	return start < len(token)
}

// isShortWord reports whether word has at most two bytes, as in "rm -rf" and "A +ve".
func isShortWord(word string) bool { return len(word) <= 2 }

func startsWithNumber(token string) bool {
	return unicode.IsNumber(getFirstRune(strings.TrimLeftFunc(token, func(r rune) bool { return r == '.' || unicode.Is(unicode.Sc, r) })))
}

func isASCIIAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// getFirstRune returns a space for the empty string, as does getLastRune.
func getFirstRune(s string) rune {
	if r, size := utf8.DecodeRuneInString(s); size > 0 {
		return r
	}
	return ' '
}

func getLastRune(s string) rune {
	if r, size := utf8.DecodeLastRuneInString(s); size > 0 {
		return r
	}
	return ' '
}
