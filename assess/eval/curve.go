package eval

import (
	"slices"
	"strconv"
)

// Curve returns the interpolated precision at the recall levels 0, 0.1, … 1 that goes with
// the first suitable measure: iP for passages, and else IPrec with that measure's idea of
// relevance. Each is named after its level. It returns nil if none is suitable.
func Curve(measures []Measure) (curve []Measure) {
	at := slices.IndexFunc(measures, func(m Measure) bool { return m.Family != ForElements && !m.ignoresRelevance && !m.needsEntryPoints })
	for tenths := 0; at >= 0 && tenths <= 10; tenths++ {
		name, level := "IPrec", strconv.FormatFloat(float64(tenths)/10, 'f', 1, 64)
		if measures[at].Family == ForPassages {
			name = "iP"
		}
		m, _ := ParseMeasure(name + "@" + level) // a spelling of our own
		m.Name, m.relevance = level, measures[at].relevance
		curve = append(curve, m)
	}
	return curve
}
