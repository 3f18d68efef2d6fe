package agree

import (
	"github.com/xrel/xrel/scales"
)

// Raw is agreement without a correction for chance.
const Raw Name = "raw"

func init() {
	define(Definition{
		Name: Raw, Title: "Raw agreement",
		Description: "The share of pairs of judgments on one item that have the same grade.",
		order:       10, tables: amongEveryone | againstReference,
		checkScale: acceptAnyScale,
		newFormula: func(*scales.Scale) formula {
			return formula{metric: nominalMetric, chance: noChance}
		},
	})
}
