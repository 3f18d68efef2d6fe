package search

import "strings"

// Parameters are a model's numbers, for an engine that does its own scoring. Those that
// the model lacks are 0.
type Parameters struct {
	K1, B, Mu, Lambda float64
	// FieldWeights and FieldNorms have a field model's weight, and its b or c, for each field.
	FieldWeights, FieldNorms []float64
}

// Name returns the model's name without its parameters: one of [Models].
func (m Model) Name() string {
	name, _, _ := strings.Cut(m.String(), "(")
	return strings.ToLower(name)
}

// Parameters returns the model's parameters for an index with some fields.
func (m Model) Parameters(fields []string) (p Parameters, err error) {
	switch w := m.orDefault().weighting.(type) {
	case bm25:
		p.K1, p.B = w.k1, w.b
	case bm25f:
		p.K1 = w.whole.k1
	case dirichlet:
		p.Mu = w.mu
	case jelinekMercer:
		p.Lambda = w.lambda
	}
	if byFields, ok := m.weighting.(fieldModel); ok {
		p.FieldWeights, p.FieldNorms, err = byFields.fields().resolve(fields)
	}
	return p, err
}
