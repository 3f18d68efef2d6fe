package matcher

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/words"
)

// DecimalSeparator is the character before the decimals of the values of fields. The zero
// value infers it for each field.
type DecimalSeparator string

// The decimal separators.
const (
	DecimalPoint DecimalSeparator = "point"
	DecimalComma DecimalSeparator = "comma"
)

// notation is a convention for the separators between digits.
type notation uint8

const (
	// plainNotation has a decimal point. Commas and spaces separate coordinates.
	plainNotation notation = iota
	// thousandsNotation has a decimal point and thousands separators: 1,234.5.
	thousandsNotation
	// commaNotation has a decimal comma and optional thousands separators: 1.234,5.
	commaNotation
)

// getNotations returns the notations that have the separator.
func (d DecimalSeparator) getNotations() []notation {
	switch d {
	case DecimalPoint:
		return []notation{plainNotation, thousandsNotation}
	case DecimalComma:
		return []notation{commaNotation}
	}
	return []notation{plainNotation, thousandsNotation, commaNotation}
}

func (n notation) parseValue(content string) (value, error) {
	ok := true
	switch n {
	case thousandsNotation:
		content, ok = text.NormalizeNumbers(content, '.')
	case commaNotation:
		content, ok = text.NormalizeNumbers(content, ',')
	}
	if !ok {
		return value{}, errNoValue
	}
	return parseValue(content)
}

// hasDigitSeparator reports whether the notations may read content differently: whether it has
// a comma between digits, a space or an apostrophe before a group of three, or two points in a number.
// A single point is a decimal point unless other values of the field contradict that.
func hasDigitSeparator(content string) bool {
	pointCount := 0
	for offset, r := range content {
		if r >= '0' && r <= '9' {
			continue
		}
		next := offset + utf8.RuneLen(r)
		isBetweenDigits := offset > 0 && isDigit(content[offset-1]) && next < len(content) && isDigit(content[next])
		if pointCount++; r != '.' || !isBetweenDigits {
			pointCount = 0
		}
		if pointCount > 1 || isBetweenDigits && (r == ',' || skipDigits(content, next) == next+3 && strings.ContainsRune("'’ \u00a0\u202f\u2009", r)) {
			return true
		}
	}
	return false
}

// AmbiguousValueError is a value that has more than one interpretation.
type AmbiguousValueError struct {
	Field           string
	Interpretations []Interpretation
}

// Interpretation is one meaning of an ambiguous value.
type Interpretation struct {
	Description string
	// Kind and DecimalSeparator are the settings that select it. Each is zero if it is not
	// needed; if both are, the value must be written in another way.
	Kind             Kind
	DecimalSeparator DecimalSeparator
}

func (e *AmbiguousValueError) Error() string {
	var descriptions []string
	for _, interpretation := range e.Interpretations {
		descriptions = append(descriptions, interpretation.Description)
	}
	return "is ambiguous: it may be " + strings.Join(descriptions, ", or ")
}

// newAmbiguousValueError lists the interpretations of content in several notations.
func newAmbiguousValueError(field, content string, notations []notation) error {
	values := make([]value, len(notations))
	for i, n := range notations {
		values[i], _ = n.parseValue(content)
	}
	err := &AmbiguousValueError{Field: field}
	for i, v := range values {
		if slices.Contains(values[:i], v) {
			continue
		}
		interpretation := Interpretation{Description: v.describe() + ", " + words.Quote(v.String())}
		if slices.ContainsFunc(values, func(other value) bool { return other.kind != v.kind }) {
			interpretation.Kind = v.kind
		}
		if slices.ContainsFunc(values, func(other value) bool { return other.kind == v.kind && other != v }) {
			interpretation.DecimalSeparator = DecimalPoint
			if notations[i] == commaNotation {
				interpretation.DecimalSeparator = DecimalComma
			}
		}
		err.Interpretations = append(err.Interpretations, interpretation)
	}
	return err
}

// findNotations returns the notations in which all contents are values of one kind and number of
// dimensions. The kind must be declaredKind, unless that is 0.
func findNotations(contents []string, declaredKind Kind, candidates []notation) (valid []notation) {
	for _, n := range candidates {
		// Coordinates that are valid as they stand have no thousands separators.
		isPlainLocation := n == thousandsNotation && slices.Contains(valid, plainNotation) && (declaredKind == Plane || declaredKind == Geo)
		if !isPlainLocation && n.fitsAll(contents, declaredKind) {
			valid = append(valid, n)
		}
	}
	return valid
}

func (n notation) fitsAll(contents []string, declaredKind Kind) bool {
	isLocation := func(k Kind) bool { return k == Plane || k == Geo }
	kind, dims, hasGeo, hasMixedDims := declaredKind, uint8(0), declaredKind == Geo, false
	for _, content := range contents {
		v, err := n.parseValue(content)
		if err != nil || kind != 0 && v.kind != kind && !(isLocation(kind) && isLocation(v.kind)) {
			return false
		}
		hasGeo, hasMixedDims = hasGeo || v.kind == Geo, hasMixedDims || dims != 0 && v.dims != dims
		kind, dims = v.kind, v.dims
	}
	return hasGeo || !hasMixedDims
}

// findDisagreement returns the index of the first content that the notations read differently, or -1.
func findDisagreement(contents []string, notations []notation) int {
	if len(notations) < 2 {
		return -1
	}
	return slices.IndexFunc(contents, func(content string) bool {
		first, _ := notations[0].parseValue(content)
		return slices.ContainsFunc(notations[1:], func(n notation) bool {
			other, _ := n.parseValue(content)
			return other != first
		})
	})
}

// inferNotation sets the notation of the column. If none fits all values, it keeps the first
// candidate, whose parse error the caller reports.
func (c *column) inferNotation() error {
	candidates := c.decimalSeparator.getNotations()
	c.notation = candidates[0]
	if !slices.ContainsFunc(c.entries, func(e entry) bool { return hasDigitSeparator(e.Value) }) {
		return nil
	}
	contents := make([]string, len(c.entries))
	for i, e := range c.entries {
		contents[i] = e.Value
	}
	valid := findNotations(contents, c.kind, candidates)
	if index := findDisagreement(contents, valid); index >= 0 {
		return c.wrapError(c.entries[index], newAmbiguousValueError(c.name, contents[index], valid))
	}
	if len(valid) > 0 {
		c.notation, c.hasKnownNotation = valid[0], len(valid) == 1
	}
	return nil
}

// parseContextValue reads a context's value for a field of a kind, which is 0 if unknown. The
// notes' column, which may be nil, decides between the readings of a value such as 1,200.
func parseContextValue(f Field, kind Kind, c *column, separator DecimalSeparator) (value, error) {
	candidates := separator.getNotations()
	if c != nil && c.hasKnownNotation && hasDigitSeparator(f.Value) && c.notation.fitsAll([]string{f.Value}, kind) {
		return c.notation.parseValue(f.Value)
	}
	if kind == 0 || !hasDigitSeparator(f.Value) && (c == nil || c.notation != commaNotation) {
		return candidates[0].parseValue(f.Value)
	}
	valid := findNotations([]string{f.Value}, kind, candidates)
	if c != nil && kind == Plane {
		valid = slices.DeleteFunc(valid, func(n notation) bool {
			v, _ := n.parseValue(f.Value)
			return v.dims != c.dims
		})
	}
	if findDisagreement([]string{f.Value}, valid) >= 0 {
		return value{}, newAmbiguousValueError(f.Name, f.Value, valid)
	}
	return append(valid, candidates[0])[0].parseValue(f.Value)
}
