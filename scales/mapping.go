package scales

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// Mapping turns the grades of one scale into those of another.
type Mapping struct {
	// Name says what the mapping does, such as "five" or "exhaustivity".
	Name     string
	From, To *Scale

	grades []Grade // by grade of From; unmapped where a table leaves one out
}

const unmapped Grade = -1

func newMapping(name string, from, to *Scale, image func(Grade) Grade) Mapping {
	m := Mapping{Name: name, From: from, To: to, grades: make([]Grade, from.Len())}
	for g := range m.grades {
		m.grades[g] = image(Grade(g))
	}
	return m
}

// Map returns what g becomes. ok is false if g is not on the scale From, or if
// the user's table has no row for it.
func (m Mapping) Map(g Grade) (_ Grade, ok bool) {
	if g < 0 || int(g) >= len(m.grades) {
		return unmapped, false
	}
	return m.grades[g], m.grades[g] != unmapped
}

// Identity returns the mapping of the scale onto itself.
func (s *Scale) Identity() Mapping {
	return newMapping(s.name, s, s, func(g Grade) Grade { return g })
}

// Pick says which E/S point stands for a five-point grade that has several.
type Pick uint8

const (
	// PickNone chooses no point: the result is the whole set, such as "E3S1|E3S2".
	PickNone Pick = iota
	// PickLowest takes E1S1 for PA, E3S1 for BA and E1S3 for NA.
	PickLowest
	// PickHighest takes E2S2 for PA, E3S2 for BA and E2S3 for NA.
	PickHighest
)

// To returns the mapping from s to the target, which is one of:
//
//   - five or es, between those two scales;
//   - exhaustivity or specificity (relevance or coverage in 2002);
//   - binary (relevant against not), exact (E3S3, EA or 3E against the rest),
//     or cut=G (grade G and up against the rest);
//   - a quantisation: strict, generalised or sog;
//   - any scale that [Parse] reads and that has all the grades of s.
func (s *Scale) To(target string, pick Pick) (Mapping, error) {
	target = strings.TrimSpace(target)
	name := strings.ToLower(target)
	for _, d := range s.Dimensions() {
		if d.Name == name {
			return d.Mapping, nil
		}
	}
	switch name {
	case "binary", "relevant":
		return s.toBinary()
	case "exact", "strict":
		if !s.DefinesRelevance() {
			return Mapping{}, s.cannotMap(name, "it is defined for es, five and coverage")
		}
		if s.family == otherFamily {
			return Mapping{}, s.cannotMap(name, "it is defined for es, five and coverage; try cut=GRADE")
		}
		return s.exactCut(name), nil
	case "generalised", "generalized", "sog":
		return s.quantise(strings.Replace(name, "z", "s", 1))
	case "five":
		if s.family == esFamily {
			return newMapping(name, s, Five, func(g Grade) Grade { return PointOf(g).Five() }), nil
		}
	case "es", "e/s", "exhaustivity", "specificity":
		if s.family == fiveFamily {
			return s.fiveToES(name, pick)
		} else if name == "specificity" && s.level == Interval && s.Value(0) >= 0 && s.Value(Grade(s.Len()-1)) <= 1 {
			// The share of an element that is highlighted, in thirds.
			return newMapping(name, s, ES.Dimensions()[1].Mapping.To, func(g Grade) Grade { return Grade(math.Ceil(3*s.Value(g) - 1e-9)) }), nil
		} else if name == "exhaustivity" || name == "specificity" {
			return Mapping{}, s.cannotMap(name, "only es and five have that dimension")
		}
	}
	if at, ok := strings.CutPrefix(name, "cut="); ok {
		return s.cutAt(at)
	}
	return s.relabel(target)
}

func (s *Scale) cannotMap(target, why string) error {
	return fmt.Errorf("cannot map the scale %s to %s: %s", s, target, why)
}

func (s *Scale) fiveToES(target string, pick Pick) (Mapping, error) {
	toES := target == "es" || target == "e/s"
	if pick == PickNone {
		if toES {
			return newMapping("es", s, fiveAsPoints, func(g Grade) Grade { return g }), nil
		}
		return Mapping{}, ErrPickRequired.Errorf("%w", s.cannotMap(target, "a five-point grade stands for several E/S points"))
	}
	onward := ES.Identity()
	if !toES {
		onward, _ = ES.To(target, PickNone) // a dimension of E/S
	}
	return newMapping(onward.Name, s, onward.To, func(g Grade) Grade {
		points := s.Points(g)
		if pick == PickLowest {
			return onward.grades[points[0]]
		}
		return onward.grades[points[len(points)-1]]
	}), nil
}

// relabel moves the grades, by their spelling, onto a scale that has them all.
func (s *Scale) relabel(target string) (Mapping, error) {
	to, err := Parse(target)
	if err != nil {
		return Mapping{}, fmt.Errorf("unknown target scale %s: use five, es, exhaustivity, specificity, binary, exact, cut=GRADE, strict, generalised or sog", words.Quote(target))
	}
	if to, err = to.Fit(s.labels); err != nil {
		return Mapping{}, err
	}
	m := Mapping{Name: to.name, From: s, To: to}
	for _, label := range s.labels {
		g, ok := to.Grade(label)
		if !ok {
			return Mapping{}, ErrMissingGrade.Errorf("%w", s.cannotMap(to.name, "it has no grade "+label))
		}
		m.grades = append(m.grades, g)
	}
	return m, nil
}

// Rule is a row of the user's own mapping: the grade From becomes To.
type Rule struct{ From, To string }

// RuleError is a fault in one of the rules given to [Scale.Table].
type RuleError struct {
	Index int // of the rule, from 0
	Cause string
}

func (e *RuleError) Error() string { return e.Cause }

// Table returns the user's own mapping. If to is nil, the target scale is made
// of the grades that the rules produce: in order if they are numbers, or if s is
// ordered and the rules only merge neighbours.
func (s *Scale) Table(rules []Rule, to *Scale) (Mapping, error) {
	targets := make([]string, s.Len())
	ruleOf := make([]int, s.Len())
	for i, rule := range rules {
		g, ok := s.Grade(rule.From)
		switch {
		case !ok && s.family != otherFamily:
			return Mapping{}, &RuleError{i, fmt.Sprintf("%s is not a grade of the scale %s", words.Quote(rule.From), s)}
		case !ok:
			continue // a scale taken from the data may lack grades that the table knows
		case rule.To == "":
			return Mapping{}, &RuleError{i, fmt.Sprintf("%s maps to nothing", rule.From)}
		case targets[g] != "" && foldLabel(targets[g]) != foldLabel(rule.To):
			return Mapping{}, &RuleError{i, fmt.Sprintf("%s maps to both %s and %s", rule.From, targets[g], rule.To)}
		}
		targets[g], ruleOf[g] = rule.To, i
	}
	used := slices.DeleteFunc(slices.Clone(targets), func(t string) bool { return t == "" })
	if len(used) == 0 {
		return Mapping{}, fmt.Errorf("the mapping names no grade of the scale %s", s)
	}
	to, err := cmp.Or(to, s.targetScale(used)).Fit(used)
	if err != nil {
		return Mapping{}, err
	}
	m := newMapping("own mapping", s, to, func(Grade) Grade { return unmapped })
	for g, target := range targets {
		if image, ok := to.Grade(target); ok {
			m.grades[g] = image
		} else if target != "" {
			return Mapping{}, &RuleError{ruleOf[g], fmt.Sprintf("%s is not a grade of the scale %s", words.Quote(target), to)}
		}
	}
	return m, nil
}

// targetScale makes a scale of targets, which are in the order of s.
func (s *Scale) targetScale(targets []string) *Scale {
	if values, ok := allNumbers(targets); ok {
		slices.Sort(values)
		return numberList(slices.Compact(values))
	}
	if inex := inexScaleOf(targets); inex != nil {
		return inex
	}
	runs := slices.CompactFunc(slices.Clone(targets), func(a, b string) bool { return foldLabel(a) == foldLabel(b) })
	if ordered, err := NewOrdered(runs...); err == nil && s.Ordered() {
		return ordered
	}
	return AnyNominal
}
