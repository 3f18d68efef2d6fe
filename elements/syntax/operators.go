package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxWeight is the upper limit of a token's weight.
	MaxWeight = 1e9
	// MaxSlop is the upper limit of N in "a b"~N.
	MaxSlop = 1_000_000
)

// getOperandPattern matches one space-delimited part of a masked query, of the form
// [sign][field:]operand[~slop][^weight]. Brackets and final punctuation may surround it.
var getOperandPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(*(?P<sign>[+-]?)(?:(?P<field>` + fieldName + `):)?` +
		`(?:(?P<phrase>` + phrase + `)(?:~(?P<slop>\d+))?|(?P<word>[\pL\pN_=][^"^:()\[\]{}]*?))` +
		`(?:\^(?P<weight>-?` + number + `(?:[eE][+-]?\d+)?)(?:~(?P<lateSlop>\d+))?)?[),;.?!]*$`)
})

var getCommonFieldPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:` + fieldNames + `)$`) })

// operand is a word or phrase with at least one of a field, a slop and a weight.
type operand struct {
	span
	// textStart and textEnd are the byte range of the word, or of the phrase with its quotation marks.
	textStart, textEnd int
	confidence         confidence
	// invalid names the operator whose value is out of range, or is "".
	invalid Construct
}

// resolveOperators replaces the spans of each operand with one span, and removes its operators
// from the masked query. So the rules find only the spellings that are not supported.
func (p *parsedQuery) resolveOperators() {
	operands := p.findOperands()
	if len(operands) == 0 {
		return
	}
	p.classifyText()
	// In a query that has a weight, x^2 and 19^0.5 are weights too.
	hasWeight := slices.ContainsFunc(operands, func(o operand) bool { return o.Weight > 0 && p.isOperator(o.confidence) })
	masked, resolved, next := []byte(p.masked), make([]span, 0, len(p.spans)), 0
	for _, o := range operands {
		if !p.isOperator(o.confidence) && !(hasWeight && o.Weight > 0) {
			continue
		}
		if o.invalid != "" {
			p.invalidOperands = append(p.invalidOperands, finding{o.invalid, certain, o.start, o.end})
			continue
		}
		for ; next < len(p.spans) && p.spans[next].start < o.end; next++ {
			if p.spans[next].start < o.start {
				resolved = append(resolved, p.spans[next])
			}
		}
		resolved = append(resolved, o.span)
		copy(masked[o.start:], strings.Repeat(" ", o.textStart-o.start))
		copy(masked[o.textEnd:], strings.Repeat(" ", o.end-o.textEnd))
	}
	p.spans, p.masked = append(resolved, p.spans[next:]...), string(masked)
}

func (p *parsedQuery) findOperands() (operands []operand) {
	masked := p.getMasked()
	for start := 0; start < len(masked); {
		rest := strings.TrimLeftFunc(masked[start:], unicode.IsSpace)
		start = len(masked) - len(rest)
		end := len(masked) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsSpace(r) }))
		if o, ok := p.parseOperand(start, end); ok {
			operands = append(operands, o)
		}
		start = end
	}
	return operands
}

// parseOperand parses the byte range of the query from start to end.
func (p *parsedQuery) parseOperand(start, end int) (o operand, ok bool) {
	if !strings.ContainsAny(p.masked[start:end], operatorCharacters) {
		return o, false
	}
	pattern := getOperandPattern()
	match := pattern.FindStringSubmatchIndex(p.masked[start:end])
	if match == nil {
		return o, false
	}
	getRange := func(name string) (from, to int) {
		group := 2 * pattern.SubexpIndex(name)
		return start + max(0, match[group]), start + max(0, match[group+1])
	}
	getGroup := func(name string) string {
		from, to := getRange(name)
		return p.query[from:to]
	}
	o.start, o.end, o.IsPhrase, o.Field = start, end, true, getGroup("field")
	word, weight, slop := getGroup("word"), getGroup("weight"), getGroup("slop")+getGroup("lateSlop")
	if word != "" && slop != "" || getGroup("slop") != "" && getGroup("lateSlop") != "" {
		return o, false
	}
	if sign := getGroup("sign"); sign != "" {
		o.Sign = sign[0]
	}
	if o.Text = word; word != "" {
		o.textStart, o.textEnd = getRange("word")
	} else {
		o.textStart, o.textEnd = getRange("phrase")
		o.Text = trimQuotationMarks(getGroup("phrase"))
	}
	if slop != "" {
		o.setSlop(slop)
	}
	if weight != "" {
		o.setWeight(word, weight)
	}
	if o.Field == "" {
		return o, o.confidence > none
	}
	// The colon of Note:this and CS:GO is punctuation, whatever follows the word.
	fieldConfidence := p.classifyField(o.Field, p.masked[o.textStart:o.textEnd], p.masked[o.textEnd:])
	o.confidence = max(o.confidence, fieldConfidence)
	return o, fieldConfidence >= possible || word == "" && o.confidence == certain
}

func (o *operand) setSlop(digits string) {
	slop, err := strconv.Atoi(digits)
	o.IsProximity, o.Slop, o.confidence = true, slop, certain
	if err != nil || slop > MaxSlop {
		o.invalid = Proximity
	}
}

// setWeight takes the weight of a word or, if word is "", of a phrase.
func (o *operand) setWeight(word, digits string) {
	c := certain
	if word != "" {
		c = classifyWeight(word, digits)
	}
	o.confidence = max(o.confidence, c)
	weight, err := strconv.ParseFloat(digits, 64)
	if err != nil || weight <= 0 || weight > MaxWeight {
		o.invalid = Weight
		return
	}
	o.Weight = weight
}

// classifyWeight returns the confidence that word^digits is a weight.
func classifyWeight(word, digits string) confidence {
	if _, isTerm := parseVerbatimTerm(word); isTerm {
		return certain
	}
	// The base of a power is the last word of E=mc^2 and m/s^2. A hyphenated name is one base.
	base := word[strings.LastIndexAny(strings.TrimRight(word, "+"), "=/+*")+1:]
	if !strings.HasPrefix(digits, "-") || strings.Contains(digits, ".") {
		return classifyCaret(base+"^"+digits, "")
	}
	// A unit such as mol^-1 or year^-1 has a negative exponent. A longer word is rarely a unit.
	if utf8.RuneCountInString(base) <= 4 {
		return unlikely
	}
	return min(likely, classifyCaret(base+"^"+digits, ""))
}

// classifyField returns the confidence that name:value is a field term. rest is the text after value.
func (p *parsedQuery) classifyField(name, value, rest string) confidence {
	if isKnownField(name, p.fieldNames) {
		return certain
	}
	return classifyColon(name+":"+value, rest)
}

// isKnownField reports whether name is a common field name or one of indexFields, in any letter case.
func isKnownField(name string, indexFields []string) bool {
	return getCommonFieldPattern().MatchString(name) || slices.ContainsFunc(indexFields, func(field string) bool { return strings.EqualFold(field, name) })
}

func trimQuotationMarks(quoted string) string {
	return quoted[len(string(getFirstRune(quoted))) : len(quoted)-len(string(getLastRune(quoted)))]
}
