package search

import (
	"math"

	"github.com/xrel/xrel/internal/spec"
)

func init() { models["tf-idf"] = func(*spec.Spec) weighting { return tfIDF{} } }

// tfIDF is okapiTF with each term's product multiplied by ln(N/df).
type tfIDF struct{ okapiTF }

func (tfIDF) gain(c *collectionStats, t termStats) gainFunc {
	return okapiProduct(c, t, math.Log(c.units/t.units))
}
