package agree

import (
	"github.com/xrel/xrel/scales"
)

// AlphaNominal is Krippendorff's alpha with the nominal distance.
const AlphaNominal Name = "alpha_nominal"

func init() {
	define(Definition{
		Name: AlphaNominal, Title: "Krippendorff's nominal alpha", Label: "Alpha, nominal",
		Description: "One less the observed over the expected disagreement, with all different grades equally far apart.",
		Source:      "Krippendorff (2011).",
		order:       100, tables: amongEveryone | againstReference,
		checkScale: requireCategories,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: pooledChance, alpha: true}
		},
	})
}
