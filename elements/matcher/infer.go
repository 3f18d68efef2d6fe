package matcher

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	calendarNames = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|` +
		`(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b`
	rangeWords = `(?:from|between|about|around|approx|up|to|until|and|over|under)\b`
	unitWords  = `(?:degrees|celsius|fahrenheit|percent|met(?:re|er)s|miles|minutes|hours|days|years)\b`
)

// getQuantityPattern matches a number or a date with only currency signs, range words, names
// of months and days, and units around it: "$20", "20 to 25 C", "1 May 2026".
var getQuantityPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[\s\p{Sc}<>=≤≥~≈±(+−.,-]|` + calendarNames + `|` + rangeWords + `)*\d` +
		`(?:\PL|` + calendarNames + `|` + rangeWords + `|` + unitWords + `|\pL{1,3}(?:\PL|$))*$`)
})

// maxQuantityBytes is the length past which a value that does not parse is text.
const maxQuantityBytes = 80

// isQuantity reports whether content is meant as a number, a time or a location, even if it does not parse.
func isQuantity(content string) bool {
	start := strings.TrimLeft(strings.TrimPrefix(content, "geo:"), "(+-−. ")
	if start != "" && isDigit(start[0]) {
		if strings.Count(start, " ") < 2 {
			return true
		}
		if _, err := parseValue(content); !errors.Is(err, errNoValue) {
			return true
		}
	}
	return len(content) <= maxQuantityBytes && mayStartQuantity(content) && getQuantityPattern().MatchString(content)
}

// mayStartQuantity rejects most text without the cost of the pattern: content that starts with
// a letter must start as one of calendarNames or rangeWords does.
func mayStartQuantity(content string) bool {
	const prefixes = " jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun fro bet abo aro app unt and ove und "
	if len(content) < 3 {
		return strings.ContainsAny(content, "0123456789")
	}
	if letter := content[0] | 0x20; letter < 'a' || letter > 'z' || content[2] == ' ' {
		return true
	}
	return strings.Contains(prefixes, strings.ToLower(content[:3]))
}

// lookalike is a spelling that parses as one kind, but is often meant as another.
type lookalike struct {
	kind    Kind
	pattern *regexp.Regexp
	// fieldNames, if set, restricts the lookalike to the fields whose names match.
	fieldNames *regexp.Regexp
	// alternative describes the other reading.
	alternative string
}

var getLookalikes = sync.OnceValue(func() []lookalike {
	const (
		date     = "a date (write it as 2026-05-01)"
		clock    = `(?:[01]?\d|2[0-4])\.?[0-5]\d`
		dayMonth = `(?:0?[1-9]|[12]\d|3[01])`
		year     = `(?:19|20)\d\d`
	)
	return []lookalike{
		{Number, regexp.MustCompile(`^` + year + `(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?$`), nil, date},
		{Number, regexp.MustCompile(`^(?:0?[1-9]|1[0-2])[.-]` + year + `$`), regexp.MustCompile(`date|month`), date},
		{Number, regexp.MustCompile(`^(?:0[1-9]|1[0-2])-` + year + `$`), nil, date},
		{Number, regexp.MustCompile(`^` + dayMonth + `[.-]` + dayMonth + `$`), regexp.MustCompile(`date`), date},
		{Number, regexp.MustCompile(`^` + clock + `(?: ?[-–] ?` + clock + `)?$`), regexp.MustCompile(`^time$|clock|hours|open`), "a time (write it as 14:30)"},
		{Plane, regexp.MustCompile(`^(?:` + dayMonth + ` ` + dayMonth + ` ` + year + `|` + year + ` ` + dayMonth + ` ` + dayMonth + `)$`), nil, date},
		{Plane, regexp.MustCompile(`^-?[\d.]+ -[\d.]+$`), nil, "a range (write it as 20..25)"},
	}
})

// checkInferredKind returns an error if the values of a column with no declared kind have
// another plausible reading than the kind that they parse as.
func (c *column) checkInferredKind() error {
	alternatives, index := c.findAlternatives()
	if alternatives == nil {
		return nil
	}
	inferred := []Interpretation{{Description: c.values[index].describe(), Kind: c.kind}}
	return c.wrapError(c.entries[index], &AmbiguousValueError{c.name, append(inferred, alternatives...)})
}

// findAlternatives returns the other interpretations, if any, and the index of an entry that has them.
func (c *column) findAlternatives() (alternatives []Interpretation, index int) {
	if marks := c.entries[0].Marks; c.kind != Number && c.kind != Plane || marks != nil && marks.hasAxes {
		return nil, 0
	}
	for _, l := range getLookalikes() {
		if l.kind == c.kind && (l.fieldNames == nil || l.fieldNames.MatchString(c.name)) &&
			!slices.ContainsFunc(c.entries, func(e entry) bool { return !l.pattern.MatchString(e.Value) }) {
			return []Interpretation{{Description: l.alternative}}, 0
		}
	}
	if c.kind == Number {
		if index := slices.IndexFunc(c.entries, func(e entry) bool { return hasLeadingZero(e.Value) }); index >= 0 {
			return []Interpretation{{Description: "a time (write it as 09:30)"}, {Description: "a code", Kind: Text}}, index
		}
	} else if index := c.findDegrees(); index >= 0 {
		return []Interpretation{{Description: "a latitude and longitude", Kind: Geo}}, index
	}
	return nil, 0
}

// hasLeadingZero recognises 0930, 09.30 and 01234, but not a month or an hour such as 05 or 09-17.
func hasLeadingZero(content string) bool {
	return len(content) > 3 && content[0] == '0' && isDigit(content[1]) && (isDigit(content[2]) || content[2] == '.' && content[3] != '.')
}

// findDegrees returns the index of a location with two or more decimals, if all locations are
// valid as latitude and longitude in either order, and otherwise -1.
func (c *column) findDegrees() int {
	isOutOfRange := func(v value) bool {
		first, second := math.Abs(v.low[0]), math.Abs(v.low[1])
		return min(first, second) > 90 || max(first, second) > 180
	}
	if slices.ContainsFunc(c.values, isOutOfRange) {
		return -1
	}
	hasTwoDecimals := func(x float64) bool { return math.Abs(10*x-math.Round(10*x)) > 1e-9 }
	return slices.IndexFunc(c.values, func(v value) bool { return hasTwoDecimals(v.low[0]) || hasTwoDecimals(v.low[1]) })
}
