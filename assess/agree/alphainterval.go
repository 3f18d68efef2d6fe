package agree

import (
	"github.com/xrel/xrel/scales"
)

// AlphaInterval is Krippendorff's alpha with the interval distance.
const AlphaInterval Name = "alpha_interval"

func init() {
	define(Definition{
		Name: AlphaInterval, Title: "Krippendorff's interval alpha", Label: "Alpha, interval",
		Description: "One less the observed over the expected disagreement, with the squared difference of two grades as their distance.",
		Source:      "Krippendorff (2011).",
		order:       120, tables: amongEveryone | againstReference,
		checkScale: requireOrder,
		newFormula: func(scale *scales.Scale) formula {
			return formula{metric: weightedMetric(scale, true), chance: pooledChance, alpha: true}
		},
	})
}
