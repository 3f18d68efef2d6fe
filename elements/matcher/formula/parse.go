package formula

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/words"
)

// MaxBytes is the length of the longest formula. It also bounds the nesting.
const MaxBytes = 10_000

// Names are the variables that a formula may use, in lower case.
type Names struct {
	List []string
	// Hint describes them, for the message about a name that is none of them.
	Hint string
}

// Parse reads a formula, in any letter case. Its error is an [*Error].
func Parse(text string, names Names) (*Formula, error) {
	if len(text) > MaxBytes {
		return nil, errorAt(text, 0, "the formula is longer than the limit of %s bytes", words.Thousands(MaxBytes))
	}
	p := &parser{Formula: Formula{text: text}, names: names}
	p.advance()
	p.root = p.expression(loosest)
	if p.token == ")" {
		p.failf(p.at, "this bracket closes nothing")
	} else if p.token != "" {
		p.expected("an operator")
	}
	if p.number(p.root); p.err != nil {
		return nil, p.err
	}
	return &p.Formula, nil
}

// How tightly operators bind.
const (
	loosest = iota
	choosing
	either
	both
	comparing
	summing
	scaling
	signing
	raising
)

// operator returns the operation that a token stands for between two operands.
func operator(token string) (op operation, binding int) {
	switch token {
	case "?":
		return choose, choosing
	case "||":
		return or, either
	case "&&":
		return and, both
	case "<", "<=", ">", ">=", "==", "!=":
		return less + operation(slices.Index([]string{"<", "<=", ">", ">=", "==", "!="}, token)), comparing
	case "+":
		return add, summing
	case "-":
		return subtract, summing
	case "*":
		return multiply, scaling
	case "/":
		return divide, scaling
	case "^":
		return power, raising
	}
	return constant, loosest
}

// parser climbs precedences. After the first fault it sees only the end of the text.
type parser struct {
	Formula
	names   Names
	token   string // "" at the end
	at, end int    // the token's bytes
	err     *Error
}

func (p *parser) failf(at int, format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(p.text, at, format, args...)
	}
	p.token, p.at, p.end = "", len(p.text), len(p.text)
}

func (p *parser) expected(what string) {
	switch p.token {
	case "":
		p.failf(p.at, "the formula ends where it needs %s", what)
	case "=", "&", "|":
		p.failf(p.at, "write %s twice", p.token)
	default:
		p.failf(p.at, "%s stands where the formula needs %s", words.Quote(p.token), what)
	}
}

func (p *parser) take(token string) {
	if p.token != token {
		p.expected(words.Quote(token))
	}
	p.advance()
}

func isNumeral(c byte) bool { return '0' <= c && c <= '9' || c == '.' }

func inWord(c byte) bool { return isNumeral(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func (p *parser) advance() {
	rest := strings.TrimLeftFunc(p.text[p.end:], unicode.IsSpace)
	_, size := utf8.DecodeRuneInString(rest)
	if size > 0 && inWord(rest[0]) {
		signsExponent := func() bool {
			return isNumeral(rest[0]) && rest[size-1]|0x20 == 'e' && (rest[size] == '-' || rest[size] == '+')
		}
		for size < len(rest) && (inWord(rest[size]) || signsExponent()) {
			size++
		}
	} else if _, binding := operator(rest[:min(2, len(rest))]); binding != loosest {
		size = min(2, len(rest))
	}
	p.at = len(p.text) - len(rest)
	if p.token, p.end = strings.ToLower(rest[:size]), p.at+size; p.token == "−" {
		p.token = "-"
	}
}

func (p *parser) number(n *node) *node {
	if n.isCondition {
		p.failf(n.at, "this is a condition, where a number is needed: write CONDITION ? 2 : 0")
	}
	return n
}

func (p *parser) condition(n *node) *node {
	if !n.isCondition {
		p.failf(n.at, "this is a number, where a condition such as d < 5 is needed")
	}
	return n
}

// expression reads operands joined by operators that bind more tightly than outer.
func (p *parser) expression(outer int) *node {
	left := p.operand()
	for {
		op, binding := operator(p.token)
		if binding <= outer {
			return left
		} else if binding == comparing && left.isCondition {
			p.failf(p.at, "comparisons do not chain: join them with &&")
		}
		p.advance()
		n := &node{operation: op, at: left.at, isCondition: binding <= comparing && op != choose}
		switch op {
		case choose:
			n.a, n.b = p.condition(left), p.number(p.expression(loosest))
			p.take(":")
			n.c = p.number(p.expression(loosest))
		case and, or:
			n.a, n.b = p.condition(left), p.condition(p.expression(binding))
		case power:
			n.a, n.b = p.number(left), p.number(p.expression(signing))
		default:
			n.a, n.b = p.number(left), p.number(p.expression(binding))
		}
		left = n
	}
}

func (p *parser) operand() *node {
	token, n := p.token, &node{at: p.at}
	if token == "" || !inWord(token[0]) && !strings.Contains("(+-!", token) {
		p.expected("a number, a name or a bracket")
		return n
	}
	switch p.advance(); {
	case token == "(":
		inner := p.expression(loosest)
		p.take(")")
		inner.at = n.at
		return inner
	case token == "+":
		return p.number(p.expression(signing))
	case token == "-":
		n.operation, n.a = negate, p.number(p.expression(signing))
	case token == "!":
		n.operation, n.isCondition, n.a = not, true, p.condition(p.expression(signing))
	case isNumeral(token[0]):
		var err error
		if n.value, err = strconv.ParseFloat(token, 64); err != nil || strings.ContainsAny(token, "x_") {
			p.failf(n.at, "%s is not a finite number; a product is written 2*x", words.Quote(token))
		}
	case slices.Contains(p.names.List, token):
		n.operation, n.variable = variable, slices.Index(p.names.List, token)
		p.uses = append(p.uses, Use{n.variable, n.at})
	default:
		p.call(n, token)
	}
	return n
}

func (p *parser) call(n *node, name string) {
	op, known := map[string]operation{"abs": abs, "sqrt": sqrt, "exp": exp, "ln": ln, "min": least, "max": greatest}[name]
	if !known && p.token == "(" {
		p.failf(n.at, "unknown function %s: use abs, sqrt, exp, ln, min or max", words.Quote(name))
	} else if !known {
		p.failf(n.at, "unknown name %s: use %s", words.Quote(name), p.names.Hint)
	}
	p.take("(")
	if n.operation, n.a = op, p.number(p.expression(loosest)); op == least || op == greatest {
		p.take(",")
		n.b = p.number(p.expression(loosest))
	}
	p.take(")")
}
