package search

import "github.com/xrel/xrel/internal/spec"

func init() {
	models["pl2f"] = func(s *spec.Spec) weighting { return pl2f{fieldParams: parseFieldParams(s, "c", 1, 1e-6, 1e6)} }
}

// pl2f is PL2 on one frequency, summed over the unit's fields:
//
//	f = Σ weight · tf log2(1 + c avg/len), each of the field
type pl2f struct {
	pl2
	*fieldParams
}
