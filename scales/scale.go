// Package scales defines relevance scales, the distances between their grades,
// and mappings from one scale to another.
//
// A scale is a declared set of grades. Statistics take the grades from the
// scale, so a grade that nobody used keeps its place.
package scales

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Grade is a place on a [Scale], from 0 to one less than its Len.
type Grade int32

// Level says what the distance between two grades means.
type Level uint8

const (
	// Nominal grades are the same or different.
	Nominal Level = iota
	// Ordinal grades lie in order on a line, each at its [Scale.Value].
	Ordinal
	// Interval grades are measurements: any number may occur.
	Interval
	// Grid grades are the E/S points, which lie on a plane.
	Grid
)

// Scale is a set of grades. It is immutable.
type Scale struct {
	name    string
	level   Level
	family  family
	labels  []string
	values  []float64 // on a line only; ascending
	numeric bool      // the labels state the values
	open    bool      // the grades come from the data; see Fit
	byKey   map[string]Grade
}

// family marks the scales whose grades have a meaning beyond their order.
type family uint8

const (
	otherFamily family = iota
	esFamily
	fiveFamily
	coverageFamily
)

// String returns the scale as [Parse] reads it, such as "es" or "0-3".
func (s *Scale) String() string { return s.name }

// Level returns the scale's level of measurement.
func (s *Scale) Level() Level { return s.level }

// Ordered reports whether the grades lie on a line.
func (s *Scale) Ordered() bool { return s.level == Ordinal || s.level == Interval }

// Numeric reports whether the grades are written as numbers, or as labels with a number.
func (s *Scale) Numeric() bool { return s.numeric }

// Len returns the number of grades.
func (s *Scale) Len() int { return len(s.labels) }

// Label returns the standard spelling of g, or "" if g is not on the scale.
func (s *Scale) Label(g Grade) string {
	if !s.Has(g) {
		return ""
	}
	return s.labels[g]
}

// Labels returns the spellings of all grades, in the scale's order.
func (s *Scale) Labels() []string { return slices.Clone(s.labels) }

// Has reports whether g is a grade of the scale.
func (s *Scale) Has(g Grade) bool { return g >= 0 && int(g) < len(s.labels) }

// Value returns where g lies on an ordered scale: its number or, for words, its
// place from 0. It is 0 on a scale without order.
func (s *Scale) Value(g Grade) float64 {
	if !s.Ordered() || !s.Has(g) {
		return 0
	}
	return s.values[g]
}

// Relevant reports whether g means relevant to some degree: above 0 on an
// ordered scale, and anything but E0S0, NR and 0N on INEX's. Every grade of the
// user's own nominal scale counts as relevant.
func (s *Scale) Relevant(g Grade) bool {
	switch {
	case !s.Has(g):
		return false
	case s.Ordered():
		return s.values[g] > 0
	}
	return s.family == otherFamily || g != 0
}

// DefinesRelevance reports whether the scale says which grades are more relevant than
// others. A user's nominal scale does not: the order of its grades means nothing.
func (s *Scale) DefinesRelevance() bool { return s.Ordered() || s.family != otherFamily }

// NotRelevant returns the grade that means not relevant, if there is one.
func (s *Scale) NotRelevant() (Grade, bool) {
	if s.Ordered() {
		return s.find(0)
	}
	return 0, s.family != otherFamily
}

// Grade returns the grade that text spells. Letter case and spacing do not
// matter, nor does the form of a number (3, 3.0, 3,0).
func (s *Scale) Grade(text string) (Grade, bool) {
	if s.numeric {
		if value, ok := ParseGradeValue(text); ok {
			return s.find(value)
		}
	}
	if s.family == otherFamily {
		g, ok := s.byKey[foldLabel(text)]
		return g, ok
	}
	if g, ok := s.byKey[squeeze(text)]; ok || s.family != fiveFamily {
		return g, ok
	}
	return fiveOfPoints(text)
}

// Clamp returns the end of a numeric scale that the number text lies beyond.
func (s *Scale) Clamp(text string) (Grade, bool) {
	value, ok := ParseGradeValue(text)
	if !ok || !s.numeric || len(s.values) == 0 {
		return 0, false
	}
	if last := len(s.values) - 1; value > s.values[last] {
		return Grade(last), true
	}
	return 0, value < s.values[0]
}

func (s *Scale) find(value float64) (Grade, bool) {
	i, ok := slices.BinarySearch(s.values, value)
	return Grade(i), ok
}

// Descending returns the grades as tables list them: the most relevant first,
// or in their own order where the scale has no best grade.
func (s *Scale) Descending() []Grade {
	grades := make([]Grade, s.Len())
	for i := range grades {
		grades[i] = Grade(i)
	}
	switch {
	case s.family == fiveFamily:
		return []Grade{EA, BA, NA, PA, NR}
	case s.Ordered() || s.family != otherFamily:
		slices.Reverse(grades)
	}
	return grades
}

// Number reads a finite decimal number, written with a point or a comma.
func Number(text string) (float64, bool) {
	text = strings.Replace(strings.TrimSpace(text), "−", "-", 1)
	if text == "" || strings.Trim(text, "0123456789+-.,eE") != "" || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || math.IsInf(value, 0) {
		return 0, false
	}
	return value + 0, true // adding 0 turns -0 into 0
}

func formatNumber(value float64) string {
	if size := math.Abs(value); size >= 1e21 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// foldLabel makes the spellings of one of the user's own grades meet.
func foldLabel(text string) string {
	if value, ok := Number(text); ok {
		return formatNumber(value)
	}
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// squeeze makes the spellings of one of INEX's grades meet: "e3 / s3" is "e3s3".
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \u00a0\t/-_,;:=()", r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
