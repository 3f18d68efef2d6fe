package scales

import (
	"fmt"

	"github.com/xrel/xrel/internal/words"
)

// Cuts returns the scale's mappings to [Binary]. An ordered scale has one for
// each grade but the lowest, named after it: "2" is grade 2 and up against the
// rest. INEX's scales have "relevant" and "exact". Other nominal scales and
// continuous ones have none.
func (s *Scale) Cuts() []Mapping {
	if s.family != otherFamily {
		return []Mapping{s.cut("relevant", s.Relevant), s.exactCut("exact")}
	}
	var cuts []Mapping
	for at := Grade(1); s.level == Ordinal && s.Has(at); at++ {
		cuts = append(cuts, s.cut(s.labels[at], func(g Grade) bool { return g >= at }))
	}
	return cuts
}

func (s *Scale) cut(name string, above func(Grade) bool) Mapping {
	return newMapping(name, s, Binary, func(g Grade) Grade {
		if above(g) {
			return 1
		}
		return 0
	})
}

func (s *Scale) exactCut(name string) Mapping {
	best := s.Descending()[0]
	return s.cut(name, func(g Grade) bool { return g == best })
}

func (s *Scale) toBinary() (Mapping, error) {
	switch {
	case s.family == otherFamily && !s.Ordered():
		return s.relabel("binary")
	case s.Len() > 1 && s.Relevant(0) && s.level == Ordinal:
		return Mapping{}, s.cannotMap("binary", "it has no grade 0; say where relevance starts with cut=GRADE")
	}
	return s.cut("binary", s.Relevant), nil
}

func (s *Scale) cutAt(label string) (Mapping, error) {
	for _, cut := range s.Cuts() {
		if s.family != otherFamily && cut.Name == label {
			return cut, nil
		}
	}
	name := "cut=" + label
	if !s.DefinesRelevance() {
		return Mapping{}, ErrUnorderedGrades.Errorf("%w", s.cannotMap(name, "its grades have no order"))
	}
	if !s.Ordered() {
		return Mapping{}, s.cannotMap(name, "its grades have no order; try binary or exact")
	}
	threshold, ok := Number(label)
	if !s.numeric {
		var at Grade
		at, ok = s.Grade(label)
		threshold = s.Value(at)
	}
	if !ok {
		return Mapping{}, s.cannotMap(name, fmt.Sprintf("%s is not one of its grades", words.Quote(label)))
	}
	return s.cut(name, func(g Grade) bool { return s.values[g] >= threshold }), nil
}
