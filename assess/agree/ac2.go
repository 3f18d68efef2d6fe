package agree

import (
	"cmp"

	"github.com/xrel/xrel/scales"
)

// AC2 is [AC1] with the distances of [scales.Scale.Quadratic].
const AC2 Name = "ac2"

func init() {
	define(Definition{
		Name: AC2, Title: "Gwet's AC2",
		Description: "Gwet's AC1, with each disagreement weighted by its squared distance.",
		Source:      "Gwet (2014).",
		order:       80, tables: amongEveryone | againstReference,
		checkScale: func(scale *scales.Scale) string { return cmp.Or(requireDistances(scale), requireCategories(scale)) },
		newFormula: func(scale *scales.Scale) formula {
			return formula{metric: weightedMetric(scale, true), chance: gwetChance}
		},
	})
}
