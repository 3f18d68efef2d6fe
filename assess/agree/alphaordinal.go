package agree

import (
	"github.com/xrel/xrel/scales"
)

// AlphaOrdinal is Krippendorff's alpha with the ordinal distance.
const AlphaOrdinal Name = "alpha_ordinal"

func init() {
	define(Definition{
		Name: AlphaOrdinal, Title: "Krippendorff's ordinal alpha", Label: "Alpha, ordinal",
		Description: "One less the observed over the expected disagreement, with the squared difference of two grades' midranks as their distance.",
		Source:      "Krippendorff (2011).",
		order:       110, tables: amongEveryone | againstReference,
		checkScale: requireOrder,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nil, chance: pooledChance, alpha: true} // the distance depends on the data
		},
	})
}
