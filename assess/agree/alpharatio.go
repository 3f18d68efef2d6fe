package agree

import (
	"fmt"

	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// AlphaRatio is Krippendorff's alpha with the ratio distance.
const AlphaRatio Name = "alpha_ratio"

func init() {
	define(Definition{
		Name: AlphaRatio, Title: "Krippendorff's ratio alpha", Label: "Alpha, ratio",
		Description: "One less the observed over the expected disagreement, with the square of two grades' difference over their sum as their distance.",
		Source:      "Krippendorff (2011).",
		order:       130, tables: amongEveryone | againstReference,
		checkScale: requireRatios,
		newFormula: newRatioFormula,
	})
}

// maxRatioGrades bounds the number of grades, in which the cost of [AlphaRatio] is quadratic.
const maxRatioGrades = 2000

func requireRatios(scale *scales.Scale) string {
	if !scale.Numeric() || scale.Value(0) < 0 {
		return "ratios need numbers from 0"
	}
	return ""
}

func newRatioFormula(scale *scales.Scale) formula {
	f := formula{metric: ratioMetric(scale), chance: pooledChance, alpha: true}
	if scale.Len() > maxRatioGrades {
		f.undefined = fmt.Sprintf("not computed for more than %s: round the grades", words.Count(maxRatioGrades, "different value"))
	}
	return f
}
