package agree

import (
	"github.com/xrel/xrel/scales"
)

// AC1 is Gwet's unweighted agreement coefficient.
const AC1 Name = "ac1"

func init() {
	define(Definition{
		Name: AC1, Title: "Gwet's AC1",
		Description: "Agreement beyond a chance that falls as one grade comes to prevail.",
		Source:      "Gwet (2008).",
		order:       70, tables: amongEveryone | againstReference,
		checkScale: requireCategories,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: gwetChance}
		},
	})
}
