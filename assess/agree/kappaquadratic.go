package agree

import (
	"github.com/xrel/xrel/scales"
)

// KappaQuadratic is Cohen's kappa with the distances of [scales.Scale.Quadratic].
const KappaQuadratic Name = "kappa_quadratic"

func init() {
	define(Definition{
		Name: KappaQuadratic, Title: "Cohen's quadratic kappa",
		Description: "Cohen's kappa, with each disagreement weighted by its squared distance.",
		Source:      "Cohen (1968).",
		order:       40, tables: againstReference,
		checkScale: requireDistances,
		newFormula: func(scale *scales.Scale) formula {
			return formula{metric: weightedMetric(scale, true), chance: sidedChance}
		},
	})
}
