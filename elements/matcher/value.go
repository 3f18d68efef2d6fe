package matcher

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Kind is the kind of a field's values. The zero Kind leaves it to their spelling.
type Kind uint8

// The kinds. All but Text may be ranges.
const (
	// Number is 24, or a range such as 0-9 or -5..5.
	Number Kind = iota + 1
	// Time is 14:30, 2026-05-01 or 2026-05-01T14:30+01:00, counted in minutes.
	Time
	// Plane is a place with two or three coordinates, such as 3, 4.
	Plane
	// Geo is latitude, longitude and perhaps a height, with distances in metres.
	Geo
	// Text is scored by a weighting model.
	Text
)

// String returns the word for the kind that [ParseKinds] reads.
func (k Kind) String() string { return [...]string{"", "number", "time", "plane", "geo", "text"}[k] }

// parseKind reads number, time, plane, geo or text.
func parseKind(word string) (Kind, bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	for k := Number; k <= Text; k++ {
		if word == k.String() {
			return k, true
		}
	}
	return Geo, word == "latlon" || word == "latlong" || word == "wgs84"
}

// point has up to three coordinates.
type point [3]float64

// value is a box: in each dimension, a range or one number.
type value struct {
	low, high point
	kind      Kind
	dims      uint8
	// A time counts minutes as its own clock shows them: from 1970 if it is dated, else
	// from midnight. zone is the clock's minutes ahead of UTC.
	dated, zoned bool
	// isDays is for a date, or a range of dates, with no time of day.
	isDays bool
	zone   int16
}

func (v *value) middle() point {
	return point{(v.low[0] + v.high[0]) / 2, (v.low[1] + v.high[1]) / 2, (v.low[2] + v.high[2]) / 2}
}

func (v *value) describe() string {
	if v.kind == Plane {
		return fmt.Sprintf("a place with %d coordinates", v.dims)
	}
	return [...]string{Number: "a number", Time: "a time", Geo: "a latitude and longitude", Text: "text"}[v.kind]
}

// String spells the value so that it can be read again.
func (v *value) String() string {
	parts := make([]string, v.dims)
	spell := func(x float64) string {
		if v.kind == Time {
			return v.spellTime(x)
		}
		return strconv.FormatFloat(x, 'g', 12, 64)
	}
	for i := range parts {
		if parts[i] = spell(v.low[i]); v.high[i] != v.low[i] {
			parts[i] += ".." + spell(v.high[i])
		}
	}
	return strings.Join(parts, ", ")
}

// maxMagnitude keeps every distance finite.
const maxMagnitude = 1e100

var errNoValue = errors.New("is not a number, range, time or place")

// parseValue reads anything but text.
func parseValue(text string) (value, error) {
	if strings.Contains(text, "−") {
		text = strings.ReplaceAll(text, "−", "-")
	}
	if v, ok := parseTime(text); ok {
		return resolveMeridiem(text, v)
	}
	text, isGeo := strings.CutPrefix(text, "geo:")
	if last := len(text) - 1; last > 0 && (text[0] == '(' && text[last] == ')') {
		text = strings.TrimSpace(text[1:last])
	}
	v, compass := value{kind: Number}, ""
	for text != "" || v.dims == 0 {
		low, high, rest, ok := cutRange(text)
		if !ok || v.dims == 3 {
			return value{}, errNoValue
		}
		if letter := strings.TrimLeft(rest, "° "); letter != "" && strings.IndexByte("NSEW", letter[0]) >= 0 && low >= 0 {
			if compass, rest = compass+letter[:1], letter[1:]; letter[0] == 'S' || letter[0] == 'W' {
				low, high = -high, -low
			}
		}
		v.low[v.dims], v.high[v.dims] = low, high
		v.dims++
		text = strings.TrimSpace(rest)
		if text != "" && (text[0] == ',' || text[0] == ';') && len(text) > 1 {
			text = strings.TrimSpace(text[1:])
		} else if text != "" && text == rest {
			return value{}, errNoValue
		}
	}
	switch compass {
	case "EN", "ES", "WN", "WS":
		v.low[0], v.low[1], v.high[0], v.high[1] = v.low[1], v.low[0], v.high[1], v.high[0]
		fallthrough
	case "NE", "SE", "NW", "SW":
		isGeo = true
	case "":
	default:
		return value{}, errNoValue
	}
	switch {
	case isGeo && v.dims == 1:
		return value{}, errNoValue
	case isGeo:
		v.kind = Geo
	case v.dims > 1:
		v.kind = Plane
	}
	return v, v.check()
}

func (v *value) check() error {
	for i := range v.dims {
		if v.low[i] > v.high[i] {
			return errors.New("is a range that ends before it starts")
		} else if v.low[i] < -maxMagnitude || v.high[i] > maxMagnitude {
			return fmt.Errorf("is larger than the limit of %g", maxMagnitude)
		}
	}
	if v.kind == Geo && (v.low[0] < -90 || v.high[0] > 90 || v.low[1] < -180 || v.high[1] > 180) {
		return errors.New("is not a latitude from -90 to 90 and then a longitude from -180 to 180")
	}
	return nil
}

// cutRange cuts a number or a range off the front. "3 -4" is two numbers, and "3-4" and
// "3 - 4" are a range.
func cutRange(text string) (low, high float64, rest string, ok bool) {
	if low, rest, ok = cutNumber(text); !ok || rest == "" {
		return low, low, rest, ok
	}
	after, isRange := cutDash(rest)
	if signed := strings.TrimLeft(rest, " "); isRange && !(signed != rest && signed[0] == '-' && after == signed[1:]) {
		high, rest, ok = cutNumber(after)
		return low, high, rest, ok
	}
	return low, low, rest, true
}

// cutDash cuts off what stands between the ends of a range.
func cutDash(text string) (rest string, ok bool) {
	text = strings.TrimLeft(text, " ")
	for _, dash := range [...]string{"-", "..", "–", "—", "to"} {
		if rest, ok = strings.CutPrefix(text, dash); ok {
			return strings.TrimLeft(rest, " "), true
		}
	}
	return text, false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

func skipSign(text string, at int) int {
	if at < len(text) && (text[at] == '-' || text[at] == '+') {
		return at + 1
	}
	return at
}

func cutNumber(text string) (number float64, rest string, ok bool) {
	start := skipSign(text, 0)
	end := skipDigits(text, start)
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		end = skipDigits(text, end+1)
	}
	if end == start {
		return 0, text, false
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if digits := skipSign(text, end+1); skipDigits(text, digits) > digits {
			end = skipDigits(text, digits)
		}
	}
	number, _ = strconv.ParseFloat(text[:end], 64) // too large a number is an infinity, which callers refuse
	return number, text[end:], true
}

// parseReal reads a weight, a score or a setting.
func parseReal(text string) (float64, bool) {
	number, rest, ok := cutNumber(strings.ReplaceAll(strings.TrimSpace(text), "−", "-"))
	return number, ok && rest == "" && !math.IsInf(number, 0)
}
