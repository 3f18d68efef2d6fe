package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// digitSeparators may stand between the digits of one number.
const digitSeparators = ".,'’ \u00a0\u202f\u2009"

// NormalizeNumber rewrites digits with separators, such as 1.234,5 or 1 234.5, with a
// decimal point and no thousands separators. decimalSeparator is '.' or ','. It reports
// false if the separators are not valid for one number.
func NormalizeNumber(digits string, decimalSeparator byte) (string, bool) {
	integer, fraction, hasFraction := strings.Cut(digits, string(decimalSeparator))
	if strings.ContainsAny(fraction, digitSeparators) {
		return "", false
	}
	if index := strings.IndexAny(integer, digitSeparators); index >= 0 {
		separator := string([]rune(integer[index:])[0])
		groups := strings.Split(integer, separator)
		if !areThousandsGroups(groups, separator == ",") {
			return "", false
		}
		integer = strings.Join(groups, "")
	}
	if hasFraction {
		return integer + "." + fraction, true
	}
	return integer, true
}

// areThousandsGroups accepts 1 234 567 and, if allowLakh is set, India's 12 34 567.
func areThousandsGroups(groups []string, allowLakh bool) bool {
	first, inner, last := groups[0], groups[1:len(groups)-1], groups[len(groups)-1]
	if len(first) < 1 || len(first) > 3 || first[0] == '0' || len(last) != 3 || strings.ContainsAny(strings.Join(groups, ""), digitSeparators) {
		return false
	}
	haveLength := func(length int) bool {
		return !slices.ContainsFunc(inner, func(group string) bool { return len(group) != length })
	}
	return haveLength(3) || allowLakh && len(first) < 3 && haveLength(2)
}

// separatedDigits matches digits with separators. A space counts only before a group of three.
var separatedDigits = lazyregexp.New(`\d+(?:[.,]\d+|['’ \x{a0}\x{202f}\x{2009}]\d{3}\b)*`)

// NormalizeNumbers applies [NormalizeNumber] to each number in content.
func NormalizeNumbers(content string, decimalSeparator byte) (normalized string, ok bool) {
	ok = true
	normalized = separatedDigits.ReplaceAllStringFunc(content, func(digits string) string {
		number, isValid := NormalizeNumber(digits, decimalSeparator)
		ok = ok && isValid
		return number
	})
	return normalized, ok
}

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var (
	firstDigits = lazyregexp.New(`(\B[-−])?(` + separatedDigits.String() + `)`)
	plainNumber = lazyregexp.New(`^\d+(?:\.\d+)?`)
	// dateWithYearLast matches 12 March 2005, March 12, 2005, 12/03/2005 and 03/2005.
	dateWithYearLast = lazyregexp.New(`(?i)^\D*(?:\d\d?[/.-]\d\d?[/.-]|\d\d?/|\d\d?(?:st|nd|rd|th|\.)?[ -]` + monthName + `,?[ -]|` + monthName + ` \d\d?(?:st|nd|rd|th)?, )([12]\d{3})\b`)
)

// FindNumber returns the readings of the first number in content: none, one, or two if a
// comma may separate decimals or thousands, as in 1,200. A date's number is its year.
func FindNumber(content string) (readings []float64) {
	if number, err := strconv.Atoi(content); err == nil {
		return []float64{float64(number)}
	}
	if date := dateWithYearLast.FindStringSubmatch(content); date != nil {
		content = date[1]
	}
	match := firstDigits.FindStringSubmatch(content)
	if match == nil {
		return nil
	}
	sign, digits := 1.0, match[2]
	if match[1] != "" {
		sign = -1
	}
	appendReading := func(number string) {
		value, _ := strconv.ParseFloat(number, 64) // an overflow is an infinity, which still compares
		readings = append(readings, sign*value)
	}
	if number, ok := NormalizeNumber(digits, '.'); ok {
		appendReading(number)
	}
	if number, ok := NormalizeNumber(digits, ','); ok && (readings == nil || strings.Contains(digits, ",")) {
		appendReading(number)
	}
	if readings == nil {
		appendReading(plainNumber.FindString(digits)) // a list or a version, such as 1,2,3 or 1.2.3
	}
	return readings
}

// AmbiguousNumberError is a value whose readings give a comparison different results.
type AmbiguousNumberError struct {
	Value    string
	Readings [2]float64
}

func (e *AmbiguousNumberError) Error() string {
	format := func(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
	return "the number in " + words.Quote(e.Value) + " is " + format(e.Readings[0]) + " or " + format(e.Readings[1]) +
		", and the comparison depends on which: write it with a decimal point and no thousands separator"
}

// MatchNumber reports whether the first number in content satisfies predicate. It returns an
// [*AmbiguousNumberError] if that depends on the reading.
func MatchNumber(content string, predicate func(float64) bool) (bool, error) {
	readings := FindNumber(content)
	if len(readings) == 2 && predicate(readings[0]) != predicate(readings[1]) {
		return false, &AmbiguousNumberError{content, [2]float64(readings)}
	}
	return len(readings) > 0 && predicate(readings[0]), nil
}
