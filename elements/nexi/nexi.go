// Package nexi parses NEXI, INEX's language for queries on content and structure:
//
//	query  = step+                               step   = "//" node [ "[" or "]" ]
//	node   = name | "*" | "@" name | "(" name { "|" name } ")"
//	or     = and { "or" and }                    and    = clause { "and" clause }
//	clause = "about(" rel "," terms ")" | rel ("<"|">"|"="|"<="|">=") number | "(" or ")"
//	rel    = "." { "//" node }
//
// Keywords may be in any letter case.
package nexi

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/lazyregexp"
)

// Step is a step of a query's path. The last one is the target.
type Step struct {
	Node
	// Filter is nil for a step without one.
	Filter Filter
}

// Node names elements by their Tags, or an Attribute. With neither it is any element.
type Node struct {
	Tags      []string
	Attribute string
}

// Filter is [And], [Or], [*About] or [*Comparison].
type Filter interface{ isFilter() }

// And asks for all of its parts, and Or for any.
type (
	And []Filter
	Or  []Filter
)

// About asks that the element, or a descendant along Path, be about Terms.
type About struct {
	Path []Node
	// Terms are words and phrases, as they were written.
	Terms string
}

// Comparison asks that the element, or a descendant along Path, hold a certain number.
type Comparison struct {
	Path     []Node
	Operator string
	Number   float64
}

func (And) isFilter()         {}
func (Or) isFilter()          {}
func (*About) isFilter()      {}
func (*Comparison) isFilter() {}

// Holds reports whether a number passes the comparison.
func (c *Comparison) Holds(number float64) bool {
	return number < c.Number && c.Operator[0] == '<' || number > c.Number && c.Operator[0] == '>' ||
		number == c.Number && strings.HasSuffix(c.Operator, "=")
}

// listConditions returns the about() clauses and the comparisons of the step's filter, breadth first.
func (s *Step) listConditions() (conditions []Filter) {
	for filters := []Filter{s.Filter}; len(filters) > 0; filters = filters[1:] {
		switch f := filters[0].(type) {
		case And:
			filters = append(filters, f...)
		case Or:
			filters = append(filters, f...)
		case *About, *Comparison:
			conditions = append(conditions, f)
		}
	}
	return conditions
}

// Abouts yields the about() clauses of the step's filter.
func (s *Step) Abouts() iter.Seq[*About] {
	return func(yield func(*About) bool) {
		for _, condition := range s.listConditions() {
			if about, ok := condition.(*About); ok && !yield(about) {
				return
			}
		}
	}
}

// ListTags returns the tags of the step and of the paths in its filter.
func (s *Step) ListTags() (tags []string) {
	nodes := []Node{s.Node}
	for _, condition := range s.listConditions() {
		switch c := condition.(type) {
		case *About:
			nodes = append(nodes, c.Path...)
		case *Comparison:
			nodes = append(nodes, c.Path...)
		}
	}
	for _, node := range nodes {
		tags = append(tags, node.Tags...)
	}
	return tags
}

// Is reports whether a query is meant as NEXI.
func Is(query string) bool { return strings.HasPrefix(strings.TrimSpace(query), "//") }

// MaxLength is the length of the longest query, in bytes.
const MaxLength = 10_000

// Parse reads a query. Its error names the column of the fault.
func Parse(query string) ([]Step, error) {
	if len(query) > MaxLength {
		return nil, fmt.Errorf("the NEXI query is longer than the limit of %d bytes", MaxLength)
	}
	p := &parser{query: query, rest: query}
	var steps []Step
	for len(steps) == 0 || strings.TrimSpace(p.rest) != "" {
		p.expect("//")
		step := Step{Node: p.node()}
		if p.take("[") {
			step.Filter = p.or()
			p.expect("]")
		}
		steps = append(steps, step)
	}
	if p.err != nil {
		return nil, p.err
	}
	return steps, nil
}

// parser keeps its first fault, and from then on sees the end of the query.
type parser struct {
	query, rest string
	err         error
}

func (p *parser) fail(expected string) {
	if p.err == nil {
		column := 1 + utf8.RuneCountInString(p.query[:len(p.query)-len(p.rest)])
		p.err, p.rest = fmt.Errorf("malformed NEXI at column %d: expected %s", column, expected), ""
	}
}

func (p *parser) take(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return ok
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.fail(token)
	}
}

// match takes what a pattern matches, or fails if expected is not empty.
func (p *parser) match(pattern *lazyregexp.Regexp, expected string) string {
	p.take("")
	found := pattern.FindString(p.rest)
	if p.rest = p.rest[len(found):]; found == "" && expected != "" {
		p.fail(expected)
	}
	return found
}

var (
	name     = lazyregexp.New(`^[\pL_][\pL\pN_:.-]*`)
	orWord   = lazyregexp.New(`^(?i)or\b`)
	andWord  = lazyregexp.New(`^(?i)and\b`)
	about    = lazyregexp.New(`^(?i)about\s*\(`)
	operator = lazyregexp.New(`^([<>]=?|=)`)
	number   = lazyregexp.New(`^-?\d{1,30}(\.\d+)?`)
	// Terms may hold brackets inside phrases, or in pairs.
	terms = lazyregexp.New(`^("[^"\[\]]*"|\([^()\[\]]*\)|[^()\[\]])+`)
)

func (p *parser) node() (n Node) {
	switch {
	case p.take("*"):
	case p.take("@"):
		n.Attribute = p.match(name, "the name of an attribute")
	case p.take("("):
		for more := true; more; more = p.take("|") {
			n.Tags = append(n.Tags, p.match(name, "a tag"))
		}
		p.expect(")")
	default:
		n.Tags = []string{p.match(name, "a tag, * or (tag|tag)")}
	}
	return n
}

func (p *parser) or() Filter {
	parts := Or{p.and()}
	for p.match(orWord, "") != "" {
		parts = append(parts, p.and())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) and() Filter {
	parts := And{p.clause()}
	for p.match(andWord, "") != "" {
		parts = append(parts, p.clause())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) clause() Filter {
	if p.take("(") {
		defer p.expect(")")
		return p.or()
	}
	if p.match(about, "") != "" {
		defer p.expect(")")
		path := p.path("a path such as . or .//title")
		p.expect(",")
		return &About{path, strings.TrimSpace(p.match(terms, "words"))}
	}
	c := &Comparison{Path: p.path("about(…) or a comparison"), Operator: p.match(operator, "<, >, =, <= or >=")}
	c.Number, _ = strconv.ParseFloat(p.match(number, "a number"), 64) // the pattern admits only numbers
	return c
}

func (p *parser) path(expected string) (path []Node) {
	if !p.take(".") {
		p.fail(expected)
	}
	for p.take("//") {
		path = append(path, p.node())
	}
	return path
}
