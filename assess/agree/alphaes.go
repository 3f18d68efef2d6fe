package agree

import (
	"github.com/xrel/xrel/scales"
)

// AlphaES is Krippendorff's alpha with the E/S distance.
const AlphaES Name = "alpha_es"

func init() {
	define(Definition{
		Name: AlphaES, Title: "Krippendorff's E/S alpha", Label: "Alpha, E/S",
		Description: "One less the observed over the expected disagreement, with the sum of the squared differences in exhaustivity and in specificity as the distance.",
		order:       140, tables: amongEveryone | againstReference,
		checkScale: requireGrid,
		newFormula: func(scale *scales.Scale) formula {
			return formula{metric: weightedMetric(scale, true), chance: pooledChance, alpha: true}
		},
	})
}

func requireGrid(scale *scales.Scale) string {
	if scale.Level() != scales.Grid {
		return "the scale is not E/S"
	}
	return ""
}
