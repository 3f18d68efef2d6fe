package scales

import (
	"math"
	"slices"
)

// The quantisations' values, in the order of the scale's grades.
var (
	//                      E0S0 E1S1 E1S2 E1S3 E2S1 E2S2 E2S3 E3S1 E3S2 E3S3
	generalisedES = []float64{0, 0.25, 0.25, 0.5, 0.5, 0.5, 0.75, 0.75, 0.75, 1}
	sogES         = []float64{0, 0.1, 0.25, 0.75, 0.1, 0.5, 0.9, 0.25, 0.75, 1}
	//                            0N 1S    1L    1E   2S   2L   2E    3S    3L    3E
	generalisedCoverage = []float64{0, 0.25, 0.25, 0.5, 0.5, 0.5, 0.75, 0.75, 0.75, 1}
)

// quantise maps grades to degrees of relevance from 0 to 1. A five-point grade
// gets the mean over its E/S points.
func (s *Scale) quantise(name string) (Mapping, error) {
	table := generalisedES
	if name == "sog" {
		table = sogES
	}
	var values []float64
	switch {
	case s.family == coverageFamily && name == "generalised":
		values = generalisedCoverage
	case s.family == esFamily || s.family == fiveFamily:
		for g := range Grade(s.Len()) {
			points, sum := s.Points(g), 0.0
			for _, point := range points {
				sum += table[point]
			}
			// Rounding keeps 0.2375 from being spelled 0.23750000000000002.
			values = append(values, math.Round(sum/float64(len(points))*1e6)/1e6)
		}
	default:
		return Mapping{}, s.cannotMap(name, "that quantisation is not defined for it")
	}
	to := numberList(slices.Compact(slices.Sorted(slices.Values(values))))
	return newMapping(name, s, to, func(g Grade) Grade {
		image, _ := to.find(values[g])
		return image
	}), nil
}
