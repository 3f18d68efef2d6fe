package facets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/words"
)

// Condition is a test of a field, as in journal=Nature or year>=2005.
type Condition struct{ Field, Operator, Value string }

// ParseCondition reads FIELD=VALUE, or the same with !=, <, <=, > or >=. Operators inside
// the brackets of an XPath expression are part of the field.
func ParseCondition(text string) (Condition, error) {
	depth, quote := 0, rune(0)
	for at, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '[' || r == '(':
			depth++
		case r == ']' || r == ')':
			depth--
		case depth == 0:
			for _, operator := range []string{"!=", "<=", ">=", "==", "=", "<", ">"} {
				value, found := strings.CutPrefix(text[at:], operator)
				c := Condition{strings.TrimSpace(text[:at]), strings.Replace(operator, "==", "=", 1), strings.Join(strings.Fields(value), " ")}
				if found && (c.Field == "" || c.Value == "") {
					return c, errCondition
				} else if found {
					return c, nil
				}
			}
		}
	}
	return Condition{}, errCondition
}

var errCondition = errors.New("write FIELD=VALUE, or the same with !=, <, <=, > or >=")

// String spells the condition.
func (c Condition) String() string { return c.Field + c.Operator + c.Value }

// Fields makes each field of an index once, so that its uses share what has been read.
// It is not safe for concurrent use, but its fields and filters are.
type Fields struct {
	Index *index.Index
	known map[string]*Field
}

// Get is [NewField].
func (f *Fields) Get(name string) (*Field, error) {
	if f.known == nil {
		f.known = map[string]*Field{}
	}
	if f.known[name] == nil {
		field, err := NewField(f.Index, name)
		if err != nil {
			return nil, err
		}
		f.known[name] = field
	}
	return f.known[name], nil
}

// Filter passes the documents that meet all the conditions, but that of those with = on
// one field, any will do. A condition holds if one of the document's values meets it; !=
// holds if none is equal. Letter case does not count. Where the condition orders by a
// number, so does the first number in a value. With no conditions the filter is nil.
func (f *Fields) Filter(conditions []Condition) (search.Filter, error) {
	type clause struct {
		field    *Field
		isChoice bool
		anyOf    []predicate
	}
	var clauses []clause
	for _, c := range conditions {
		field, err := f.Get(c.Field)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(clauses, func(other clause) bool { return other.field == field && other.isChoice })
		if at < 0 || c.Operator != "=" {
			at, clauses = len(clauses), append(clauses, clause{field, c.Operator == "=", nil})
		}
		test, err := c.compilePredicate(field)
		if err != nil {
			return nil, err
		}
		clauses[at].anyOf = append(clauses[at].anyOf, test)
	}
	if clauses == nil {
		return nil, nil
	}
	return func(documents []int32) ([]bool, error) {
		// Many elements of a ranking share a document.
		left := slices.Compact(slices.Sorted(slices.Values(documents)))
		for _, c := range clauses {
			values, err := c.field.Values(left)
			if err != nil {
				return nil, err
			}
			passed := left[:0]
			for i, doc := range left {
				isMatch, err := matchAny(c.anyOf, func(test predicate) (bool, error) { return test(values[i]) })
				if err != nil {
					id, _ := f.Index.ID(int(doc))
					return nil, fmt.Errorf("document %s: %w", words.Quote(id), err)
				}
				if isMatch {
					passed = append(passed, doc)
				}
			}
			left = passed
		}
		pass := make([]bool, len(documents))
		for i, doc := range documents {
			_, pass[i] = slices.BinarySearch(left, doc)
		}
		return pass, nil
	}, nil
}
