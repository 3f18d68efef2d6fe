package agree

import (
	"github.com/xrel/xrel/scales"
)

// KappaLinear is Cohen's kappa with the distances of [scales.Scale.Linear].
const KappaLinear Name = "kappa_linear"

func init() {
	define(Definition{
		Name: KappaLinear, Title: "Cohen's linear kappa",
		Description: "Cohen's kappa, with each disagreement weighted by its distance.",
		Source:      "Cohen (1968).",
		order:       30, tables: againstReference,
		checkScale: requireDistances,
		newFormula: func(scale *scales.Scale) formula {
			return formula{metric: weightedMetric(scale, false), chance: sidedChance}
		},
	})
}
