package facets

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// predicate reports whether a document with some values of a field passes a condition.
type predicate func(values []string) (bool, error)

// matchAny reports whether any item matches. An error counts only if none does.
func matchAny[T any](items []T, match func(T) (bool, error)) (bool, error) {
	var firstErr error
	for _, item := range items {
		isMatch, err := match(item)
		if isMatch {
			return true, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return false, firstErr
}

func (c Condition) compilePredicate(f *Field) (predicate, error) {
	if c.Operator == "=" || c.Operator == "!=" {
		expected := f.key(c.Value)
		return func(values []string) (bool, error) {
			return slices.ContainsFunc(values, func(value string) bool { return f.key(value) == expected }) == (c.Operator == "="), nil
		}, nil
	}
	match, err := c.compileComparison()
	if err != nil {
		return nil, fmt.Errorf("the filter %s: %w", c, err)
	}
	return func(values []string) (bool, error) { return matchAny(values, match) }, nil
}

var (
	isoDate         = lazyregexp.New(`^\d{4}-\d\d?(?:-\d\d?)?\b`)
	yearFirstDate   = lazyregexp.New(`^(\d{4})(?:[ /.-](\d\d?)(?:[ /.-](\d\d?))?\b|$)`)
	yearLastDate    = lazyregexp.New(`^\d\d?[/.-]\d\d?[/.-]\d{4}$`)
	numberWithComma = lazyregexp.New(`^-?[\d.]*\d,[\d,.]+$`)
)

// compileComparison returns the comparison of a value with the condition's: as numbers, dates or text.
func (c Condition) compileComparison() (func(value string) (bool, error), error) {
	acceptsOrder := func(order int) bool {
		return strings.Contains(c.Operator, []string{"<", "=", ">"}[cmp.Compare(order, 0)+1])
	}
	bound, err := strconv.ParseFloat(c.Value, 64)
	switch {
	case err == nil:
		return func(value string) (bool, error) {
			return text.MatchNumber(value, func(number float64) bool { return acceptsOrder(cmp.Compare(number, bound)) })
		}, nil
	case numberWithComma.MatchString(c.Value):
		return nil, fmt.Errorf("write %s with a decimal point and no thousands separator", c.Value)
	case yearLastDate.MatchString(c.Value):
		return nil, fmt.Errorf("write the date %s as year-month-day", c.Value)
	case isoDate.MatchString(c.Value):
		boundDate, _ := normalizeDate(c.Value)
		return func(value string) (bool, error) {
			date, err := normalizeDate(value)
			return date != "" && acceptsOrder(words.Compare(date, boundDate)), err
		}, nil
	}
	return func(value string) (bool, error) {
		return acceptsOrder(words.Compare(text.Fold(value), text.Fold(c.Value))), nil
	}, nil
}

var dateLayouts = []string{"2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006", "2-Jan-2006", "2006 Jan 2", "January 2006", "Jan 2006", "20060102"}

// normalizeDate rewrites a date as year-month-day with two-digit months and days. It
// returns "" for a value without digits, which is no date.
func normalizeDate(value string) (string, error) {
	if match := yearFirstDate.FindStringSubmatch(value); match != nil {
		date := match[1]
		for _, part := range match[2:] {
			if part != "" {
				date += fmt.Sprintf("-%02s", part)
			}
		}
		return date + strings.ToUpper(value[len(match[0]):]), nil
	}
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, value); err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	if !strings.ContainsAny(value, "0123456789") {
		return "", nil
	}
	return "", fmt.Errorf("the value %s is not an unambiguous date, such as 2005-06-01 or 1 June 2005: compare it with a year, as in date>=2005", words.Quote(value))
}
