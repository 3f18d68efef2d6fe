package agree

import (
	"github.com/xrel/xrel/scales"
)

// Kappa is Cohen's unweighted kappa.
const Kappa Name = "kappa"

func init() {
	define(Definition{
		Name: Kappa, Title: "Cohen's kappa",
		Description: "Agreement of two sides beyond chance, with chance from each side's own use of the grades.",
		Source:      "Cohen (1960).",
		order:       20, tables: againstReference,
		checkScale: requireCategories,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: sidedChance}
		},
	})
}
