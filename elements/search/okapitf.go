package search

import "github.com/xrel/xrel/internal/spec"

func init() { models["okapi-tf"] = func(*spec.Spec) weighting { return okapiTF{} } }

// okapiTF is the inner product of the unit and the query, both weighted by
//
//	oktf = tf / (tf + 0.5 + 1.5 len/avg)
type okapiTF struct{}

func (okapiTF) prunable() bool { return true }

func (okapiTF) gain(c *collectionStats, t termStats) gainFunc { return okapiProduct(c, t, 1) }

func (okapiTF) getSaturation(c *collectionStats) saturation {
	return saturation{0.5, 1.5 / c.averageLength}
}

func okapiProduct(c *collectionStats, t termStats, weight float64) gainFunc {
	inQuery := t.inQuery / (t.inQuery + 0.5 + 1.5*c.queryLength/c.averageLength)
	return okapiTF{}.getSaturation(c).newGainFunc(weight * inQuery)
}
