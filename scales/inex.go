package scales

import (
	"fmt"
	"strings"
)

// ES is INEX's ten-point scale of exhaustivity and specificity (2003 and 2004):
// E0S0, and E1 to E3 by S1 to S3.
var ES = newINEX("es", Grid, esFamily,
	[]string{"E0S0", "E1S1", "E1S2", "E1S3", "E2S1", "E2S2", "E2S3", "E3S1", "E3S2", "E3S3"}, nil)

// Five is the five-point scale of Pehcevski, Thom and Vercoustre (2005). It also
// reads their full names, and any set of E/S points within one of its grades,
// such as "E3S1|E3S2".
var Five = newINEX("five", Nominal, fiveFamily, []string{"NR", "PA", "EA", "BA", "NA"}, fiveNames)

// The grades of [Five].
const (
	NR Grade = iota // not relevant
	PA              // partial answer
	EA              // exact answer
	BA              // broad answer
	NA              // narrow answer
)

var fiveNames = map[string]Grade{
	"nr": NR, "notrelevant": NR, "nonrelevant": NR,
	"pa": PA, "partialanswer": PA,
	"ea": EA, "exactanswer": EA,
	"ba": BA, "broadanswer": BA,
	"na": NA, "narrowanswer": NA,
}

// fiveAsPoints is Five spelled in E/S points: all that is known of a five-point
// grade on the E/S scale.
var fiveAsPoints = newINEX("five", Nominal, fiveFamily,
	[]string{"E0S0", "E1S1|E1S2|E2S1|E2S2", "E3S3", "E3S1|E3S2", "E1S3|E2S3"}, fiveNames)

// Coverage is INEX 2002's scale: relevance from 0 to 3, with coverage N (none),
// S (too small), L (too large) or E (exact).
var Coverage = newINEX("coverage", Nominal, coverageFamily,
	[]string{"0N", "1S", "1L", "1E", "2S", "2L", "2E", "3S", "3L", "3E"}, nil)

func newINEX(name string, level Level, f family, labels []string, aliases map[string]Grade) *Scale {
	s := &Scale{name: name, level: level, family: f, labels: labels, byKey: map[string]Grade{}}
	for g, label := range labels {
		s.byKey[squeeze(label)] = Grade(g)
	}
	for alias, g := range aliases {
		s.byKey[alias] = g
	}
	return s
}

// Point is a point of the E/S scale.
type Point struct{ E, S int }

// PointOf returns the point that is grade g of [ES].
func PointOf(g Grade) Point {
	if g <= 0 {
		return Point{}
	}
	return Point{E: int(g-1)/3 + 1, S: int(g-1)%3 + 1}
}

// Grade returns the point's grade on [ES]. Points such as E0S2 have none.
func (p Point) Grade() (Grade, bool) {
	if p.E < 1 || p.E > 3 || p.S < 1 || p.S > 3 {
		return 0, p == Point{}
	}
	return Grade(3*(p.E-1) + p.S), true
}

// Five returns the five-point grade that the point belongs to.
func (p Point) Five() Grade {
	switch {
	case p.E == 0:
		return NR
	case p.E == 3 && p.S == 3:
		return EA
	case p.E == 3:
		return BA
	case p.S == 3:
		return NA
	}
	return PA
}

func (p Point) String() string { return fmt.Sprintf("E%dS%d", p.E, p.S) }

// Points returns the grades of [ES] that grade g stands for, in ascending
// order: itself on E/S, and up to four on the five-point scale. It is nil on
// other scales.
func (s *Scale) Points(g Grade) []Grade {
	var points []Grade
	for point := range Grade(10) {
		if s.family == esFamily && point == g || s.family == fiveFamily && PointOf(point).Five() == g {
			points = append(points, point)
		}
	}
	return points
}

// fiveOfPoints reads a set of E/S points that all belong to one five-point grade.
func fiveOfPoints(text string) (Grade, bool) {
	five := Grade(-1)
	for part := range strings.SplitSeq(text, "|") {
		point, ok := ES.Grade(part)
		if !ok || five >= 0 && PointOf(point).Five() != five {
			return 0, false
		}
		five = PointOf(point).Five()
	}
	return five, true
}

// Dimension is one of the two questions that a grade of [ES] or [Coverage] answers.
type Dimension struct {
	Name string
	// Letter goes before a grade of the dimension where both are shown: E3, S1.
	Letter string
	// Mapping reduces a grade to this dimension alone.
	Mapping Mapping
}

// Dimensions returns exhaustivity and specificity for [ES], and relevance and
// coverage for [Coverage]. It is nil for other scales.
func (s *Scale) Dimensions() []Dimension {
	// Both scales list their grades in the same three-by-three order.
	first := func(g Grade) Grade { return Grade(PointOf(g).E) }
	second := func(g Grade) Grade { return Grade(PointOf(g).S) }
	switch s.family {
	case esFamily:
		return []Dimension{
			{"exhaustivity", "E", newMapping("exhaustivity", s, zeroToThree, first)},
			{"specificity", "S", newMapping("specificity", s, zeroToThree, second)},
		}
	case coverageFamily:
		return []Dimension{
			{"relevance", "R", newMapping("relevance", s, zeroToThree, first)},
			{"coverage", "C", newMapping("coverage", s, coverageLetters, second)},
		}
	}
	return nil
}

var (
	zeroToThree     = numbers("0-3", Ordinal, []float64{0, 1, 2, 3})
	coverageLetters = named("nominal:N,S,L,E", Nominal, []string{"N", "S", "L", "E"})
)
