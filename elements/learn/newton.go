package learn

import (
	"gonum.org/v1/gonum/floats"
)

// pairLoss is the squared hinge, max(0, 1 − w·(better − worse))², summed over some pairs.
type pairLoss interface {
	// at returns the loss at w, and sets its gradient.
	at(w, gradient []float64) float64
	// curve sets out to v times the Hessian at the last w.
	curve(v, out []float64)
	// diagonal sets out to that Hessian's diagonal, or to 0 if the features are of one size.
	diagonal(out []float64)
}

// minimise finds the w that minimises |w|²/2 + cost × loss, by Newton's method with
// conjugate gradients, after Chapelle and Keerthi (2010).
func minimise(loss pairLoss, width int, cost float64) []float64 {
	const tolerance, maxSteps = 1e-7, 100
	vector := func() []float64 { return make([]float64, width) }
	w, trial, gradient := vector(), vector(), vector()
	objective := func(w []float64) float64 {
		sum := loss.at(w, gradient)
		floats.AddScaledTo(gradient, w, cost, gradient)
		return floats.Dot(w, w)/2 + cost*sum
	}
	value := objective(w)
	goal := tolerance * floats.Norm(gradient, 2)
	for i := 0; i < maxSteps && floats.Norm(gradient, 2) > goal; i++ {
		step := newtonStep(loss, cost, gradient)
		slope, before := floats.Dot(gradient, step), value
		for size := 1.0; ; size /= 2 {
			if size < 1e-9 {
				return w
			} else if value = objective(floats.AddScaledTo(trial, w, size, step)); value <= before+1e-4*size*slope {
				break
			}
		}
		w, trial = trial, w
	}
	return w
}

// newtonStep roughly solves Hessian × step = −gradient. Scaling by the diagonal lets rare
// features settle as soon as common ones.
func newtonStep(loss pairLoss, cost float64, gradient []float64) []float64 {
	const shrink, maxRounds = 0.1, 200
	vector := func() []float64 { return make([]float64, len(gradient)) }
	step, curved, scales, scaled, direction := vector(), vector(), vector(), vector(), vector()
	loss.diagonal(scales)
	for i, d := range scales {
		scales[i] = 1 / (1 + 0.03*cost*d)
	}
	rest := floats.ScaleTo(vector(), -1, gradient)
	size := floats.Dot(rest, floats.MulTo(direction, rest, scales))
	for round, goal := 0, shrink*shrink*size; round < maxRounds && size > goal; round++ {
		loss.curve(direction, curved)
		floats.AddScaledTo(curved, direction, cost, curved)
		along, before := size/floats.Dot(direction, curved), size
		floats.AddScaled(step, along, direction)
		floats.AddScaled(rest, -along, curved)
		size = floats.Dot(rest, floats.MulTo(scaled, rest, scales))
		floats.AddScaledTo(direction, scaled, size/before, direction)
	}
	return step
}
