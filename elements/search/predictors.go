package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Predictor is a number that tells from the dictionary alone how dear or hard a query is.
// Terms that no unit has count only in the query's length.
type Predictor string

// The predictors. Of N units df hold a term, which is ctf of the collection's C words.
const (
	// QueryLength is the sum of the weights of the query's words and phrases.
	QueryLength Predictor = "query-length"
	// Cost is the sum of df: the postings that there are to score.
	Cost Predictor = "cost"
	// These describe the terms' ln(N/df).
	IDFMin       Predictor = "idf-min"
	IDFMax       Predictor = "idf-max"
	IDFMean      Predictor = "idf-mean"
	IDFDeviation Predictor = "idf-sd"
	// SCQ is the sum of (1 + ln ctf) ln(1 + N/df), and SCQMax the greatest (Zhao,
	// Scholer and Tsegay 2008).
	SCQ    Predictor = "scq"
	SCQMax Predictor = "scq-max"
	// Clarity is He and Ounis's simplified score (2004): the sum of p log2(p C/ctf), where
	// p is the term's share of the query.
	Clarity Predictor = "clarity"
)

// Predictors lists the predictors.
var Predictors = []Predictor{QueryLength, Cost, IDFMin, IDFMax, IDFMean, IDFDeviation, SCQ, SCQMax, Clarity}

func (name Predictor) of(p *plan) float64 {
	c := &p.collection
	var values []float64
	for _, t := range p.terms {
		if s, share := t.stats, t.stats.inQuery/c.queryLength; s.units == 0 {
			continue
		} else if name == Cost {
			values = append(values, s.units)
		} else if name == SCQ || name == SCQMax {
			values = append(values, (1+math.Log(s.occurrences))*math.Log(1+c.units/s.units))
		} else if name == Clarity {
			values = append(values, share*math.Log2(share*c.tokens/s.occurrences))
		} else {
			values = append(values, math.Log(c.units/s.units))
		}
	}
	switch {
	case name == QueryLength:
		return c.queryLength
	case len(values) == 0, name == IDFDeviation && len(values) == 1:
		return 0
	case name == IDFMin:
		return slices.Min(values)
	case name == IDFMax, name == SCQMax:
		return slices.Max(values)
	case name == IDFMean:
		return stat.Mean(values, nil)
	case name == IDFDeviation:
		return stat.PopStdDev(values, nil)
	}
	return floats.Sum(values)
}
