package scales

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// MaxGrades is the most grades that a scale may have, unless it is continuous.
const MaxGrades = 1001

// Binary is 0 (not relevant) and 1 (relevant). It also reads yes, no, true,
// false, relevant and not relevant.
var Binary = func() *Scale {
	s := numbers("binary", Ordinal, []float64{0, 1})
	s.byKey = map[string]Grade{
		"no": 0, "n": 0, "false": 0, "not relevant": 0, "non-relevant": 0, "nonrelevant": 0, "irrelevant": 0,
		"yes": 1, "y": 1, "true": 1, "relevant": 1,
	}
	return s
}()

// Continuous takes any number, and AnyNominal any word. They have no grades
// until [Scale.Fit] gives them those of some data.
var (
	Continuous = &Scale{name: "continuous", level: Interval, numeric: true, open: true}
	AnyNominal = &Scale{name: "nominal", level: Nominal, open: true}
)

// Range returns the ordered scale of the whole numbers from low to high.
func Range(low, high int) (*Scale, error) {
	switch {
	case high < low:
		return nil, fmt.Errorf("the scale %d-%d runs backwards: put its least grade first", low, high)
	case uint(high-low) >= MaxGrades:
		return nil, fmt.Errorf("the scale %d-%d has more than %d grades: use continuous", low, high, MaxGrades)
	}
	values := make([]float64, high-low+1)
	for i := range values {
		values[i] = float64(low + i)
	}
	if low < 0 {
		return numbers(fmt.Sprintf("%d..%d", low, high), Ordinal, values), nil
	}
	return numbers(fmt.Sprintf("%d-%d", low, high), Ordinal, values), nil
}

// NewOrdered returns a scale of the given grades, the lowest first. Numbers lie
// at their values, and words at 0, 1, 2 and so on.
func NewOrdered(labels ...string) (*Scale, error) {
	if err := checkLabels(labels); err != nil {
		return nil, err
	}
	if values, ok := allNumbers(labels); ok {
		slices.Sort(values)
		return numberList(values), nil
	}
	s := named(strings.Join(labels, ","), Ordinal, labels)
	for i := range labels {
		s.values = append(s.values, float64(i))
	}
	return s, nil
}

// NewNominal returns a scale of the given grades, with no order among them.
func NewNominal(labels ...string) (*Scale, error) {
	if err := checkLabels(labels); err != nil {
		return nil, err
	}
	return named("nominal:"+strings.Join(labels, ","), Nominal, labels), nil
}

var rangeSpec = lazyregexp.New(`^(-?\d{1,9})\s*(?:-|–|\.\.)\s*(-?\d{1,9})$`)

// Parse returns the scale that spec names: es, five, coverage, binary,
// continuous, nominal, a range (0-3, -2..4), an ordered list (low,mid,high) or
// a list without order (nominal:red,green).
func Parse(spec string) (*Scale, error) {
	spec = strings.TrimSpace(spec)
	switch strings.ToLower(spec) {
	case "es", "e/s":
		return ES, nil
	case "five":
		return Five, nil
	case "coverage":
		return Coverage, nil
	case "binary":
		return Binary, nil
	case "continuous":
		return Continuous, nil
	case "nominal":
		return AnyNominal, nil
	}
	if m := rangeSpec.FindStringSubmatch(spec); m != nil {
		low, _ := strconv.Atoi(m[1]) // the pattern admits only small whole numbers
		high, _ := strconv.Atoi(m[2])
		return Range(low, high)
	}
	list, nominal := strings.CutPrefix(spec, "nominal:")
	labels := strings.Split(list, ",")
	for i := range labels {
		labels[i] = strings.TrimSpace(labels[i])
	}
	switch {
	case len(labels) < 2:
		return nil, fmt.Errorf("unknown scale %s: use es, five, coverage, binary, continuous, nominal, a range such as 0-3, or a list such as low,mid,high", words.Quote(spec))
	case nominal:
		return NewNominal(labels...)
	}
	return NewOrdered(labels...)
}

// Fit returns [Continuous] with the numbers among labels as its grades, or
// [AnyNominal] with all of them. Any other scale has its grades already, and is
// returned as it is.
func (s *Scale) Fit(labels []string) (*Scale, error) {
	if !s.open {
		return s, nil
	}
	if s.numeric {
		var values []float64
		for _, label := range labels {
			if value, ok := ParseGradeValue(label); ok {
				values = append(values, value)
			}
		}
		slices.Sort(values)
		return numbers(s.name, Interval, slices.Compact(values)), nil
	}
	var distinct []string
	seen := map[string]bool{}
	for _, label := range labels {
		if key := foldLabel(label); !seen[key] {
			seen[key] = true
			distinct = append(distinct, label)
		}
	}
	if len(distinct) > MaxGrades {
		return nil, fmt.Errorf("the grades take %s, past the limit of %d: is the right column read as the grade?", words.Count(len(distinct), "different value"), MaxGrades)
	}
	slices.SortFunc(distinct, func(a, b string) int { return words.Compare(foldLabel(a), foldLabel(b)) })
	return named(s.name, Nominal, distinct), nil
}

func numbers(name string, level Level, ascending []float64) *Scale {
	s := &Scale{name: name, level: level, numeric: true, values: ascending, labels: make([]string, len(ascending))}
	for i, value := range ascending {
		s.labels[i] = formatNumber(value)
	}
	return s
}

// numberList returns the ordered scale of just these numbers.
func numberList(ascending []float64) *Scale {
	s := numbers("", Ordinal, ascending)
	s.name = strings.Join(s.labels, ",")
	return s
}

func named(name string, level Level, labels []string) *Scale {
	s := &Scale{name: name, level: level, labels: slices.Clone(labels), byKey: make(map[string]Grade, len(labels))}
	for g, label := range labels {
		s.byKey[foldLabel(label)] = Grade(g)
	}
	return s
}

func allNumbers(labels []string) ([]float64, bool) {
	values := make([]float64, len(labels))
	for i, label := range labels {
		var ok bool
		if values[i], ok = Number(label); !ok {
			return nil, false
		}
	}
	return values, true
}

func checkLabels(labels []string) error {
	if len(labels) == 0 || len(labels) > MaxGrades {
		return fmt.Errorf("a scale has 1 to %d grades, not %d", MaxGrades, len(labels))
	}
	seen := map[string]bool{}
	for _, label := range labels {
		key := foldLabel(label)
		switch {
		case key == "":
			return fmt.Errorf("the scale %s has an empty grade", words.Quote(strings.Join(labels, ",")))
		case seen[key]:
			return fmt.Errorf("the scale lists the grade %s twice", words.Quote(label))
		}
		seen[key] = true
	}
	return nil
}
