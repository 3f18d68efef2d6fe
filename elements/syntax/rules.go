package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/xrel/xrel/elements/text"
)

// rule recognises one spelling of a construct, in a query whose literals are masked.
type rule struct {
	construct Construct
	// triggers are characters of which each match has one.
	triggers string
	// substrings, unless it is nil, are texts of which each match also has one.
	substrings []string
	// pattern has the construct as its first group.
	pattern    *regexp.Regexp
	confidence confidence
	// classify, if set, gives the confidence from the match and the text after it.
	classify func(match, rest string) confidence
}

// requireAny returns the rule with substrings, for a trigger that is common in ordinary text.
func (r rule) requireAny(substrings ...string) rule {
	r.substrings = substrings
	return r
}

func containsAny(query string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(query, substring) })
}

// triggerCharacters has the triggers of all rules, and the signs.
const triggerCharacters = `^~#:*?/[{(&|!<>=.+-`

const (
	tokenStart = `(?:^|[\s(])[+-]?`
	tokenEnd   = `(?:$|[\s),.;^])`
	phrase     = `"_*"`
	number     = `(?:\d+(?:\.\d+)?|\.\d+)`
	fieldName  = `[\pL_][\pL\pN_.-]*`
	// fieldNames are common in schemas and in the operators of web search.
	fieldNames = `title|body|text|contents?|abstract|authors?|anchor|url|site|keywords?|headline|journal|year|date|docno|docid|lang|category|intitle|allintitle|inurl|intext|filetype`
)

var getRules = sync.OnceValue(func() []rule {
	newRule := func(construct Construct, triggers, pattern string, c confidence, classify func(match, rest string) confidence) rule {
		return rule{construct, triggers, nil, regexp.MustCompile(pattern), c, classify}
	}
	return []rule{
		newRule(StructuredOperator, "#", tokenStart+`(#\w+(?::[^\s()]*|\[[^\s()]*\])?\((?:[^()]*\))?)`, certain, nil),
		newRule(StructuredOperator, "#", tokenStart+`(#(?:(?:combine|weight|w?syn|w?sum|band|sdm|(?:uw|od):?\d*)\s+\(|(?:any|field|prior):\w+))`, certain, nil),
		newRule(StructuredOperator, "[", `(?i)(\[\s*about\s*\(\s*\.)`, certain, nil),
		newRule(Weight, "^", `(`+phrase+`\s?\^\s?`+number+`)`, certain, nil),
		newRule(Weight, "^", `(\([\pL\pN"_]+(?: [\pL\pN"_]+)+\)\^`+number+`)`, likely, nil),
		newRule(Weight, "^", `([\pL\pM\pN]+[)\]}*+#.]* ?\^ ?`+number+`)`, none, classifyCaret),
		newRule(Proximity, "~", `(`+phrase+`~\d*)`, certain, nil),
		newRule(Proximity, "~", `(`+phrase+` ~ ?\d+)`, likely, nil),
		newRule(Proximity, "/", `\S\s+((?:(?i:near|onear|adj|pre|next)|W|N)/\d+)\s+\S`, likely, nil),
		newRule(Proximity, "(", `\S\s+(AROUND\(\d+\))`, certain, nil).requireAny("AROUND("),
		newRule(Proximity, "~", `(['‘][^'‘’]+ [^'‘’]+['’]~\d+)`, certain, nil),
		newRule(Fuzzy, "~", `(\pL[\pL\pM\pN]*~(?:[0-2]|0?\.\d+))`+tokenEnd, certain, nil),
		newRule(Fuzzy, "~", `(\pL[\pL\pM\pN]*~(?:[3-9]|\d\d)?)`+tokenEnd, likely, nil),
		newRule(Range, "[{", `([\[{]\s*[^\s\[\]{}]+\s+TO\s+[^\s\[\]{}]+\s*[\]}])`, certain, nil),
		newRule(Range, "<>", tokenStart+`((?i:`+fieldNames+`)[<>]=?\d+)`, likely, nil),
		newRule(FieldTerm, ":", tokenStart+`((?i:`+fieldNames+`):(?:`+phrase+`|[\pL\pN_(\[{*/<>+-]))`, certain, nil),
		newRule(FieldTerm, ":", tokenStart+`([\pL_][\pL\pN_.]*:(?:`+phrase+`|[\pL\pN_(\[{*<>]+))`, none, classifyColon),
		newRule(FieldTerm, ":", tokenStart+`(\*:\S+)`, likely, nil),
		newRule(FieldTerm, "=", tokenStart+`((?i:`+fieldNames+`|ti|ts|ab|au)=[\pL\pN"(])`, likely, nil),
		newRule(FieldTerm, ".", `(\pL+\.(?:(?:title|heading|anchor|inlink|mainbody)\b|\(\pL+\)))`, likely, nil),
		newRule(FieldTerm, "[", `(?i)([\pL"]\[(?:ti|ab|tiab|tw|au|mh|majr|mesh|title)\b[^\[\]]*\])`, likely, nil),
		newRule(RegularExpression, "/", tokenStart+`(/[^\s/]*[\[*+?|][^\s/]*/)`+tokenEnd, likely, nil),
		newRule(Wildcard, "*?", `([\pL\pM\pN*?]*[*?][\pL\pM\pN*?]*)`, none, classifyWildcard),
		newRule(Boolean, "&|", `[\pL\pN")]\s*(&&|\|\|)\s*[\pL\pN"(!+-]`, likely, nil),
		newRule(Boolean, "|", `(\pL{2,}\|\pL{2,}|\(\pL+(?: ?\| ?\pL+)+\))`, likely, nil),
		newRule(Boolean, "!", tokenStart+`(!(?:\pL+|["(]))`, possible, nil),
		newRule(Group, "(", `(?:^|\s)([+-]\([^()]*[\pL"][^()]*\))`, likely, nil).requireAny("+(", "-("),
		newRule(Group, "(", `(\((?:[+-][\pL"][^()\s]*\s[^()]*|[^()]*\s[+-][\pL"][^()]*)\))`, likely, nil).requireAny("+", "-"),
		newRule(Group, "{", tokenStart+`(\{\s*[\pL"][^{}\s,]*\s[^{},]*\})`, likely, nil),
	}
})

// powerBases are the functions and units of more than two letters that take an exponent.
var powerBases = strings.Fields("sin cos tan sec log chi inch inches foot feet yard yards mile miles meter meters metre metres")

// classifyCaret tells a weight, such as mucus^2 or a^0.9, from a power, such as x^2 or 10^6.
func classifyCaret(match, _ string) confidence {
	base, exponent, _ := strings.Cut(strings.ReplaceAll(match, " ", ""), "^")
	base = strings.TrimLeft(strings.TrimRight(base, ")]}"), "0123456789.")
	isSymbol := len(base) <= 3 && utf8.RuneCountInString(base) <= 2 || slices.Contains(powerBases, strings.ToLower(base))
	switch {
	case isSymbol && base != "" && strings.Contains(exponent, "."):
		return likely
	case isSymbol:
		return unlikely
	case exponent == "2" || exponent == "3":
		return likely
	}
	return certain
}

// uriSchemes are written without "//". A port after localhost looks the same.
var uriSchemes = strings.Fields("mailto tel urn doi arxiv isbn issn pmid geo localhost")

// classifyColon tells a field term, such as atl:bread, from "Note:this", "CS:GO", a URI and a ratio.
func classifyColon(match, rest string) confidence {
	name, value, _ := strings.Cut(match, ":")
	hasPort := strings.Contains(name, ".") && unicode.IsDigit(getFirstRune(value))
	isCapitalized := unicode.IsUpper(getFirstRune(name)) && (name != strings.ToUpper(name) || value == strings.ToUpper(value))
	switch {
	case hasPort, slices.Contains(uriSchemes, strings.ToLower(name)), strings.HasPrefix(rest, " ratio"):
		return none
	case strings.ContainsRune(`"([{*<>`, getFirstRune(value)):
		return likely
	case isCapitalized, utf8.RuneCountInString(name) == 1 && utf8.RuneCountInString(value) == 1:
		return unlikely
	}
	return possible
}

// classifyWildcard tells comput*, *tion and te?t from a question mark, A*, 2*3 and *emphasis*.
func classifyWildcard(match, rest string) confidence {
	match = strings.TrimRight(match, "?")
	letterCount := 0
	for _, r := range match {
		if unicode.IsLetter(r) {
			letterCount++
		}
	}
	if !strings.Contains(match, "*") {
		before, after, found := strings.Cut(match, "?")
		// A failed conversion of encodings leaves a question mark in place of an apostrophe.
		isApostrophe := after == "s" || after == "t" && strings.HasSuffix(before, "n")
		if !found || isApostrophe || !unicode.IsLower(getFirstRune(strings.TrimLeft(after, "?"))) {
			return none
		}
		return likely
	}
	// Names such as M*A*S*H and E*Trade continue in upper case.
	_, afterAsterisk, _ := strings.Cut(match, "*")
	switch {
	case letterCount == 0:
		return none
	case unicode.IsUpper(getFirstRune(afterAsterisk)):
		return unlikely
	case letterCount == 1, letterCount == 2 && !strings.HasSuffix(match, "*"), strings.Contains(match, "**"), strings.HasPrefix(rest, ":"):
		return unlikely
	}
	return likely
}

// isOperatorWord recognises AND, OR, NOT, NEAR, ADJ3 and the like, in upper case.
func isOperatorWord(word string) bool {
	switch word {
	case "AND", "OR", "NOT", "XOR", "ANDNOT":
		return true
	}
	if !strings.HasPrefix(word, "NEAR") && !strings.HasPrefix(word, "ADJ") {
		return false
	}
	stem := strings.TrimRight(word, "0123456789")
	return stem == "NEAR" || stem == "ADJ"
}

func isConjunction(word string) bool { return word == "and" || word == "or" }

func hasOperatorWord(query string) bool {
	if !hasUpperCasePair(query) {
		return false
	}
	for start, end := range text.Words(query) {
		if isOperatorWord(query[start:end]) {
			return true
		}
	}
	return false
}

// hasUpperCasePair reports whether query has two adjacent upper-case ASCII letters, as every operator word does.
func hasUpperCasePair(query string) bool {
	for i := 1; i < len(query); i++ {
		if 'A' <= query[i] && query[i] <= 'Z' && 'A' <= query[i-1] && query[i-1] <= 'Z' {
			return true
		}
	}
	return false
}

// findOperatorWords yields the operator words that have their operands.
func (p *parsedQuery) findOperatorWords(yield func(finding) bool) {
	// Letter case is no evidence in a text that is all in upper case, unless it has the form A AND B.
	isUpperCaseText := !strings.ContainsFunc(p.query, unicode.IsLower) && !strings.ContainsAny(p.query, `("`) &&
		strings.ContainsFunc(p.query, unicode.IsUpper) && !hasUncasedLetter(p.query) && (p.dialect != Typed || hasAdjacentOperands(p.spans))
	for index, s := range p.spans {
		word := strings.TrimLeft(s.Text, "()")
		word, operand, _ := strings.Cut(word, "(")
		if s.IsPhrase || s.Sign != 0 || !isOperatorWord(word) || word == "OR" && p.dialect == Keywords {
			continue
		}
		hasLeftOperand := index > 0 && !strings.HasSuffix(p.spans[index-1].Text, ",")
		if index+1 == len(p.spans) && operand == "" || !hasLeftOperand && word != "NOT" {
			continue
		}
		f := finding{Boolean, likely, s.start, s.end}
		if strings.HasPrefix(word, "NEAR") || strings.HasPrefix(word, "ADJ") {
			f.construct = Proximity
		}
		if isUpperCaseText && hasAdjacentOperands(p.spans[max(0, index-2):min(len(p.spans), index+3)]) {
			continue
		} else if isUpperCaseText || index > 0 && (isFunctionWord(p.spans[index-1].Text) || isConjunction(p.spans[index-1].Text)) {
			f.confidence = unlikely
		}
		if !yield(f) {
			return
		}
	}
}

func hasUncasedLetter(query string) bool {
	return strings.ContainsFunc(query, func(r rune) bool { return unicode.Is(unicode.Lo, r) })
}

// hasAdjacentOperands reports whether two tokens follow each other without an operator word between them.
func hasAdjacentOperands(spans []span) bool {
	for index := 1; index < len(spans); index++ {
		if !isOperatorWord(spans[index-1].Text) && !isOperatorWord(spans[index].Text) {
			return true
		}
	}
	return false
}
