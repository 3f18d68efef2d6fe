package agree

import (
	"github.com/xrel/xrel/scales"
)

// Fleiss is Fleiss's kappa, in Gwet's (2014) form for missing data; see [Options].IncludeUnpaired.
const Fleiss Name = "fleiss"

func init() {
	define(Definition{
		Name: Fleiss, Title: "Fleiss's kappa",
		Description: "Agreement of many beyond chance, with chance from everyone's use of the grades together.",
		Source:      "Fleiss (1971).",
		order:       50, tables: amongEveryone,
		checkScale: requireCategories,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: pooledChance}
		},
	})
}
