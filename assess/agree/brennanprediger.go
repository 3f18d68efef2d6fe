package agree

import (
	"github.com/xrel/xrel/scales"
)

// BrennanPrediger is the kappa with uniform chance.
const BrennanPrediger Name = "brennan_prediger"

func init() {
	define(Definition{
		Name: BrennanPrediger, Title: "Brennan-Prediger",
		Description: "Agreement beyond a chance at which all grades are equally likely.",
		Source:      "Brennan and Prediger (1981).",
		order:       90, tables: amongEveryone | againstReference,
		checkScale: requireCategories,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: uniformChance}
		},
	})
}
